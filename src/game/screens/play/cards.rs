//! The menus that stand over a run.

use bevy::prelude::*;

use super::session::Session;
use crate::game::playtest;
use crate::game::screens::options::Options;
use crate::game::screens::{back, open};
use crate::game::ui::*;

/// A heading over a panel, at one side so that the ball can still be seen.
pub fn card(heading: &str, colour: Color, parts: impl IntoIterator<Item = Element>) -> Element {
    let card = column().gap(2.0).align(AlignItems::Center).with(outlined(heading, HEADING, colour));
    let card = card.with(panel().width(250.0).with_all(parts));
    layer().fill(INK.with_alpha(0.25)).pad(20.0, 0.0).centred().align(AlignItems::End).with(card)
}

/// A label and its figure.
pub fn figure(label: &str, value: impl Into<String>) -> Element {
    row().gap(6.0).with_all([text(label, SMALL, SLATE), space(), text(value, BODY, INK)])
}

impl Session {
    /// The pause menu. `own` makes the mode's widgets, and `leave` its last button.
    pub fn pause_card(
        &mut self,
        world: &mut World,
        menu: &mut Menu,
        leave: &str,
        own: impl FnOnce(&mut Self, &mut World, &mut Menu) -> Vec<Element>,
    ) -> Element {
        self.is_paused &= !menu.is_cancelled();
        let mut parts = vec![menu.button("Resume", || self.is_paused = false)];
        parts.extend(own(self, world, menu));
        parts.push(menu.row(|menu| {
            let settings = menu.button("Settings", || open(world, Options::default()));
            let report = menu.button("Report", || open(world, playtest::Reporting::default()));
            row().gap(4.0).with_all([settings, report].map(Element::grow))
        }));
        parts.push(menu.button(leave, || back(world)));
        card("Paused", WHITE, parts).with_all(playtest::rating(world, menu, &self.stage))
    }
}
