//! The time slider, and the selected object's keys.

use bevy::math::DVec3;
use bevy_egui::egui::{self, Ui};
use tiltway::scene::TICK;
use tiltway::stage::edit::{Address, Data, Document, Edited};

use super::Editor;

const SPANS: (f64, f64) = (1.0, 600.0);
const MOST_KEYS_SHOWN: usize = 12;

#[derive(Default)]
pub struct Timeline {
    pub time: f64,
    pub is_playing: bool,
    /// Whether groups wait and hidden things are hidden, as in a run in which the ball does nothing.
    pub obeys_rules: bool,
    /// The one key that the handles change.
    pub key: Option<usize>,
}

impl Editor {
    pub(super) fn timeline(&mut self, ui: &mut Ui, elapsed: f64) {
        let (timeline, span) = (&mut self.timeline, self.preview.cycle.unwrap_or(0.0).clamp(SPANS.0, SPANS.1));
        if timeline.is_playing {
            timeline.time = (timeline.time + elapsed) % span;
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            timeline.is_playing ^=
                ui.button(if timeline.is_playing { "⏸" } else { "▶" }).on_hover_text("Run the animation").clicked();
            ui.spacing_mut().slider_width = (ui.available_width() - 170.0).max(40.0);
            let slider = egui::Slider::new(&mut timeline.time, 0.0..=span).clamping(egui::SliderClamping::Never);
            ui.add(slider.fixed_decimals(2).suffix(" s"));
            timeline.time = timeline.time.clamp(0.0, SPANS.1);
            ui.checkbox(&mut timeline.obeys_rules, "As in a run")
                .on_hover_text("Groups wait for their rules, and hidden things are hidden");
        });
        if let Some(entry) = self.entry() {
            ui.horizontal(|ui| self.keys(ui, entry));
        }
    }

    fn keys(&mut self, ui: &mut Ui, entry: usize) {
        let times = key_times(&self.desk.document, entry);
        self.timeline.key = self.timeline.key.filter(|&key| key < times.len());
        let before = self.timeline.key;
        if !times.is_empty() {
            ui.label("The handles change");
            ui.selectable_value(&mut self.timeline.key, None, "every key");
        }
        for (key, time) in times.iter().enumerate().take(MOST_KEYS_SHOWN) {
            ui.selectable_value(&mut self.timeline.key, Some(key), format!("{time} s"));
        }
        let time = self.timeline.time;
        if ui
            .button("+ Key")
            .on_hover_text("Add a key of animation, then drag the object to where it should be")
            .clicked()
        {
            self.timeline.key = self.edit(|document| add_key(document, entry, time));
        }
        if let Some(key) = self.timeline.key.filter(|&key| before != Some(key)) {
            // A loop has gone back to its start by the time of its last key.
            let time = key_times(&self.desk.document, entry).get(key).map_or(0.0, |time| (time - TICK).max(0.0));
            (self.timeline.time, self.timeline.is_playing, self.timeline.obeys_rules) = (time, false, false);
        }
    }
}

fn keys_of(entry: usize) -> Address {
    Address::object(entry).key("animation").key("keys")
}

fn key_times(document: &Document, entry: usize) -> Vec<f64> {
    let keys = document.data().at(&keys_of(entry)).map_or(&[][..], Data::items);
    keys.iter().map(|key| key.get("time").and_then(Data::as_number).unwrap_or(0.0)).collect()
}

/// Adds a key at `time`, or after the last if there is one near there, and gives its index.
fn add_key(document: &mut Document, entry: usize, time: f64) -> Edited<usize> {
    let (object, times) = (Address::object(entry), key_times(document, entry));
    let position = |at: Address| document.data().at(&at.key("position")).cloned();
    let earlier = (0..times.len()).rev().filter(|&key| times[key] <= time + 2.0 * TICK);
    let position = earlier.filter_map(|key| position(keys_of(entry).item(key))).next().or(position(object.clone()));
    let key =
        |time: f64| Data::table([("time", time.into()), ("position", position.clone().unwrap_or(DVec3::ZERO.into()))]);
    let is_taken = times.iter().chain(&[0.0]).any(|other| (other - time).abs() < 0.05);
    let time = if is_taken { times.iter().copied().fold(0.0, f64::max) + 2.0 } else { (time * 100.0).round() / 100.0 };
    if !times.is_empty() {
        return document.push(&keys_of(entry), &key(time)).map(|()| times.len());
    }
    let animation =
        [("play", "ping-pong".into()), ("ease", "smooth".into()), ("keys", Data::List(vec![key(0.0), key(time)]))];
    document.set(&object.key("animation"), &Data::table(animation)).map(|()| 1)
}
