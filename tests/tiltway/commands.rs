//! The commands that need no window, as a user runs them.

mod failures;
mod outputs;
mod sent_files;

use serde_json::json;
use tiltway::replay::Replay;

use crate::common::*;

const RUNWAY: &str = r#"
format = 1
name = "Runway"
start.position = [0, 0.5, -1]
object = [
  { id = "road", position = [0, -0.5, -10], shape.box = [4, 1, 20] },
  { id = "gem", position = [0, 0.5, -5], pickup.value = 2 },
  { position = [0, 0, -15], goal.model = "pad" },
]"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("stages/runway.toml", RUNWAY);
    sandbox
}

#[test]
fn wrong_usage_is_status_two() {
    let sandbox = sandbox();
    for arguments in [
        "dance",
        "check",
        "run stages/runway.toml --tilt=0,2",
        "run stages/runway.toml --seconds nan",
        "soak --ticks x",
    ] {
        sandbox.run(arguments).assert_fails(2, "error");
    }
}

#[test]
fn a_missing_file_is_status_one_and_is_named() {
    for command in ["check", "run", "bench", "verify", "soak"] {
        sandbox().run(&format!("{command} nowhere.toml")).assert_fails(1, "nowhere.toml");
    }
}

#[test]
fn check_goes_through_a_folder_and_passes_over_kits_and_courses() {
    let sandbox = sandbox();
    sandbox.write("stages/kit.toml", "format = 1\npart.a = [{}]");
    sandbox.write("stages/course.toml", "format = 1\ncourse = { name = 'A', stages = ['runway.toml'] }");
    let output = sandbox.run("check stages --json");
    assert_eq!((output.stdout.lines().count(), &output.json()["triangles"]), (1, &json!(12)));
    assert_eq!(output.json()["bounds"], json!({ "min": [-2.0, -1.0, -20.0], "max": [2.0, 0.0, 0.0] }));

    sandbox.write("stages/deep/BAD.TOML", RUNWAY.replace("pickup", "pikup"));
    let output = sandbox.run("check stages --json");
    output.assert_fails(1, "BAD.TOML:7:42");
    assert_eq!(output.stdout.lines().count(), 2);
}

#[test]
fn run_ends_with_status_zero_whatever_the_outcome() {
    let sandbox = sandbox();
    for (flags, outcome) in
        [("--tilt=0,1", "goal"), ("--tilt=-1,0", "fall"), ("--seconds 1", "running"), ("--tilt=0,0", "timeout")]
    {
        assert_eq!(sandbox.run(&format!("run stages/runway.toml --json {flags}")).json()["outcome"], outcome);
    }
}

#[test]
fn a_trace_has_a_line_for_each_tick_from_zero() {
    let output = sandbox().run("run stages/runway.toml --tilt=0,1 --trace --json");
    let lines: Vec<serde_json::Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(output.json()["ticks"], lines.len() - 2);
    assert_eq!((&lines[0]["tick"], &lines[0]["position"]), (&json!(0), &json!([0.0, 0.5, -1.0])));
    let events: Vec<_> = lines.iter().filter_map(|line| line["events"].as_array()).flatten().collect();
    assert_eq!(json!(events), json!([{ "kind": "touch", "object": "road" }, { "kind": "collect", "object": "gem" }]));
}

#[test]
fn a_scripted_run_leaves_a_replay_that_verifies_to_the_same_result() {
    let sandbox = sandbox();
    sandbox.write("moves.txt", "1 0 0\n9 1 0 90");
    let waited = sandbox.run("run stages/runway.toml --inputs moves.txt --json").json();
    assert_eq!(sandbox.run("verify home/replays/last-run.replay --json").json(), waited);
    let at_once = sandbox.run("run stages/runway.toml --tilt=0,1 --json").json();
    assert_near(waited["time"].as_f64().unwrap(), at_once["time"].as_f64().unwrap() + 1.0, 1e-9);
    sandbox.write("moves.txt", "1 0 0\nforwards");
    sandbox.run("run stages/runway.toml --inputs moves.txt").assert_fails(1, "moves.txt:2");
}

#[test]
fn verify_says_why_it_fails() {
    let sandbox = sandbox();
    sandbox.run("run stages/runway.toml --tilt=0,1 -o good.replay --json").json();
    let good = Replay::read(&sandbox.path("good.replay")).unwrap();
    let verify = |bytes: &[u8]| {
        sandbox.write("bad.replay", bytes);
        sandbox.run("verify bad.replay")
    };
    let mut older = good.clone();
    let mut faster = good.clone();
    older.header.physics = 1;
    older.header.score += 1;
    faster.header.time = 0.5;
    verify(&good.to_bytes()[..60]).assert_fails(1, "damaged");
    verify(RUNWAY.as_bytes()).assert_fails(1, "not a replay");
    verify(&older.to_bytes()).assert_fails(1, "other physics");
    verify(&faster.to_bytes()).assert_fails(1, "diverged between 1 s and 2 s");
    sandbox.write("stages/runway.toml", RUNWAY.replace("-15", "-14"));
    sandbox.run("verify good.replay").assert_fails(1, "another stage");
    std::fs::remove_file(sandbox.path("stages/runway.toml")).unwrap();
    sandbox.run("verify good.replay").assert_fails(1, "--stage");
}

#[test]
fn bench_and_soak_play_as_many_ticks_as_asked() {
    for command in ["bench stages/runway.toml", "soak stages"] {
        assert_eq!(sandbox().run(&format!("{command} --ticks 3000 --json")).json()["ticks"], 3000);
    }
}

#[test]
fn soak_gives_half_its_ticks_to_generated_stages() {
    let output = sandbox().run("soak stages --generate 4 --ticks 4000 --json");
    let ticks =
        output.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["ticks"].clone());
    assert_eq!(ticks.collect::<Vec<_>>(), [2000, 500, 500, 500, 500]);
}

#[test]
fn soak_fails_on_a_breach_and_leaves_its_replay() {
    let sandbox = sandbox();
    // Together the two slides give 3,800 m/s, and the ball can never go as fast as that.
    let slide = "animation = { play = 'once', keys = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [1900, 0, 0] }] }";
    let carrier = format!("{{ id = 'carrier', {slide} }}, {{ id = 'sled', parent = 'carrier', {slide} }},");
    let wall = "{ parent = 'sled', position = [-9, 0, 0], shape.box = [0.1, 99, 99] },";
    sandbox.write("tight.toml", RUNWAY.replace("object = [", &format!("object = [{wall}{carrier}")));
    let output = sandbox.run("soak tight.toml --json");
    output.assert_fails(1, "broke a promise on 1 of 1");
    let line: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert!(line["breach"].as_str().unwrap().contains("passed through object 1"), "{line}");
    assert_eq!(Replay::read(line["replay"].as_str().unwrap().as_ref()).unwrap().header.ticks, 1);
}

#[test]
fn verify_prints_the_marks() {
    let sandbox = sandbox();
    sandbox.run("run stages/runway.toml --tilt=0,1 -o a.replay --json").json();
    let mut replay = Replay::read(&sandbox.path("a.replay")).unwrap();
    replay.header.marks.assisted = true;
    sandbox.write("a.replay", replay.to_bytes());
    let marks = json!({ "practice": false, "assisted": true, "more_time": false, "simulated": true });
    assert_eq!(sandbox.run("verify a.replay --json").json()["marks"], marks);
    assert!(sandbox.run("verify a.replay").stdout.ends_with(", assisted, simulated\n"));
}

#[test]
fn check_prints_the_digest() {
    let sandbox = sandbox();
    let digest = load(&[("a.toml", RUNWAY.as_bytes())]).unwrap().digest();
    assert_eq!(sandbox.run("check stages/runway.toml --json").json()["digest"], digest);
    assert!(digest.len() == 64 && digest.bytes().all(|digit| digit.is_ascii_hexdigit()), "{digest}");
}
