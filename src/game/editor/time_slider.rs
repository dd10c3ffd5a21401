//! The time slider, and the selected object's keys of animation.

use bevy::math::DVec3;
use bevy::prelude::Component;
use bevy_egui::egui::{self, Ui};
use tiltway::scene::TICK;
use tiltway::stage::edit::{Address, Data, Document, Edited};

use super::preview::PreviewPose;
use super::state::Editor;

/// The least and the most seconds that the slider spans.
const SHORTEST_SPAN: f64 = 1.0;
const LONGEST_SPAN: f64 = 600.0;
const MOST_KEYS_SHOWN: usize = 12;

#[derive(Component, Default)]
pub struct TimeSlider {
    pub pose: PreviewPose,
    pub is_playing: bool,
}

impl TimeSlider {
    /// `seconds` have passed since the last frame.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, seconds: f64) {
        let span = editor.preview.cycle.unwrap_or(0.0).clamp(SHORTEST_SPAN, LONGEST_SPAN);
        if self.is_playing {
            self.pose.time = (self.pose.time + seconds) % span;
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if ui.button(if self.is_playing { "⏸" } else { "▶" }).on_hover_text("Run the animation").clicked() {
                self.is_playing = !self.is_playing;
            }
            ui.spacing_mut().slider_width = (ui.available_width() - 170.0).max(40.0);
            let slider = egui::Slider::new(&mut self.pose.time, 0.0..=span).clamping(egui::SliderClamping::Never);
            ui.add(slider.fixed_decimals(2).suffix(" s"));
            self.pose.time = self.pose.time.clamp(0.0, LONGEST_SPAN);
            ui.checkbox(&mut self.pose.obeys_rules, "As in a run")
                .on_hover_text("Groups wait for their rules, and hidden things are hidden");
        });
        if let Some(entry) = editor.selected_entry() {
            ui.horizontal(|ui| self.show_keys(ui, editor, entry));
        }
    }

    fn show_keys(&mut self, ui: &mut Ui, editor: &mut Editor, entry: usize) {
        let times = key_times(editor, entry);
        editor.animation_key = editor.animation_key.filter(|&key| key < times.len());
        let before = editor.animation_key;
        if !times.is_empty() {
            ui.label("The handles change");
            ui.selectable_value(&mut editor.animation_key, None, "every key");
        }
        for (key, time) in times.iter().enumerate().take(MOST_KEYS_SHOWN) {
            ui.selectable_value(&mut editor.animation_key, Some(key), format!("{time} s"));
        }
        let help = "Add a key of animation, then drag the object to where it should be";
        if ui.button("+ Key").on_hover_text(help).clicked() {
            editor.animation_key = editor.edit(|document| add_key(document, entry, &times, self.pose.time));
        }
        if let Some(key) = editor.animation_key
            && before != Some(key)
        {
            // It shows the tick before the key, because a loop is back at its start at the time of its last key.
            let time = key_times(editor, entry).get(key).map_or(0.0, |time| (time - TICK).max(0.0));
            self.pose = PreviewPose { time, obeys_rules: false };
            self.is_playing = false;
        }
    }
}

fn keys_of(entry: usize) -> Address {
    Address::object(entry).key("animation").key("keys")
}

/// A time that is arithmetic is read from the loaded stage.
fn key_times(editor: &Editor, entry: usize) -> Vec<f64> {
    let object = editor.selected_object().map(|object| &editor.preview.stage.objects[object]);
    let loaded = object.and_then(|object| object.get("animation")).map_or(&[][..], |animation| animation.list("keys"));
    let keys = editor.file.document.data().at(&keys_of(entry)).map_or(&[][..], Data::items);
    let time = |(index, key): (usize, &Data)| {
        let written = key.get("time").and_then(Data::as_number);
        written.or_else(|| Some(loaded.get(index)?.number("time"))).unwrap_or(0.0)
    };
    keys.iter().enumerate().map(time).collect()
}

/// Adds a key at `time`, or after the last if there is one near there, and gives its index.
fn add_key(document: &mut Document, entry: usize, times: &[f64], time: f64) -> Edited<usize> {
    let object = Address::object(entry);
    let is_relative = document.data().at(&object.key("animation").key("relative")) == Some(&Data::Flag(true));

    // The new key has the position of the latest key before it, or else the object's own.
    let position_at = |address: &Address| document.data().at(&address.key("position")).cloned();
    let mut earlier_keys = (0..times.len()).rev().filter(|&key| times[key] <= time + 2.0 * TICK);
    let position = earlier_keys.find_map(|key| position_at(&keys_of(entry).item(key)));
    let position = position.or_else(|| position_at(&object).filter(|_| !is_relative)).unwrap_or(DVec3::ZERO.into());
    let key_at = |time: f64| Data::table([("time", time.into()), ("position", position.clone())]);

    let is_taken = times.iter().chain(&[0.0]).any(|other| (other - time).abs() < 0.05);
    let time = if is_taken { times.iter().copied().fold(0.0, f64::max) + 2.0 } else { (time * 100.0).round() / 100.0 };
    if !times.is_empty() {
        document.push(&keys_of(entry), &key_at(time))?;
        return Ok(times.len());
    }
    let keys = Data::List(vec![key_at(0.0), key_at(time)]);
    let animation = Data::table([("play", "ping-pong".into()), ("ease", "smooth".into()), ("keys", keys)]);
    document.set(&object.key("animation"), &animation)?;
    // The keys now hold its position.
    document.remove(&object.key("position"))?;
    Ok(1)
}
