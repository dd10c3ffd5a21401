//! Fits a tree of elements to a phone, so that a screen need not: clear of the notch, large enough for a finger, and no
//! wider than the window.

use bevy::prelude::*;

use super::element::{Element, ElementContent, column, layer};
use super::layout::{FINGER, Layout};

/// The border of a widget, which adds to the height of a part within it.
const WIDGET_BORDER: f32 = 2.0;
/// The most room between the lines of a row that has wrapped.
const LINE_GAP: f32 = 4.0;

impl Layout {
    /// The root of a canvas that shows `element` in the safe area. On a desktop it changes nothing.
    pub fn fit(&self, element: Element) -> Element {
        let mut root = layer().with(element);
        if self.is_for_fingers {
            enlarge_targets(&mut root, FINGER);
        }
        if self.is_narrow {
            keep_within(&mut root, self.safe_area.width());
        }
        if self.safe_area.size() == self.window {
            return root;
        }
        self.spread_backdrops(&mut root);
        root.at(self.safe_area.min.x, self.safe_area.min.y).size(self.safe_area.width(), self.safe_area.height())
    }

    /// A colour that covers the whole safe area goes on under the notch.
    fn spread_backdrops(&self, element: &mut Element) {
        let (node, whole) = (&element.appearance.node, layer().appearance.node);
        if [node.left, node.top, node.width, node.height] != [whole.left, whole.top, whole.width, whole.height] {
            return;
        }
        for child in &mut element.children {
            self.spread_backdrops(child);
        }
        let colour = element.appearance.fill.0;
        if !colour.is_fully_transparent() {
            element.appearance.fill = BackgroundColor(Color::NONE);
            let backdrop = column().at(-self.safe_area.min.x, -self.safe_area.min.y).fill(colour);
            element.children.insert(0, backdrop.size(self.window.x, self.window.y));
        }
    }
}

/// Says whether it has a target in it. Whatever has may grow beyond its height.
fn enlarge_targets(element: &mut Element, least_height: f32) -> bool {
    let is_target = element.appearance.target.is_some() && !element.is_fine;
    let least_within = if is_target { FINGER - 2.0 * WIDGET_BORDER } else { least_height };
    let mut holds_target = false;
    for child in &mut element.children {
        holds_target |= enlarge_targets(child, least_within);
    }
    let node = &mut element.appearance.node;
    if holds_target {
        loosen_height(node);
    }
    if is_target {
        node.min_width = px(pixels(node.min_width).max(FINGER));
        node.min_height = px(pixels(node.min_height).max(least_height));
    }
    is_target || holds_target
}

/// Cuts widths down to `room`, and wraps the text and the rows that then may not fit.
fn keep_within(element: &mut Element, mut room: f32) {
    // Bevy gives a text that is cut to its own widest the height of one line. One that its row squeezes is measured again.
    if is_row_round_a_paragraph(element) {
        let node = &mut element.appearance.node;
        if node.max_width == Val::Auto || pixels(node.max_width) > room {
            node.max_width = px(room);
        }
        return;
    }
    let node = &mut element.appearance.node;
    let is_column = node.flex_direction == FlexDirection::Column;
    let is_cut = pixels(node.width) > room;
    if is_cut {
        node.width = px(room);
        loosen_height(node);
    }
    if pixels(node.max_width) > room {
        node.max_width = px(room);
    }
    if element.may_wrap {
        node.flex_wrap = FlexWrap::Wrap;
        node.max_width = px(room);
        node.row_gap = px(pixels(node.row_gap).min(LINE_GAP));
        loosen_height(node);
    }
    if let ElementContent::Text(lettering) = &mut element.appearance.content
        && node.width == Val::Auto
    {
        if node.max_width == Val::Auto {
            node.max_width = px(room);
        }
        // A label wraps only if it is too long for a line of its own.
        if lettering.wrap.is_none() {
            lettering.wrap = Some(Justify::Left);
            node.flex_shrink = 0.0;
        }
    }

    if is_column
        && node.flex_grow == 0.0
        && let Val::Px(width) = node.width
    {
        room = width;
    }
    room -=
        [node.padding.left, node.padding.right, node.border.left, node.border.right].map(pixels).iter().sum::<f32>();
    for child in &mut element.children {
        let is_row = child.appearance.node.flex_direction == FlexDirection::Row && !child.children.is_empty();
        if is_cut && is_column && is_row {
            child.may_wrap = true;
            stretch_buttons(child);
        }
        // In a column, Bevy measures such a text's height rightly.
        if element.may_wrap && is_plain_text(child) {
            *child = column().with(std::mem::take(child));
        }
        keep_within(child, room);
    }
}

fn is_plain_text(element: &Element) -> bool {
    matches!(element.appearance.content, ElementContent::Text(_)) && element.appearance.node == Node::default()
}

fn is_row_round_a_paragraph(element: &Element) -> bool {
    let node = &element.appearance.node;
    let [only] = &element.children[..] else { return false };
    let is_paragraph = matches!(&only.appearance.content, ElementContent::Text(lettering) if lettering.wrap.is_some());
    is_paragraph && node.flex_direction == FlexDirection::Row && node.width == Val::Auto
}

/// In a row of nothing but buttons, one that has a line to itself fills it.
fn stretch_buttons(row: &mut Element) {
    if row.children.iter().all(|part| part.appearance.target.is_some()) {
        for button in &mut row.children {
            button.appearance.node.flex_grow = 1.0;
        }
    }
}

fn loosen_height(node: &mut Node) {
    if let Val::Px(height) = node.height {
        node.min_height = px(pixels(node.min_height).max(height));
        node.height = Val::Auto;
    }
}

fn pixels(length: Val) -> f32 {
    if let Val::Px(pixels) = length { pixels } else { 0.0 }
}
