//! The things that a menu is made of.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use tiltway::sound::Effect;

use super::list::line;
use super::menu::{Nudge, Widget};
use super::{BODY, CREAM, Element, GLASS, INK, MINT, Menu, SAND, SKY, SLATE, SMALL, SUN, Target, WHITE};
use super::{block, keycap, row, space, text};
use crate::game::input::Action;

impl Menu {
    /// Anything that can be chosen. `look` is told whether it has the focus.
    pub fn choosable(&mut self, chosen: impl FnOnce(), look: impl FnOnce(bool) -> Element) -> Element {
        let widget = self.widget();
        if widget.nudge == Some(Nudge::Accept) {
            self.sound = Some(Effect::MenuAccept);
            chosen();
        }
        look(widget.is_focused).target(Target::Widget(widget.place))
    }

    pub fn button(&mut self, label: &str, chosen: impl FnOnce()) -> Element {
        self.choosable(chosen, |is_focused| {
            let button = block(if is_focused { SUN } else { WHITE }).height(31.0).pad(14.0, 0.0).centred();
            button.with(text(label, BODY, INK)).scaled(if is_focused { 1.04 } else { 1.0 })
        })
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
        let index = turned(options.iter().position(|(option, _)| option == value).unwrap_or(0), steps, options.len());
        *value = options[index].0;
        let shown = row().width(104.0).centred().with(text(options[index].1, SMALL, INK));
        setting(label, &widget).with_all([arrow(&widget, -1), shown, arrow(&widget, 1)])
    }

    pub fn toggle(&mut self, label: &str, value: &mut bool) -> Element {
        let (widget, steps) = self.stepper(1);
        *value ^= steps != 0;
        let (colour, word, side) =
            if *value { (MINT, "On", JustifyContent::End) } else { (SAND, "Off", JustifyContent::Start) };
        let knob = row().size(12.0, 12.0).round(6.0).fill(INK);
        let switch = row().size(38.0, 20.0).round(10.0).fill(colour).edge(INK, 2.0, 0.0).pad(2.0, 0.0).justify(side);
        setting(label, &widget).gap(8.0).with(text(word, SMALL, INK)).with(switch.with(knob))
    }

    /// A number in `notches` equal steps, which `write` puts into words.
    pub fn slider(
        &mut self,
        label: &str,
        value: &mut f32,
        (range, notches): (RangeInclusive<f32>, i32),
        write: fn(f32) -> String,
    ) -> Element {
        let (widget, steps) = self.stepper(0);
        let (low, span) = (*range.start(), range.end() - range.start());
        let notch = (((*value - low) / span * notches as f32).round() as i32 + steps).clamp(0, notches);
        if steps != 0 {
            *value = low + span * notch as f32 / notches as f32;
        }
        let pips = (1..=notches).map(|pip| {
            let colour = if pip <= notch { SKY } else { SAND };
            row().grow().height(10.0).fill(colour).target(Target::Step(widget.place, pip - notch))
        });
        let bar = row().width(104.0).gap(1.0).fill(INK).edge(INK, 2.0, 0.0).round(3.0).with_all(pips);
        let number = row().pad(6.0, 0.0).with(text(write(*value), SMALL, INK));
        setting(label, &widget).with_all([number, arrow(&widget, -1), bar, arrow(&widget, 1)])
    }

    /// Turns the page by left and right on this widget, or by the page keys from anywhere.
    pub fn pager(&mut self, page: &mut usize, count: usize) -> Widget {
        let (widget, mut steps) = self.stepper(1);
        steps +=
            i32::from(self.action == Some(Action::NextPage)) - i32::from(self.action == Some(Action::PreviousPage));
        self.sound = self.sound.or((steps != 0).then_some(Effect::MenuMove));
        *page = turned(*page, steps, count.max(1));
        widget
    }

    pub fn tabs(&mut self, page: &mut usize, names: &[&str]) -> Element {
        let widget = self.pager(page, names.len());
        let tabs = names.iter().enumerate().map(|(index, &name)| {
            let chosen = if widget.is_focused { SUN } else { CREAM };
            let (fill, ink) = if index == *page { (chosen, INK) } else { (SLATE, WHITE) };
            let tab = block(fill).height(26.0).pad(9.0, 0.0).with(text(name, SMALL, ink));
            tab.target(Target::Step(widget.place, index as i32 - *page as i32))
        });
        self.between_page_keys(row().gap(3.0).with_all(tabs))
    }

    pub fn between_page_keys(&self, middle: Element) -> Element {
        let key = |action, words: String| keycap(&words).height(22.0).target(Target::Action(action));
        let previous = key(Action::PreviousPage, format!("‹ {}", self.names.of(Action::PreviousPage)));
        let next = key(Action::NextPage, format!("{} ›", self.names.of(Action::NextPage)));
        row().gap(8.0).centred().with_all([previous, middle, next])
    }

    /// A key and what it does. A click on it does the same.
    pub fn prompt(&self, action: Action, label: &str) -> Element {
        let colour = if self.hovered == Some(Target::Action(action)) { SUN } else { WHITE };
        let parts = [keycap(&self.names.of(action)), text(label, SMALL, colour)];
        row().gap(5.0).pad(6.0, 2.0).round(8.0).fill(GLASS).with_all(parts).target(Target::Action(action))
    }

    fn stepper(&mut self, steps_on_accept: i32) -> (Widget, i32) {
        let widget = self.widget();
        let steps =
            widget.nudge.map_or(0, |nudge| if let Nudge::Step(steps) = nudge { steps } else { steps_on_accept });
        self.sound = self.sound.or((steps != 0).then_some(Effect::MenuMove));
        (widget, steps)
    }
}

fn turned(index: usize, steps: i32, count: usize) -> usize {
    (index as i32 + steps).rem_euclid(count as i32) as usize
}

fn setting(label: &str, widget: &Widget) -> Element {
    line(widget.is_focused).gap(0.0).with(text(label, BODY, INK)).with(space()).target(Target::Widget(widget.place))
}

fn arrow(widget: &Widget, steps: i32) -> Element {
    let arrow = text(if steps < 0 { "◄" } else { "►" }, SMALL, INK);
    row().size(20.0, 24.0).centred().with(arrow).target(Target::Step(widget.place, steps))
}
