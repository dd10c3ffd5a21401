//! The editor and packs, in a real window.

use std::cell::Cell;
use std::fs;

use tiltway::playtest::Collection;
use tiltway::save::{Records, Store};

use super::desktop::Desktop;
use crate::common::Sandbox;
use crate::packs::make_pack;

/// In a window of 640 by 360: rows of the outline, the inspector's first field, and the upright arrow of a selection that has been framed.
const START_ROW: &str = "mousemove 45 41 click 1";
const FIRST_ROW: &str = "mousemove 45 53 click 1";
const ID_FIELD: &str = "mousemove 590 41 click 1";
const ARROW: (u32, u32) = (320, 156);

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

#[test]
fn objects_in_a_box_and_text_in_a_field_are_copied_and_pasted() {
    let bench = Bench::open(Sandbox::new());
    let whole = bench.act("mousemove 320 40 key 7");
    bench.act("mousemove 120 45 sleep 1 keydown ctrl sleep 1 mousedown 1 sleep 1 mousemove 300 200 sleep 1");
    bench.desktop.xdotool("mousemove 460 310 sleep 1 mouseup 1 sleep 1");
    assert!(!bench.act("key ctrl+x").contains("[[object]]"));
    assert_eq!(bench.act("key ctrl+v").matches("[[object]]").count(), 3);
    assert_eq!(bench.act("key ctrl+z ctrl+z"), whole);

    bench.act(FIRST_ROW);
    bench.desktop.xdotool(&format!("{ID_FIELD} sleep 2 key ctrl+a ctrl+c sleep 2 key End ctrl+v sleep 2"));
    assert_eq!(bench.act("key Return"), whole.replace("\"road\"", "\"roadroad\""));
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
