//! `solve`, `rate` and `prove`.

mod branches;
mod budgets;
mod furthest;
mod hard_stages;
mod medals;

use tiltway::camera::Chase;
use tiltway::replay::Replay;
use tiltway::sim::{EventKind, State, step};
use tiltway::solver::{Pace, Request, Skill, rate, solve, solve_carefully};
use tiltway::stage::Stage;

use crate::common::{HEADER, Sandbox, assert_near, stage, stages_in, states, with};

fn within(ticks: u64) -> Request {
    let mut request = Request::default();
    request.seconds = None;
    request.ticks = Some(ticks);
    request
}

fn solved(stage: &Stage, request: &Request) -> Replay {
    solve(stage, request, &mut |_| true).unwrap_or_else(|| panic!("{} was not solved", stage.name))
}

fn bridge(width: f64) -> String {
    format!(
        "start.position = [0, 0.5, -1]
        [[object]]
        id = 'road'
        shape.track = {{ width = {width}, path = [
          {{ straight = 6 }}, {{ turn = 60, radius = 8 }}, {{ turn = -90, radius = 8 }}, {{ straight = 4 }}] }}
        [[object]]
        parent = 'road'
        at = 'end'
        goal.model = 'pad'"
    )
}

/// A yard with a near goal, a far warp goal, and a pickup off to one side.
const YARD: &str = "start.position = [0, 0.5, 0]
object = [
  { position = [0, -0.5, 0], shape.box = [30, 1, 30] },
  { id = 'near', position = [0, 0, -6], goal.model = 'pad' },
  { id = 'far', position = [-10, 0, 10], goal = { model = 'pad', warp = 3 } },
  { id = 'gem', position = [9, 0.5, 3], pickup = {} },
]";

#[test]
fn every_gallery_stage_is_solved() {
    for stage in stages_in("stages/gallery") {
        assert!(solved(&stage, &within(5_000_000)).verify(&stage).is_ok());
    }
}

#[test]
fn a_seed_and_a_budget_give_one_run_on_any_number_of_cores() {
    let stage = stage(&bridge(3.0));
    let mut request = within(5_000_000);
    let on = |cores, request: &Request| {
        rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap().install(|| solved(&stage, request))
    };
    for careful in [None, Some(Pace::Steady)] {
        request.careful = careful;
        request.seed = 0;
        let first = on(1, &request);
        assert_eq!(first, on(3, &request));
        request.seed = 1;
        assert_ne!(first.inputs, on(2, &request).inputs);
    }
}

#[test]
fn a_careful_run_is_steered_through_the_chase_camera_at_a_human_rate_and_stays_on_the_floor() {
    let stage = stage(&bridge(4.0));
    let mut request = within(5_000_000);
    request.careful = Some(Pace::Steady);
    let inputs = solved(&stage, &request).inputs;
    let mut state = State::new(&stage);
    let mut chase = Chase::new(&stage, &state);
    for &input in &inputs {
        assert_near((input.heading() - chase.heading() + 180.0).rem_euclid(360.0), 180.0, 0.01);
        step(&stage, &mut state, input);
        chase.follow(&stage, &state);
        assert_near(state.position().y, 0.5, 0.001);
    }
    assert!(inputs.windows(2).all(|pair| pair[0].stick().distance(pair[1].stick()) < 0.1));
}

#[test]
fn a_goal_and_a_way_can_be_asked_for() {
    let stage = stage(YARD);
    let mut request = within(5_000_000);
    request.goal = stage.find("far");
    request.via = Vec::from_iter(stage.find("gem"));
    let run = solved(&stage, &request);
    assert_eq!((run.header.warp, run.header.score), (3, 1));
}

#[test]
fn a_careful_run_takes_the_stages_route_to_its_plain_goal() {
    let stage = stage(&format!("route = ['gem']\n{YARD}"));
    let mut request = within(5_000_000);
    request.careful = Some(Pace::Brisk);
    let run = solved(&stage, &request);
    assert_eq!(run.header.warp, 1);
    assert_eq!(with(&states(&stage, run.inputs), EventKind::Collect).len(), 1);
}

#[test]
fn what_cannot_be_won_is_not_solved_and_a_search_can_be_stopped() {
    let hopeless = stage(&format!("time_limit = 0.5\n{YARD}"));
    assert_eq!(solve(&hopeless, &within(100_000), &mut |_| true), None);
    assert_eq!(solve(&hopeless, &within(u64::MAX), &mut |_| false), None);
    assert_eq!(solve(&stage("start.position = [0, 0, 0]"), &within(u64::MAX), &mut |_| true), None);
}

#[test]
fn narrower_bridges_rate_as_harder_and_the_expert_does_no_worse_than_the_novice() {
    let totals = [4.0, 2.0, 1.0, 0.5].map(|width| {
        let stage = stage(&bridge(width));
        let lines = solve_carefully(&stage, &within(20_000_000), Skill::ALL.map(Skill::pace), &mut |_| true).unwrap();
        let [novice, regular, expert] = rate(&stage, &lines, 60, 0).unwrap().map(|rating| rating.clear_rate());
        assert!(expert >= novice, "at {width} m the expert clears {expert} and the novice {novice}");
        novice + regular + expert
    });
    assert!(totals.is_sorted_by(|wider, narrower| wider > narrower), "{totals:?}");
}

#[test]
fn the_commands_write_proofs_and_a_map_and_say_that_they_are_simulated() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.toml", format!("{HEADER}{YARD}"));
    let solved = sandbox.run("solve yard.toml -o run.replay --goal far --json").json();
    assert_eq!(solved["time"], sandbox.run("verify run.replay --json").json()["time"]);
    sandbox.run("solve yard.toml --goal gem").assert_fails(1, r#"["near", "far"]"#);

    assert!(sandbox.run("rate yard.toml --attempts 5").stdout.contains("Simulated"));
    assert!(image::open(sandbox.path("yard-falls.png")).is_ok());

    assert_eq!(sandbox.run("prove yard.toml --json").json()["simulated"], true);
    for proof in ["yard.replay", "yard.gold.replay", "yard.warp-1.replay"] {
        assert_eq!(sandbox.run(&format!("verify {proof} --json")).json()["outcome"], "goal");
    }
    assert!(sandbox.run("prove yard.toml").stdout.contains("its proofs hold"));
}
