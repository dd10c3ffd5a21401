//! What a search that fails says of how far it got.

use std::fs;

use tiltway::sim::Outcome;
use tiltway::solver::{Furthest, Pace, Request, Unsolved, search};
use tiltway::stage::Stage;

use super::{YARD, within};
use crate::common::{HEADER, Sandbox, assert_near, place_of, stage};

/// The road passes close by the goal, leads away from it, and ends at `lip`. The goal is high on a ledge.
const BROKEN_ROAD: &str = "start.position = [0, 0.5, -1]
object = [
  { id = 'road', shape.track = { width = 4, rails = 1, path = [
    { straight = 20 }, { turn = 90, radius = 6 }, { straight = 15 }] } },
  { id = 'lip', parent = 'road', at = 'end', position = [0, -0.5, -2], shape.box = [4, 1, 4] },
  { id = 'ledge', position = [6, 11.5, -5], shape.box = [4, 1, 4] },
  { id = 'finish', position = [6, 12, -5], goal.model = 'pad' },
]";

fn furthest(stage: &Stage, request: &Request) -> Furthest {
    match search(stage, request, &mut |_| true) {
        Err(Unsolved::Stopped(furthest)) => *furthest,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_furthest_point_is_where_the_road_ends_and_not_where_it_passes_the_goal() {
    let stage = stage(BROKEN_ROAD);
    for careful in [None, Some(Pace::Steady)] {
        let mut request = within(600_000);
        request.careful = careful;
        let furthest = furthest(&stage, &request);
        let end = furthest.run.verify(&stage).unwrap();
        assert_eq!((end.position(), end.ending()), (furthest.position, None));
        assert_eq!(furthest.near, stage.find("lip"), "{}", furthest.describe(&stage));
        assert_near(furthest.goal_distance, place_of(&stage, &end, "finish").distance(furthest.position), 1e-9);
        assert!(!furthest.is_finding_new_ground && !furthest.can_be_won && furthest.run.header.marks.simulated);
    }
}

#[test]
fn a_door_whose_switch_was_never_reached_is_named() {
    let with_switch_at = |height: f64| {
        let rule = "on = [{ when = 'touch', action = 'play', group = 'door' }]";
        let keys = "[{ time = 0, position = [0, 2, -9] }, { time = 1, position = [0, 2, -10] }]";
        stage(&format!(
            "start.position = [0, 0.5, -1]
            object = [{{ shape.track = {{ rails = 1, path = [{{ straight = 12 }}] }} }}, {{ position = [0, 40, 0], goal = {{}} }},
              {{ position = [0, {height}, -1], shape.box = [3, 0.1, 2], {rule} }},
              {{ id = 'slab', shape.box = [4, 4, 1], group = 'door', animation = {{ play = 'once', keys = {keys} }} }}]"
        ))
    };
    let out_of_reach = with_switch_at(20.0);
    let shut = furthest(&out_of_reach, &within(100_000));
    assert_eq!(shut.waiting, out_of_reach.find("slab"));
    assert!(shut.describe(&out_of_reach).contains("no rule had moved or shown the group \"door\""));
    assert_eq!(furthest(&with_switch_at(-0.04), &within(100_000)).waiting, None);
}

#[test]
fn in_the_open_the_furthest_point_is_on_the_way_to_the_goal() {
    let stage = stage(
        "start.position = [0, 0.5, 0]
        object = [{ position = [0, -0.5, 0], shape.box = [24, 1, 24] }, { position = [0, 12, -20], goal = {} }]",
    );
    let furthest = furthest(&stage, &within(400_000));
    assert!(furthest.position.z < -10.0 && furthest.position.x.abs() < 8.0, "{}", furthest.position);
    assert_eq!(furthest.near, None);
}

#[test]
fn a_search_that_is_cut_short_is_still_finding_new_ground() {
    let long = stage(&BROKEN_ROAD.replace("straight = 15", "straight = 900"));
    assert!(furthest(&long, &within(20_000)).is_finding_new_ground);
    let mut unstarted = Request::default();
    unstarted.seconds = Some(0.0);
    let furthest = furthest(&long, &unstarted);
    assert!(furthest.is_finding_new_ground && furthest.run.verify(&long).is_ok());
    assert_eq!(furthest.position, long.start.position);
}

#[test]
fn it_says_what_else_stood_in_the_way() {
    let words = |text: &str, via: &[&str]| {
        let stage = stage(text);
        let mut request = within(100_000);
        request.via = via.iter().map(|id| stage.find(id).unwrap()).collect();
        furthest(&stage, &request).describe(&stage)
    };
    assert!(words(BROKEN_ROAD, &["road", "ledge"]).contains("still to pass \"ledge\""));
    assert!(words(&format!("time_limit = 2\n{BROKEN_ROAD}"), &[]).contains("time limit of 2 s"));
    assert!(!words(BROKEN_ROAD, &[]).contains("time limit"));
    let no_goal = search(&stage("start.position = [0, 0, 0]"), &within(1), &mut |_| true);
    assert!(matches!(no_goal, Err(Unsolved::NoGoal)));
}

#[test]
fn a_stage_that_was_won_only_wildly_says_so() {
    let stage = stage(YARD);
    let mut request = within(300_000);
    request.careful = Some(Pace::Steady);
    let furthest = furthest(&stage, &request);
    assert!(furthest.can_be_won && furthest.is_finding_new_ground);
    assert_ne!(furthest.run.header.outcome, Some(Outcome::Goal));
}

/// The JSON `furthest` of a command that fails.
fn fail(sandbox: &Sandbox, command: &str) -> serde_json::Value {
    let output = sandbox.run(&format!("{command} --budget-ticks 20000 --json"));
    assert_eq!((output.status, output.stdout.lines().count()), (1, 1), "{output:?}");
    serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()["furthest"].clone()
}

#[test]
fn each_command_writes_the_furthest_run_and_verify_takes_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{HEADER}{BROKEN_ROAD}"));
    assert_eq!(fail(&sandbox, "solve a.toml -o run.replay")["replay"], "run.replay");
    for command in ["solve a.toml -o run.replay", "solve a.toml", "rate a.toml", "prove a.toml"] {
        let furthest = fail(&sandbox, command);
        let end = sandbox.run(&format!("verify {} --json", furthest["replay"].as_str().unwrap())).json();
        assert_eq!(end["time"], furthest["time"], "{command}");
        assert_eq!(furthest["goal_id"], "finish");
    }
    let words = sandbox.run("solve a.toml --budget-ticks 20000").stdout;
    assert!(words.contains("got furthest at [") && words.contains("a-furthest.replay"), "{words}");
    assert!(sandbox.run("pack a.toml").stderr.contains("no proof"));
}

#[test]
fn a_failure_never_takes_the_place_of_a_proof_or_a_win_or_another_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{HEADER}{BROKEN_ROAD}"));
    sandbox.write("yard.toml", format!("{HEADER}{YARD}"));
    sandbox.write("notes.txt", "mine");
    sandbox.run("solve yard.toml -o win.replay --json").json();
    let win = fs::read(sandbox.path("win.replay")).unwrap();
    sandbox.write("home/replays/a-furthest.replay", &win);
    for output in ["a.replay", "a.gold.replay", "missing/../yard.replay", "win.replay", "notes.txt"] {
        let before = fs::read(sandbox.path(output)).ok();
        let furthest = fail(&sandbox, &format!("solve a.toml -o {output}"));
        assert!(furthest["replay"].as_str().unwrap().ends_with("a-furthest-2.replay"), "{output}: {furthest}");
        assert_eq!(fs::read(sandbox.path(output)).ok(), before, "{output}");
    }
    assert_eq!(fs::read(sandbox.path("home/replays/a-furthest.replay")).unwrap(), win);
}
