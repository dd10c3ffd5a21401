//! The editor and packs, in a real window.

use std::cell::Cell;
use std::fs;

use tiltway::math::DVec2;
use tiltway::playtest::Collection;
use tiltway::save::{Records, Store};
use tiltway::stage::edit::starter;

use super::desktop::Desktop;
use super::mouse::Mouse;
use crate::common::Sandbox;
use crate::packs::make_pack;

/// In a window of 640 by 360: rows of the outline, and the upright arrow of a selection that has been framed.
const START_ROW: &str = "mousemove 45 41 click 1";
const FIRST_ROW: &str = "mousemove 45 53 click 1";
const ARROW: (u32, u32) = (320, 156);
const BOTTOM_LEFT_OF_WINDOW: DVec2 = DVec2::new(2.0, 357.0);

struct Bench {
    desktop: Desktop,
    folder: Sandbox,
}

impl Bench {
    fn open(folder: Sandbox) -> Self {
        fs::create_dir_all(folder.path("home")).unwrap();
        let desktop = Desktop::start(&folder.path("home"), &["edit", "first.toml", "--json"]);
        desktop.event("loaded");
        Self { desktop, folder }
    }

    /// Does something, and saves twice, so that a frame has passed however slow they are. Gives the file.
    fn act(&self, commands: &str) -> String {
        self.desktop.xdotool(commands);
        self.desktop.xdotool("sleep 1");
        for _ in 0..2 {
            self.desktop.xdotool("keydown ctrl key s");
            self.desktop.event("saved");
        }
        self.desktop.xdotool("keyup ctrl sleep 1");
        fs::read_to_string(self.folder.path("home/first.toml")).unwrap()
    }

    fn add(&self, name: &str) -> String {
        self.act("key space");
        self.act(&format!("type {name}"));
        self.act("key Return")
    }

    /// Does something again and again, until the editor has kept an unsaved edit.
    fn until_edited(&mut self, again: impl Fn(&Desktop)) {
        let recovery = self.folder.path("home/recovery");
        self.desktop.wait_until("an edit", |desktop| {
            let is_kept = fs::read_dir(&recovery).is_ok_and(|mut files| files.next().is_some());
            if !is_kept {
                again(desktop);
            }
            is_kept
        });
    }

    fn drag_down(&mut self) -> String {
        let (x, top) = ARROW;
        let pixels = Cell::new(0);
        self.act(&format!("mousemove {x} {top}"));
        self.desktop.xdotool("mousedown 1 sleep 2");
        self.until_edited(|desktop| {
            pixels.set((pixels.get() + 1).min(30));
            desktop.xdotool(&format!("mousemove {x} {}", top + pixels.get()));
        });
        self.act("mouseup 1 sleep 2")
    }
}

#[test]
fn a_stage_is_made_played_and_saved_with_the_mouse_and_keys() {
    let mut bench = Bench::open(Sandbox::new());
    bench.act("mousemove 320 40");
    bench.act(FIRST_ROW);
    assert!(!bench.act("key Delete").contains("[[object]]"));
    bench.act(START_ROW);
    bench.add("platform");
    let level = bench.add("platform");
    assert!(level.ends_with("parent = \"platform-1\"\nagainst.face = \"front\"\nshape.box = [6, 1, 6]\n"), "{level}");
    bench.act("key f");
    let lowered = bench.drag_down();
    let added = lowered.strip_prefix(&level).unwrap_or_default();
    assert!(
        added.starts_with("position = [0, -") && added.ends_with(", 0]\n") && added.lines().count() == 1,
        "{lowered}"
    );
    assert_eq!(bench.act("key ctrl+z"), level);
    assert_eq!(bench.act("key ctrl+y"), lowered);
    bench.add("pad");

    bench.desktop.xdotool("key F5 keydown Up");
    assert_eq!(bench.desktop.event("ended")["outcome"], "goal");
    assert!(bench.act("keyup Up key F5 sleep 2").contains("goal.model = \"pad\""));
    let Bench { desktop, folder } = bench;
    drop(desktop);
    assert_eq!(folder.run("check home/first.toml --json").json()["problems"], serde_json::json!([]));
    assert_eq!(folder.run("solve home/first.toml --json").json()["solved"], true);
}

fn choose(mouse: &mut Mouse, menu: &str, item: &str) {
    mouse.click(menu);
    mouse.click(item);
}

#[test]
fn objects_and_text_are_copied_and_pasted_and_the_stage_is_saved_elsewhere_with_a_picture() {
    let folder = Sandbox::new();
    let whole = starter("First");
    folder.write("home/first.toml", &whole);
    folder.write("home/second.toml", starter("Old"));
    let read = |name: &str| fs::read_to_string(folder.path("home").join(name)).unwrap();
    let saved = |mouse: &mut Mouse| {
        mouse.save();
        read("first.toml")
    };
    let mut mouse = Mouse::edit(&folder.path("home"), "first.toml");
    mouse.click("Above");
    mouse.click("Select many");
    let under_last_button = mouse.find("Grid") + DVec2::Y * 16.0;
    mouse.drag_through(&[under_last_button, BOTTOM_LEFT_OF_WINDOW]);
    mouse.click("Select many");
    choose(&mut mouse, "Edit", "Cut");
    assert!(!saved(&mut mouse).contains("[[object]]"));
    choose(&mut mouse, "Edit", "Paste");
    mouse.find("road");
    assert_eq!(saved(&mut mouse).matches("[[object]]").count(), 3);
    choose(&mut mouse, "Edit", "Undo");
    choose(&mut mouse, "Edit", "Undo");
    assert_eq!(saved(&mut mouse), whole);

    mouse.click("road");
    mouse.click("Field id road");
    mouse.keys("key ctrl+a ctrl+c");
    mouse.keys("key End ctrl+v");
    mouse.find("Field id roadroad");
    mouse.keys("key Return");
    let renamed = saved(&mut mouse);
    assert_eq!(renamed, whole.replace("\"road\"", "\"roadroad\""));

    choose(&mut mouse, "File", "Save as…");
    mouse.keys("type second");
    mouse.keys("key Return");
    mouse.find("Replace");
    mouse.keys("key Return");
    mouse.click("Save");
    assert_eq!(read("second.toml"), starter("Old"));
    mouse.click("Replace");
    mouse.find("Field name Second");
    assert_eq!(read("second.toml"), renamed.replace("\"First\"", "\"Second\""));

    let picture = folder.path("home/second.jpg");
    choose(&mut mouse, "File", "Take its picture");
    mouse.click_for_file("From this view", &picture);
    assert_eq!(image::image_dimensions(picture).unwrap(), (320, 180));
}

#[test]
fn a_pack_from_another_home_is_in_the_menu_and_plays() {
    let [maker, friend] = [Sandbox::new(), Sandbox::new()];
    friend.write("home/stages/tour.tiltpack", fs::read(make_pack(&maker)).unwrap());
    drop(maker);
    let mut desktop = Desktop::start(&friend.path("home"), &[]);
    // A pack is the last page, which is one before the first.
    desktop.xdotool("key Return q Return keydown Up");
    let records = || Store::<Records>::new(friend.path("home")).open().document;
    desktop.wait_until("a record", |_| records().is_cleared("name:Toast Run"));
}

#[test]
fn f8_reports_from_the_editor_and_escape_leads_out_of_it() {
    let mut bench = Bench::open(Sandbox::new());
    let saved = bench.act("mousemove 320 40");
    let outbox = bench.folder.path("home/to-send");
    // In the editor these would add something, and delete it.
    bench.desktop.xdotool("key F8 sleep 2 key a space b BackSpace c Return");
    let notes = || Collection::read(&outbox).map(|sent| sent.notes).unwrap_or_default();
    bench.desktop.wait_until("a report", |_| !notes().is_empty());
    assert_eq!((&*notes()[0].details.note, bench.act("sleep 1")), ("a c", saved));
    bench.desktop.until_it_quits("key Escape sleep 1 key Return sleep 1");
}
