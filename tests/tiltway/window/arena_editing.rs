//! An arena in the editor, in a real window.

use tiltway::math::DVec3;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::mouse::Mouse;
use crate::common::Sandbox;

const ARENA: &str = "format = 1
name = 'Ring'
time_limit = 1
start.position = [0, 0.5, 0]
party.modes = ['sumo']
party.start = [{ position = [0, 0.5, 3] }, { position = [0, 0.5, -3], yaw = 180 }]
object = [{ position = [0, -0.5, 0], shape.box = [20, 1, 20] }]
";

#[test]
fn starts_are_duplicated_and_deleted_and_play_is_a_round_with_bots() {
    let folder = Sandbox::new();
    folder.write("home/ring.toml", ARENA);
    let mut mouse = Mouse::edit(&folder.path("home"), "ring.toml");
    mouse.click("Party start 2");
    mouse.keys("key ctrl+d");
    mouse.find("Party start 3");
    mouse.click("Party start 1");
    mouse.keys("key Delete");
    mouse.save();
    let starts = Stage::load(&Disk, &folder.path("home/ring.toml")).unwrap().party.starts;
    let positions = Vec::from_iter(starts.iter().map(|start| start.position));
    assert_eq!(positions, [DVec3::new(0.0, 0.5, -3.0), DVec3::new(-1.5, 0.5, -3.0)]);

    let round = mouse.click_for_event("▶ Play", "round_ended");
    assert!(round["ranking"].as_array().unwrap().len() > 1, "{round}");
}
