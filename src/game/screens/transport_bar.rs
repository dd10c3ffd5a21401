//! The bar and the keys at the bottom of a viewer.

use bevy::prelude::*;

use crate::game::input::Action;
use crate::game::play::{Playhead, Recording, Transport};
use crate::game::ui::*;

pub struct TransportBar<'a, R> {
    pub transport: &'a Transport,
    pub playhead: &'a Playhead<R>,
    /// The seconds on the clock now, and at the end.
    pub time: f64,
    pub length: f64,
    /// The actions that only this viewer has, with their labels.
    pub own_keys: [(Action, &'a str); 2],
}

impl<R: Recording> TransportBar<'_, R> {
    pub fn show(self, menu: &Menu) -> Element {
        let fraction = self.playhead.tick() as f32 / self.playhead.length().max(1) as f32;
        let track = row().grow().height(20.0).with(meter(fraction, SUN).height(8.0).grow()).target(MouseTarget::Track);
        let time = row().width(66.0).justify(JustifyContent::End).with(text(clock(self.time), BODY, WHITE));
        let speed = row().width(42.0).with(text(format!("{}×", self.transport.speed()), BODY, SUN));
        let length = text(clock(self.length), SMALL, WHITE);
        let keys = [
            (Action::PlayOrStop, if self.transport.is_playing { "Pause" } else { "Play" }),
            (Action::StepBack, "−1 tick"),
            (Action::StepOn, "+1"),
            (Action::Slower, "Slower"),
            (Action::Faster, "Faster"),
        ];
        let prompts = keys.into_iter().chain(self.own_keys).map(|(action, label)| menu.prompt(action, label));
        let keys = row().gap(2.0).centred().node(|node| node.flex_wrap = FlexWrap::Wrap).with_all(prompts);
        let scrub = [Action::ScrubBack, Action::ScrubOn].map(|action| keycap(&menu.names.of(action)));
        let scrub = scrub.into_iter().filter(|_| !menu.is_touched() && !menu.layout.is_narrow);
        column().gap(3.0).with(plate().gap(8.0).with_all([speed, time, track, length]).with_all(scrub)).with(keys)
    }
}
