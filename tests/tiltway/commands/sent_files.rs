//! What a file from someone else cannot make a command do.

use tiltway::replay::Replay;

use super::{RUNWAY, sandbox};
use crate::common::*;

/// An escape, a carriage return, a delete, C1's form of `ESC [`, and two changes of direction.
const CONTROLS: &str = "\u{1b}\r\u{7f}\u{9b}\u{202e}\u{2066}";
/// The same, as TOML and JSON escape them.
const ESCAPED: &str = r"\u001b\u000d\u007f\u009b\u202e\u2066";

#[track_caller]
fn run_printing_only_text(sandbox: &Sandbox, arguments: &str) {
    for flag in ["", " --json"] {
        let output = sandbox.run(&format!("{arguments}{flag}"));
        let printed = format!("{}{}", output.stdout, output.stderr);
        assert!(printed.contains("odd") && !printed.contains(|c| CONTROLS.contains(c)), "{arguments}: {output:?}");
    }
}

fn recorded(sandbox: &Sandbox) -> Replay {
    sandbox.run("run stages/runway.toml --tilt=0,1 -o good.replay --json").json();
    Replay::read(&sandbox.path("good.replay")).unwrap()
}

#[test]
fn control_characters_in_a_file_are_printed_as_text() {
    let sandbox = sandbox();
    sandbox.write("id.toml", RUNWAY.replace("road", &format!("odd{ESCAPED}")));
    sandbox.write("line.toml", format!("odd = '{CONTROLS}'{RUNWAY}"));
    sandbox.write("mesh.toml", RUNWAY.replace("shape.box = [4, 1, 20]", &format!("shape.mesh = \"odd{ESCAPED}.glb\"")));
    let mut replay = recorded(&sandbox);
    replay.header.fingerprint += 1;
    replay.header.stage_name = format!("odd{CONTROLS}");
    sandbox.write("name.replay", replay.to_bytes());
    for arguments in [
        "check id.toml --at 1",
        "run id.toml --seconds 1 --trace",
        "check line.toml",
        "prove mesh.toml",
        "verify name.replay",
    ] {
        run_printing_only_text(&sandbox, arguments);
    }
    let id = &sandbox.run("check id.toml --at 1 --json").json()["objects"][0]["id"];
    assert_eq!(*id, format!("odd{CONTROLS}"));
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_file_s_name_are_printed_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("good/odd{CONTROLS}.toml"), RUNWAY);
    sandbox.write(&format!("bad/odd{CONTROLS}.toml"), "format =");
    sandbox.write(&format!("bad/odd{CONTROLS}.report"), "");
    let usage = format!("schema odd{CONTROLS}");
    for arguments in ["check good", "check bad", "pack good", "soak good --ticks 9", "prove bad", "report bad", &usage]
    {
        run_printing_only_text(&sandbox, arguments);
    }
}

#[test]
fn a_replay_cannot_make_an_error_quote_another_file_or_run_on() {
    let sandbox = sandbox();
    sandbox.write("private.toml", "a secret line");
    let mut replay = recorded(&sandbox);
    replay.header.stage_path = sandbox.path("private.toml").to_string_lossy().into();
    replay.header.stage_name = "x".repeat(1_000_000);
    sandbox.write("sent.replay", replay.to_bytes());
    let output = sandbox.run("verify sent.replay --json");
    output.assert_fails(1, "was not found");
    let printed = output.stdout + &output.stderr;
    assert!(!printed.contains("secret") && printed.len() < 1000, "{printed}");
}

#[test]
fn of_two_stages_that_play_alike_verify_takes_the_one_with_the_replay_s_id() {
    let sandbox = Sandbox::new();
    sandbox.write("stages/runway.toml", format!("id = 'mine'{RUNWAY}"));
    recorded(&sandbox);
    sandbox.write("good.toml", format!("id = 'theirs'{RUNWAY}"));
    sandbox.run("verify good.replay --json").json();
    sandbox.run("verify good.replay --stage good.toml").assert_fails(1, "the id that it names");
}
