//! The game in a real window, played with real key presses.

mod arena_editing;
pub mod desktop;
mod drawing;
mod light;
mod mouse;
#[cfg(all(unix, feature = "online"))]
mod online;
mod party;
mod pictures;
mod workshop;

use std::fs;
use std::path::Path;

use desktop::Desktop;
use tiltway::replay::Replay;
use tiltway::save::{Records, Store};
use tiltway::source::Disk;
use tiltway::stage::Stage;

const RUNWAY: &str = r#"format = 1
name = "Runway"
id = "runway"
start.position = [0, 0.5, 0]
object = [
  { position = [0, -0.5, -5], shape.box = [4, 1, 16] },
  { position = [0, 0, -8], goal.model = "gate" },
]"#;

#[test]
fn keys_play_from_the_title_to_a_saved_record() {
    let home = tempfile::tempdir().unwrap();
    let stage = home.path().join("stages/runway.toml");
    tiltway::home::write_atomically(&stage, RUNWAY.as_bytes()).unwrap();
    let mut desktop = Desktop::start(home.path(), &[]);
    // The player's own stages are the last page, which is one before the first.
    desktop.xdotool("key Return q Return keydown Up");
    let records = || Store::<Records>::new(home.path()).open().document;
    desktop.wait_until("a record", |_| records().is_cleared("id:runway"));
    let record = records().all("id:runway")[0].clone();
    let replay = Replay::read(&home.path().join("replays").join(record.replay.unwrap())).unwrap();
    assert_eq!(replay.verify(&Stage::load(&Disk, &stage).unwrap()).unwrap().time(), record.time);
}

#[test]
fn play_retries_on_a_quick_tap_and_follows_the_file() {
    let home = tempfile::tempdir().unwrap();
    let stage = home.path().join("runway.toml");
    fs::write(&stage, RUNWAY).unwrap();
    let desktop = Desktop::start(home.path(), &["play", "runway.toml", "--json"]);
    desktop.event("go");
    desktop.xdotool("keydown a");
    assert_eq!(desktop.event("ended")["outcome"], "fall");

    fs::write(&stage, RUNWAY.replace("shape.box = [4, 1, 16]", "use = 'kit.toml#road'")).unwrap();
    assert!(desktop.event("error")["message"].as_str().unwrap().contains("kit.toml"));
    desktop.xdotool("keyup a key --delay 0 r keydown w");
    let ended = desktop.event("ended");
    assert_eq!(ended["outcome"], "goal", "the last good stage is still in play");
    assert_eq!(Replay::read(Path::new(ended["replay"].as_str().unwrap())).unwrap().header.time, ended["time"]);

    fs::write(home.path().join("kit.toml"), "format = 1\n[[part.road]]\nshape.box = [4, 1, 16]").unwrap();
    assert_eq!(desktop.event("loaded")["name"], "Runway");
}
