//! The things that a menu is made of.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use tiltway::sound::Effect;

use super::element::{Element, column, layer, paragraph, row, space, text};
use super::layout::FINGER;
use super::menu::{Menu, MouseTarget, Widget, WidgetInput};
use super::parts::{block, flat_button, keycap, outlined, plate};
use super::theme::{BODY, HEADING, SMALL};
use crate::game::input::Action;
use crate::game::palette::{CREAM, GLASS, INK, MINT, SAND, SKY, SLATE, SUN, WHITE};

/// Beside the way back, a heading with more letters than this is written smaller.
const LONGEST_LARGE_HEADING: usize = 17;

/// The values that a slider offers.
pub struct SliderScale {
    pub range: RangeInclusive<f32>,
    /// How many equal steps the range is cut into.
    pub notches: i32,
    /// Puts a value into words.
    pub write: fn(f32) -> String,
}

impl Menu {
    /// A whole screen: a heading, a body and the keys that work it.
    pub fn page(&self, heading: &str, colour: Color, body: Element, note: &str) -> Element {
        if self.layout.is_for_fingers {
            let size = if heading.chars().count() > LONGEST_LARGE_HEADING { BODY } else { HEADING };
            return self.page_for_fingers(outlined(heading, size, WHITE), colour, body, note);
        }
        let keys = [self.prompt(Action::Accept, "Choose"), self.prompt(Action::Cancel, "Back")];
        let note = (!note.is_empty()).then(|| plate().with(text(note, SMALL, WHITE)));
        let footer = row().gap(6.0).with_all(note).with(space()).with_all(keys);
        let heading = (!heading.is_empty()).then(|| outlined(heading, HEADING, WHITE));
        let middle = column().grow().gap(5.0).centred().with_all(heading).with(body);
        layer().fill(colour.with_alpha(0.55)).pad(8.0, 6.0).with(middle).with(footer)
    }

    /// The way back and the heading stay at the top, and the rest scrolls.
    pub fn page_for_fingers(&self, heading: Element, colour: Color, body: Element, note: &str) -> Element {
        let back = self.prompt(Action::Cancel, "Back");
        // It is about as wide as the way back, and keeps the heading in the middle for as long as there is room.
        let balance = row().node(|node| node.flex_basis = px(54));
        let rigid = |node: &mut Node| node.flex_shrink = 0.0;
        let top = row().node(rigid).with_all([back, space(), heading.node(rigid), space(), balance]);
        let note = (!note.is_empty()).then(|| plate().with(paragraph(note, SMALL, WHITE, Justify::Center)));
        let content = column().gap(5.0).align(AlignItems::Center).with(body).with_all(note);
        let middle = column().grow().node(|node| node.min_height = px(0)).justify(JustifyContent::Center);
        layer().fill(colour.with_alpha(0.55)).pad(8.0, 4.0).with(top).with(middle.with(self.scrolling(content)))
    }

    /// Anything that can be chosen. `look` is told whether it has the focus.
    pub fn choosable(&mut self, chosen: impl FnOnce(), look: impl FnOnce(bool) -> Element) -> Element {
        let widget = self.widget();
        if widget.input == Some(WidgetInput::Accept) {
            self.sound = Some(Effect::MenuAccept);
            chosen();
        }
        look(widget.is_focused).target(MouseTarget::Widget(widget.id))
    }

    pub fn button(&mut self, label: &str, chosen: impl FnOnce()) -> Element {
        self.choosable(chosen, |is_focused| {
            let button = block(if is_focused { SUN } else { WHITE }).height(31.0).pad(14.0, 0.0).centred();
            button.with(text(label, BODY, INK)).scaled(if is_focused { 1.04 } else { 1.0 })
        })
    }

    /// A flat button, to be filled.
    pub fn line(&mut self, chosen: impl FnOnce()) -> Element {
        self.choosable(chosen, flat_button)
    }

    /// A small button.
    pub fn chip(&mut self, label: &str, colour: Color, chosen: impl FnOnce()) -> Element {
        self.choosable(chosen, |is_focused| {
            let chip = block(if is_focused { SUN } else { colour }).height(25.0).pad(7.0, 0.0).centred();
            chip.with(text(label, SMALL, INK))
        })
    }

    /// One of a few values, with an arrow on each side.
    pub fn choice<T: Copy + PartialEq>(&mut self, label: &str, value: &mut T, options: &[(T, &str)]) -> Element {
        let (widget, steps) = self.stepper(1);
        let index =
            wrapping_step(options.iter().position(|(option, _)| option == value).unwrap_or(0), steps, options.len());
        *value = options[index].0;
        let shown = row().width(104.0).centred().with(text(options[index].1, SMALL, INK));
        setting(label, &widget, row().with_all([arrow(&widget, -1), shown, arrow(&widget, 1)]))
    }

    pub fn toggle(&mut self, label: &str, value: &mut bool) -> Element {
        let (widget, steps) = self.stepper(1);
        if steps != 0 {
            *value = !*value;
        }
        let colour = if *value { MINT } else { SAND };
        let word = if *value { "On" } else { "Off" };
        let side = if *value { JustifyContent::End } else { JustifyContent::Start };
        let knob = row().size(12.0, 12.0).round(6.0).fill(INK);
        let switch = row().size(38.0, 20.0).round(10.0).fill(colour).edge(INK, 2.0, 0.0).pad(2.0, 0.0).justify(side);
        setting(label, &widget, row().gap(8.0).with(text(word, SMALL, INK)).with(switch.with(knob)))
    }

    pub fn slider(&mut self, label: &str, value: &mut f32, scale: SliderScale) -> Element {
        let SliderScale { range, notches, write } = scale;
        let (widget, steps) = self.stepper(0);
        let low = *range.start();
        let span = range.end() - range.start();
        let notch = (((*value - low) / span * notches as f32).round() as i32 + steps).clamp(0, notches);
        if steps != 0 {
            *value = low + span * notch as f32 / notches as f32;
        }
        let height = if self.layout.is_for_fingers { FINGER / 2.0 } else { 10.0 };
        let pips = (1..=notches).map(|pip| {
            let colour = if pip <= notch { SKY } else { SAND };
            row().grow().height(height).fill(colour).fine_target(MouseTarget::Step(widget.id, pip - notch))
        });
        let bar = row().width(104.0).gap(1.0).fill(INK).edge(INK, 2.0, 0.0).round(3.0).with_all(pips);
        let number = row().pad(6.0, 0.0).with(text(write(*value), SMALL, INK));
        setting(label, &widget, row().with_all([number, arrow(&widget, -1), bar, arrow(&widget, 1)]))
    }

    /// Turns the page by left and right on this widget. A screen's first pager also has the page keys, from anywhere.
    pub fn pager(&mut self, page: &mut usize, count: usize) -> Widget {
        let (widget, mut steps) = self.stepper(1);
        match self.action.filter(|_| !self.are_page_keys_taken) {
            Some(Action::NextPage) => steps += 1,
            Some(Action::PreviousPage) => steps -= 1,
            _ => {}
        }
        self.are_page_keys_taken = true;
        if steps != 0 {
            self.sound.get_or_insert(Effect::MenuMove);
        }
        *page = wrapping_step(*page, steps, count.max(1));
        widget
    }

    pub fn tabs(&mut self, page: &mut usize, names: &[&str]) -> Element {
        let widget = self.pager(page, names.len());
        let tabs = names.iter().enumerate().map(|(index, &name)| {
            let chosen = if widget.is_focused { SUN } else { CREAM };
            let fill = if index == *page { chosen } else { SLATE };
            let ink = if index == *page { INK } else { WHITE };
            let tab = block(fill).height(26.0).pad(9.0, 0.0).centred().with(text(name, SMALL, ink));
            tab.target(MouseTarget::Step(widget.id, index as i32 - *page as i32))
        });
        let tabs = row().gap(3.0).centred().wrapping().with_all(tabs);
        if self.is_touched() || self.layout.is_narrow { tabs } else { self.between_page_keys(tabs) }
    }

    pub fn between_page_keys(&self, middle: Element) -> Element {
        if self.is_touched() {
            let arrow = |action, arrow| self.prompt(action, arrow);
            return row().gap(4.0).centred().with_all([
                arrow(Action::PreviousPage, "◄"),
                middle,
                arrow(Action::NextPage, "►"),
            ]);
        }
        let key = |action, words: String| keycap(&words).height(22.0).target(MouseTarget::Action(action));
        let previous = key(Action::PreviousPage, format!("‹ {}", self.names.of(Action::PreviousPage)));
        let next = key(Action::NextPage, format!("{} ›", self.names.of(Action::NextPage)));
        row().gap(8.0).centred().with_all([previous, middle, next])
    }

    /// A key and what it does. A click on it does the same. For a finger it is a button, and names no key.
    pub fn prompt(&self, action: Action, label: &str) -> Element {
        if self.is_touched() {
            return self.action_button(action).with(text(label, SMALL, WHITE));
        }
        let colour = if self.hovered == Some(MouseTarget::Action(action)) { SUN } else { WHITE };
        let parts = [keycap(&self.names.of(action)), text(label, SMALL, colour)];
        let prompt = row().gap(5.0).pad(6.0, 2.0).round(8.0).fill(GLASS).node(|node| node.flex_shrink = 0.0);
        prompt.with_all(parts).target(MouseTarget::Action(action))
    }

    /// A button for a finger that does what an action's key does, to be filled.
    pub fn action_button(&self, action: Action) -> Element {
        let target = MouseTarget::Action(action);
        let edge = if self.hovered == Some(target) { SUN } else { WHITE.with_alpha(0.6) };
        let button = row().pad(8.0, 0.0).round(12.0).fill(GLASS).edge(edge, 2.0, 0.0).centred();
        button.node(|node| node.flex_shrink = 0.0).target(target)
    }

    /// A widget that holds a value, and the steps by which the player moved that value in this frame.
    fn stepper(&mut self, steps_on_accept: i32) -> (Widget, i32) {
        let widget = self.widget();
        let steps = match widget.input {
            Some(WidgetInput::Step(steps)) => steps,
            Some(WidgetInput::Accept) => steps_on_accept,
            None => 0,
        };
        if steps != 0 {
            self.sound.get_or_insert(Effect::MenuMove);
        }
        (widget, steps)
    }
}

fn wrapping_step(index: usize, steps: i32, count: usize) -> usize {
    (index as i32 + steps).rem_euclid(count as i32) as usize
}

/// The `controls` keep to the right, also on a line of their own.
fn setting(label: &str, widget: &Widget, controls: Element) -> Element {
    flat_button(widget.is_focused)
        .gap(0.0)
        .with(text(label, BODY, INK))
        .with(controls.node(|node| node.margin.left = Val::Auto))
        .target(MouseTarget::Widget(widget.id))
}

pub(super) fn arrow(widget: &Widget, steps: i32) -> Element {
    let arrow = text(if steps < 0 { "◄" } else { "►" }, SMALL, INK);
    row().size(20.0, 24.0).centred().with(arrow).target(MouseTarget::Step(widget.id, steps))
}
