//! Rating one branch of a stage.

use tiltway::math::DVec2;
use tiltway::replay::{Marks, Replay};
use tiltway::sim::{Input, Outcome};
use tiltway::solver::{Pace, Request, rate_branch};
use tiltway::stage::Stage;

use super::{YARD, solved, within};
use crate::common::{HEADER, Sandbox, stage, states};

const PLANKS: [&str; 2] = [
    "position = [6, 0, -3], shape.track = { width = 0.6, path = [{ straight = 14 }] }",
    "position = [6, -0.5, -10], shape.box = [0.6, 1, 14]",
];

/// Two yards, joined by a wide road straight ahead and by a plank to one side.
fn fork(plank: &str) -> String {
    format!(
        "start.position = [0, 0.5, 0]
        object = [
          {{ position = [2, -0.5, 0], shape.box = [12, 1, 6] }},
          {{ id = 'easy', position = [0, -0.5, -10], shape.box = [6, 1, 14] }},
          {{ id = 'mouth', position = [0, 0.5, -4] }},
          {{ id = 'plank', {plank} }},
          {{ position = [2, -0.5, -20], shape.box = [12, 1, 6] }},
          {{ id = 'finish', position = [0, 0, -20], goal.model = 'pad' }},
        ]"
    )
}

fn branch(stage: &Stage, id: &str) -> Request {
    let mut request = within(10_000_000);
    request.via = Vec::from_iter(stage.find(id));
    request.is_branch = true;
    request.careful = Some(Pace::Steady);
    request
}

#[test]
fn a_run_on_a_branch_goes_the_whole_length_of_it() {
    for plank in PLANKS {
        let stage = stage(&fork(plank));
        let run = solved(&stage, &branch(&stage, "plank"));
        let between_yards = |z: f64| (-15.0..-5.0).contains(&z);
        let mut positions: Vec<_> = states(&stage, run.inputs).iter().map(|state| state.position()).collect();
        positions.retain(|position| between_yards(position.z));
        assert!(!positions.is_empty() && positions.iter().all(|position| position.x > 5.0), "{plank}");
    }
}

#[test]
fn a_touch_and_then_the_easy_way_is_no_clear() {
    for plank in PLANKS {
        let stage = stage(&fork(plank));
        let mut touching = branch(&stage, "plank");
        touching.is_branch = false;
        touching.via.extend(stage.find("mouth"));
        let lines = [None, Some(solved(&stage, &touching)), None];
        let [.., expert] = rate_branch(&stage, &lines, 10, &branch(&stage, "plank")).unwrap();
        let finished = expert.attempts.iter().filter(|attempt| attempt.outcome == Outcome::Goal);
        assert!(finished.clone().count() > 5 && finished.clone().all(|attempt| attempt.has_strayed), "{plank}");
        assert_eq!(expert.clear_rate(), 0.0);
    }
}

#[test]
fn a_wide_floor_is_crossed_at_its_middle_and_a_goal_may_stand_on_a_branch() {
    let stage = stage(
        "start.position = [0, 0.5, -1]
        object = [
          { id = 'road', shape.track = { width = 12, path = [{ straight = 30 }] } },
          { id = 'ahead', position = [0, -0.5, -36], shape.box = [12, 1, 12] },
          { id = 'aside', position = [5, -0.5, -48], shape.box = [12, 1, 12] },
          { id = 'last', position = [0, 0, -54], shape.track = { width = 12, path = [{ straight = 30 }] } },
          { position = [0, 0, -69], goal = {} },
        ]",
    );
    let straight = Replay::of_inputs(&stage, std::iter::repeat(Input::new(DVec2::Y, 0.0)), Marks::default());
    let lines = [None, Some(straight), None];
    let clear_rate = |id| rate_branch(&stage, &lines, 5, &branch(&stage, id)).unwrap()[2].clear_rate();
    assert_eq!(["road", "ahead", "aside", "last"].map(clear_rate), [1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn the_command_rates_a_branch_and_suggests_no_medals_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write("fork.toml", format!("{HEADER}{}", fork(PLANKS[0])));
    sandbox.write("yard.toml", format!("{HEADER}{YARD}"));
    let rate =
        |options: &str| sandbox.run(&format!("rate {options} --attempts 30 --budget-ticks 10000000 --json")).json();
    let novice = |line: &serde_json::Value, key: &str| line["players"][0][key].as_f64().unwrap();
    let easy = rate("fork.toml --via easy");
    let plank = rate("fork.toml --via plank --goal finish");
    assert!(novice(&plank, "clear_rate") < novice(&easy, "clear_rate") - 0.2, "{plank} {easy}");
    assert_eq!(plank.get("medals"), None);
    assert!(novice(&rate("yard.toml --goal far"), "best") > novice(&rate("yard.toml --goal near"), "median"));
    sandbox.run("rate yard.toml --goal gem").assert_fails(1, r#"["near", "far"]"#);
    sandbox.run("rate yard.toml --via nothing").assert_fails(1, "no object");
}

#[test]
fn prove_keeps_a_run_of_the_shortcut_beside_that_of_the_route() {
    let text = format!("route = ['easy']\nshortcut = ['plank']\n{}", fork(PLANKS[1]));
    let home = Sandbox::new();
    home.write("fork.toml", format!("{HEADER}{text}"));
    let proved = home.run("prove fork.toml --budget-ticks 3000000");
    assert!(proved.status == 0 && proved.stdout.contains("shortcut in"), "{proved:?}");
    let fork = stage(&text);
    let touches_the_plank = |file: &str| {
        let run = states(&fork, Replay::read(&home.path(file)).unwrap().inputs);
        run.iter().flat_map(|state| state.events()).any(|event| Some(event.object) == fork.find("plank"))
    };
    assert!(touches_the_plank("fork.shortcut.replay") && !touches_the_plank("fork.replay"));
    assert!(home.run("prove fork.toml").stdout.contains("its proofs hold"));
}
