//! Works the editor with a real mouse. It finds each control by its name, in what `edit --controls` prints, and waits for
//! the editor to have seen each move before it makes the next.

use std::path::Path;

use serde_json::{Value, json};
use tiltway::math::DVec2;

use super::desktop::Desktop;

pub struct Mouse {
    desktop: Desktop,
    /// The latest `controls` event.
    screen: Value,
    button_changes: u64,
}

impl Mouse {
    pub fn edit(home: &Path, stage: &str) -> Self {
        let desktop = Desktop::start(home, &["edit", stage, "--json", "--controls"]);
        let screen = desktop.event("controls");
        Self { desktop, screen, button_changes: 0 }
    }

    /// Waits for a control, and gives its middle in pixels. A row of the outline has more words after its name.
    pub fn find(&mut self, name: &str) -> DVec2 {
        self.wait_for(name, |mouse| mouse.screen["busy"] == false && mouse.place_of(name).is_some());
        self.place_of(name).unwrap()
    }

    pub fn click(&mut self, name: &str) {
        self.hover(name);
        self.buttons("click 1", 2);
    }

    pub fn click_at(&mut self, point: DVec2) {
        self.move_to(point);
        self.buttons("click 1", 2);
    }

    pub fn right_click_at(&mut self, point: DVec2) {
        self.move_to(point);
        self.buttons("click 3", 2);
    }

    pub fn drag(&mut self, name: &str, to: DVec2) {
        let from = self.hover(name);
        self.drag_through(&[from, to]);
    }

    pub fn drag_through(&mut self, points: &[DVec2]) {
        self.move_to(points[0]);
        self.buttons("mousedown 1", 1);
        for &point in &points[1..] {
            self.move_to(point);
        }
        self.buttons("mouseup 1", 1);
    }

    /// The button says "Saved" once the file is written.
    pub fn save(&mut self) {
        self.click("Save");
        self.find("Saved");
    }

    /// Presses keys. The pointer then moves a little and back, and the editor sees that only after the keys.
    pub fn keys(&mut self, commands: &str) {
        let pointer = point(&self.screen["pointer"]);
        self.desktop.xdotool(commands);
        self.move_to(pointer + DVec2::X);
        self.move_to(pointer);
    }

    /// Clicks a control that puts another screen over the editor, and waits for the file which that writes.
    pub fn click_for_file(&mut self, name: &str, file: &Path) {
        self.hover(name);
        self.desktop.xdotool("click 1");
        self.desktop.wait_until("the file", |_| file.exists());
    }

    /// The same, but it waits for an event, and gives it.
    pub fn click_for_event(&mut self, name: &str, event: &str) -> Value {
        self.hover(name);
        self.desktop.xdotool("click 1");
        self.desktop.event(event)
    }

    /// A menu may still be finding its place, so it looks again once the pointer is there.
    fn hover(&mut self, name: &str) -> DVec2 {
        loop {
            let point = self.find(name);
            self.move_to(point);
            if self.place_of(name) == Some(point) {
                return point;
            }
        }
    }

    fn move_to(&mut self, point: DVec2) {
        let [x, y] = point.round().as_ivec2().to_array();
        self.desktop.xdotool(&format!("mousemove {x} {y}"));
        self.wait_for("the pointer", |mouse| mouse.screen["pointer"] == json!([x, y]));
    }

    fn buttons(&mut self, command: &str, changes: u64) {
        self.desktop.xdotool(command);
        self.button_changes += changes;
        self.wait_for(command, |mouse| {
            mouse.screen["button_changes"] == mouse.button_changes && mouse.screen["busy"] == false
        });
    }

    fn wait_for(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        while !is_so(self) {
            let next = self.desktop.try_event("controls");
            self.screen = next.unwrap_or_else(|error| panic!("waiting for {what}: {error}\n{}", self.screen));
        }
    }

    /// Of two controls with one name, a menu's is taken to be the one nearer the pointer.
    fn place_of(&self, name: &str) -> Option<DVec2> {
        let pointer = point(&self.screen["pointer"]);
        let named = |is_match: &dyn Fn(&str) -> bool| {
            let controls = self.screen["controls"].as_array()?.iter();
            let places = controls
                .filter(|control| is_match(control["name"].as_str().unwrap()))
                .map(|control| point(&control["at"]));
            places.min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer)))
        };
        named(&|own| own == name).or_else(|| named(&|own| own.starts_with(&format!("{name} "))))
    }
}

fn point(pixels: &Value) -> DVec2 {
    DVec2::new(pixels[0].as_f64().unwrap_or(0.0), pixels[1].as_f64().unwrap_or(0.0))
}
