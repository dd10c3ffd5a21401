//! Every screen fits a phone, and can be reached and left by touch alone.

use bevy::prelude::GamepadButton::{DPadUp, South};
use bevy::prelude::*;

use super::phone_rig::{SIDEWAYS, UPRIGHT};
use super::rig::Rig;
use crate::game::platform::Storage;
use crate::game::platform::phone::{Handset, Insets};
use crate::game::toast::Toast;
use crate::game::ui::{FINGER, Layout, MouseTarget};

const KEY_NAMES: [&str; 7] = ["Enter", "Esc", "Escape", "Space", "WASD", "F8", "key"];

#[derive(Resource, Default)]
struct FaultCount(usize);

impl Rig {
    /// Waits for these words. Then no text or target may be outside the safe area, no text may outgrow its box,
    /// and no two widgets may overlap.
    fn check(&mut self, words: &str) {
        self.wait_for(words);
        self.frames(3);
        let layout = *self.app.world().resource::<Layout>();
        let insets = self.app.world().resource::<Handset>().insets;
        let safe = Rect::from_corners(insets.top_left, layout.window * layout.scale - insets.bottom_right).inflate(1.0);
        let place = format!("at `{words}` in {}", layout.window);
        let mut widgets: Vec<Rect> = Vec::new();
        for node in self.placed().into_iter().filter(|node| node.text.is_some() || node.target.is_some()) {
            let what = format!("{:?} {:?} {place}", node.text, node.target);
            let seen = node.area.intersect(node.clip);
            if !seen.is_empty() && safe.union(seen) != safe {
                self.note_fault(format!("{what} is outside, at {:?}", node.area));
            }
            if node.text_height > node.area.height() + 2.0 {
                self.note_fault(format!("{what} has more lines than room"));
            }
            // A slider's pips are empty. Its arrows are for fingers.
            if node.target.is_some() && node.has_children && node.area.size().min_element() < FINGER - 4.5 {
                self.note_fault(format!("{what} is only {}", node.area.size()));
            }
            if matches!(node.target, Some(MouseTarget::Widget(_) | MouseTarget::Action(_))) && !seen.is_empty() {
                if widgets.iter().any(|other| !other.intersect(seen.inflate(-1.0)).is_empty()) {
                    self.note_fault(format!("{what} overlaps another"));
                }
                widgets.push(seen);
            }
            let names_key = node.text.iter().flat_map(|text| text.split(' ')).any(|word| KEY_NAMES.contains(&word));
            // The screen that binds the keys must name them.
            if names_key && words != "Tilt forward" {
                self.note_fault(format!("{what} names a key"));
            }
        }
    }

    /// The tour goes on, so that one run lists every fault.
    fn note_fault(&mut self, fault: String) {
        println!("{fault}");
        self.app.world_mut().resource_mut::<FaultCount>().0 += 1;
    }

    fn visit(&mut self, button: &str, words: &str) {
        self.tap_on(button);
        self.check(words);
    }

    fn tour_menus(&mut self) {
        self.check("Time trial");
        let notice = "This notice is much too long for one line of a phone that is held upright.";
        self.app.world_mut().trigger(Toast::new(notice));
        self.check(notice);
        for (button, words) in [
            ("Characters", "Each world's own"),
            ("Editor", "+ New stage"),
            ("Playtesting", "Export the log"),
            ("Files", "Import saves"),
            ("Credits", "Thanks for playing"),
        ] {
            self.visit(button, words);
            self.tap_on("Back");
        }
        self.visit("Settings", "Hints");
        for (tab, words) in [
            ("Picture", "Quality"),
            ("Display", "Minimap"),
            ("Sound", "Music"),
            ("Assists", "Game speed"),
            ("Controls", "Dead zone"),
            ("Keys and buttons", "Tilt forward"),
        ] {
            self.visit(tab, words);
        }
        self.tap_on("Back");
        self.tap_on("Back");
    }

    fn tour_time_trial(&mut self) {
        self.visit("Time trial", "1. First");
        self.visit("First", "A tap skips");
        self.check("Rewind");
        self.tap_pause();
        self.check("Paused");
        self.visit("Report", "What happened?");
        self.tap_on("Cancel");
        self.tap_on("Resume");
        self.hold_stick(Vec2::NEG_Y * 80.0);
        self.check("New record!");
        self.lift_thumb();
        self.visit("Watch the replay", "Take over");
        self.visit("Camera", "Fly with your left thumb, and look with your right");
        self.tap_on("Back");
        self.tap_on("Stage select");
        self.tap_on("Back");
        self.app.world().resource::<Storage>().flush();
        self.visit("Replays", "Goal!");
        self.tap_on("Back");
    }

    fn tour_arcade(&mut self) {
        self.visit("Arcade", "World");
        self.visit("World", "High scores");
        self.visit("Play", "Retry");
        self.hold_stick(Vec2::NEG_Y * 80.0);
        self.check("A tap hurries");
        self.lift_thumb();
        self.tap_pause();
        self.visit("End the game", "End this game?");
        self.visit("Yes, end it", "Game over");
        self.visit("High scores", "Done");
        self.visit("Done", "AAA");
        self.tap_on("Back");
        self.tap_on("Back");
    }

    /// The touchscreen races a pad.
    fn tour_race(&mut self) {
        self.visit("Party", "Tap to join");
        self.tap_on("Join");
        self.plug(0, true);
        self.press(&[DPadUp]);
        self.tap_on("Choose a game");
        self.tap_on("No contact");
        self.visit("First", "Player 2");
        self.hold_stick(Vec2::NEG_Y * 80.0);
        self.push(0, Vec2::Y * 0.8);
        self.wait_for("Player 1 wins!");
        self.lift_thumb();
        self.tap_at(Vec2::splat(150.0));
        self.check("Race again");
        self.tap_on("Stage select");
        for _ in 0..3 {
            self.tap_on("Back");
        }
    }

    /// The touchscreen plays against seven bots, and a pad joins it.
    fn tour_party(&mut self) {
        self.add_arenas();
        self.visit("Party", "Tap to join");
        self.visit("Tap to join", "Sunny");
        self.visit("Sunny", "Skipper");
        self.visit("Choose a game", "No contact");
        self.visit("Target", "Bots' skill");
        self.visit("Choose an arena", "Leap");
        self.visit("Leap", "A tap skips");
        self.check("Open");
        self.press(&[South]);
        self.tap_pause();
        self.check("Paused");
        self.tap_on("Resume");
        self.check("Open");
        self.wait_for("One more round");
        self.visit("Watch it", "Next ball");
        self.visit("Views", "Next ball");
        self.tap_on("Back");
        self.check("One more round");
        self.visit("End here", "After 1 round");
        self.tap_on("Leave");
        for _ in 0..3 {
            self.tap_on("Back");
        }
        self.app.world().resource::<Storage>().flush();
        self.tap_on("Replays");
        self.visit("Party", "8 balls");
        self.tap_on("Back");
    }

    fn tour(mut self) {
        self.app.init_resource::<FaultCount>();
        self.tour_menus();
        self.tour_time_trial();
        self.tour_arcade();
        self.tour_race();
        self.tour_party();
        self.wait_for("Credits");
        assert_eq!(self.app.world().resource::<FaultCount>().0, 0, "the faults are listed above");
    }
}

#[test]
fn every_screen_fits_an_upright_phone() {
    Rig::phone(UPRIGHT).tour();
}

#[test]
fn every_screen_fits_a_phone_on_its_side() {
    Rig::phone(SIDEWAYS).tour();
}

#[test]
fn every_screen_fits_a_small_phone_under_its_browser_s_bars() {
    for size in [Vec2::new(360.0, 560.0), Vec2::new(640.0, 280.0)] {
        Rig::phone_with(size, Insets::default()).tour();
    }
}
