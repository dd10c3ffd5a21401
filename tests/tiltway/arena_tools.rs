//! The commands that a designer uses on an arena.

use tiltway::party::Mode;
use tiltway::source::Disk;
use tiltway::stage::Stage;
use tiltway::stage::edit::arena_starter;

use crate::common::Sandbox;

#[test]
fn a_new_arena_of_each_mode_is_sound_is_proved_by_bots_and_is_packed_with_no_warning() {
    for mode in Mode::ALL {
        let folder = Sandbox::new();
        folder.run(&format!("new big-ring --arena {} --json", mode.name())).json();
        let arena = Stage::load(&Disk, &folder.path("big-ring.toml")).unwrap();
        assert_eq!(arena.name, "Big Ring");
        assert_eq!(arena.party.modes, [mode]);
        assert_eq!(arena.warnings.0, []);
        assert_eq!(folder.run("prove big-ring.toml --json").json()["proved"], true);
        let packed = folder.run("pack big-ring.toml --json");
        assert_eq!(packed.json()["files"], serde_json::json!(["big-ring.toml"]));
        assert_eq!(packed.stderr, "");
    }
    Sandbox::new().run("new ring --arena golf").assert_fails(2, "sumo");
}

#[test]
fn an_arena_that_no_bot_can_finish_is_not_proved() {
    let folder = Sandbox::new();
    folder.write("high.toml", UNWINNABLE);
    folder.run("prove high.toml").assert_fails(1, "race");
}

#[test]
fn the_commands_that_time_a_run_say_what_to_use_on_an_arena() {
    let folder = Sandbox::new();
    folder.write("ring.toml", arena_starter("Ring", Mode::Sumo));
    for command in ["solve", "rate", "polish"] {
        folder.run(&format!("{command} ring.toml")).assert_fails(1, "`tiltway prove` has bots play it");
    }
}

/// Its goal is high in the air.
pub const UNWINNABLE: &str = "format = 1
name = 'High'
time_limit = 3
start.position = [0, 0.5, 0]
party.modes = ['race']
object = [{ position = [0, -0.5, 0], shape.box = [20, 1, 20] }, { position = [0, 60, -4], goal = {} }]
";
