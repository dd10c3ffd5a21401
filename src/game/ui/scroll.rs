//! The part of a screen that scrolls when it is too tall. Only a layout for fingers has one.

use bevy::prelude::*;

use super::canvas::{ScrollArea, area_of};
use super::element::{Element, column};
use super::menu::{Menu, MouseTarget};
use crate::game::input::Active;
use crate::game::palette::{INK, WHITE};

const BAR_WIDTH: f32 = 5.0;
/// Room above and below the content, since a widget grows when it has the focus.
const SLACK: f32 = 3.0;

impl Menu {
    /// Put it in a column of a known height. A screen may have only one.
    pub fn scrolling(&self, content: Element) -> Element {
        if !self.layout.is_for_fingers {
            return content;
        }
        let content = column().pad(0.0, SLACK).node(|node| node.flex_shrink = 0.0).with(content);
        let may_shrink = |node: &mut Node| node.min_height = px(0);
        let area = column().node(may_shrink).node(|node| node.overflow = Overflow::scroll_y()).with(content);
        let bar = self.scrolled.as_ref().map(|shown| {
            column().fill(WHITE).edge(INK, 1.0, 0.0).round(BAR_WIDTH / 2.0).width(BAR_WIDTH).node(|node| {
                node.position_type = PositionType::Absolute;
                node.right = px(-BAR_WIDTH - 1.0);
                node.top = percent(100.0 * shown.start);
                node.height = percent(100.0 * (shown.end - shown.start));
            })
        });
        column().node(may_shrink).with(area).with_all(bar)
    }
}

/// Moves the content up by this many of the screen's own pixels, as far as it goes.
pub(super) fn scroll_by(position: &mut ScrollPosition, area: &ComputedNode, pixels: f32) {
    let furthest = (area.content_size.y - area.size.y).max(0.0) * area.inverse_scale_factor;
    position.y = (position.y.min(furthest) + pixels * area.inverse_scale_factor).clamp(0.0, furthest);
}

/// Brings the focus into view when a pad or a key moves it, and tells the menu how much is in view.
pub(super) fn follow_scroll(
    mut menu: Single<&mut Menu, With<Active>>,
    mut areas: Query<(&mut ScrollPosition, &ComputedNode, &UiGlobalTransform), With<ScrollArea>>,
    targets: Query<(&MouseTarget, &ComputedNode, &UiGlobalTransform)>,
) {
    menu.scrolled = None;
    let Ok((mut position, node, transform)) = areas.single_mut() else { return };
    if menu.has_focus_moved() && menu.action.is_some() {
        let is_focused = |target: MouseTarget| matches!(target, MouseTarget::Widget(id) | MouseTarget::Step(id, _) if id == menu.focus);
        if let Some((_, widget, place)) = targets.iter().find(|(target, ..)| is_focused(**target)) {
            let view = area_of(node, transform);
            let widget = area_of(widget, place).inflate(SLACK / node.inverse_scale_factor);
            let beyond = (widget.max.y - view.max.y).max(0.0) + (widget.min.y - view.min.y).min(0.0);
            scroll_by(&mut position, node, beyond);
        }
    }
    let whole = node.content_size.y;
    if whole > node.size.y + 2.0 * SLACK / node.inverse_scale_factor {
        menu.scrolled = Some(node.scroll_position.y / whole..(node.scroll_position.y + node.size.y) / whole);
    }
}
