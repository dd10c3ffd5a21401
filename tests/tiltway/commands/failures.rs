//! How a failure reaches a script: by its status and its JSON, whether or not the output is read.

use std::process::{Command, Stdio};

use serde_json::Value;
use tiltway::replay::Replay;

use super::{RUNWAY, sandbox};
use crate::common::*;

fn lines(output: &Output) -> Vec<Value> {
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The exit status of a command whose output and errors go to a pipe that nobody reads.
fn status_unread(sandbox: &Sandbox, arguments: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiltway"));
    command.args(arguments.split(' ')).current_dir(sandbox.path("")).env("TILTWAY_HOME", sandbox.path("home"));
    command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code()
}

#[test]
fn the_last_line_of_a_failure_has_an_error() {
    let sandbox = sandbox();
    for command in ["check", "run", "bench", "verify", "soak", "solve", "rate", "prove", "pack", "report"] {
        for file in ["nowhere.toml", "nowhere.tiltpack"] {
            let output = sandbox.run(&format!("{command} {file} --json"));
            let error = lines(&output).pop().unwrap()["error"].to_string();
            assert!(output.status == 1 && error.contains(file), "{command}: {output:?}");
        }
    }
}

#[test]
fn wrong_usage_is_json_too() {
    for (arguments, culprit) in
        [("--json dance", "dance"), ("run --json", "STAGE"), ("run a --tilt=9 --json", "--tilt")]
    {
        let output = sandbox().run(arguments);
        output.assert_fails(2, culprit);
        assert!(lines(&output)[0]["error"].as_str().unwrap().contains(culprit), "{output:?}");
    }
    assert_eq!(sandbox().run("dance").stdout, "");
}

#[test]
fn a_result_that_is_a_failure_has_its_error_in_its_own_line() {
    let sandbox = sandbox();
    sandbox.write("bad.toml", "format = 1");
    let checked = lines(&sandbox.run("check bad.toml stages --json"));
    assert_eq!(checked.iter().map(|line| line["ok"] == true).collect::<Vec<_>>(), [false, true]);
    assert_eq!(checked[1]["error"], "1 of 2 stages have errors");
    sandbox.write("short.toml", format!("time_limit = 1{RUNWAY}"));
    let unsolved = lines(&sandbox.run("solve short.toml --budget-ticks 1000 --json"));
    assert!(unsolved.len() == 1 && unsolved[0]["solved"] == false && unsolved[0]["error"].is_string(), "{unsolved:?}");
    assert_eq!(sandbox.run("check stages --json").json().get("error"), None);
}

#[test]
fn a_closed_pipe_changes_no_status_and_loses_no_file() {
    let sandbox = sandbox();
    assert_eq!(status_unread(&sandbox, "run stages/runway.toml --tilt=0,1 --trace -o a.replay"), Some(0));
    assert_eq!(status_unread(&sandbox, "verify a.replay --trace"), Some(0));
    let mut replay = Replay::read(&sandbox.path("a.replay")).unwrap();
    assert_eq!(replay.header.score, 2);
    replay.header.time = 0.5;
    sandbox.write("false.replay", replay.to_bytes());
    sandbox.write("bad.toml", RUNWAY.replace("pickup", "pikup"));
    sandbox.write("short.toml", format!("time_limit = 1{RUNWAY}"));
    for arguments in [
        "verify false.replay --trace",
        "check stages bad.toml",
        "check stages bad.toml --json",
        "prove bad.toml",
        "solve short.toml --budget-ticks 1000 --json",
    ] {
        assert_eq!(status_unread(&sandbox, arguments), Some(1), "{arguments}");
    }
    assert_eq!(status_unread(&sandbox, "pack stages -o all.tiltpack"), Some(0));
    assert!(sandbox.path("all.tiltpack").is_file());
}
