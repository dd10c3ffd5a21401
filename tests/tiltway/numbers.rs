//! Measures the designer's numbers, which are the table in `docs/designing.md`.

use tiltway::math::{DVec2, DVec3};
use tiltway::sim::{Input, State, step};
use tiltway::stage::Stage;

use crate::common;
use crate::docs::assert_current;

const FLOOR: &str = "{ position = [0, -0.5, 0], shape.box = [4000, 1, 4000] }";
const FULL: DVec2 = DVec2::Y;
const IDLE: DVec2 = DVec2::ZERO;

/// The ball starts on the origin, rolling towards −Z at `speed`.
fn stage(speed: f64, objects: &str) -> Stage {
    let start = format!("start = {{ position = [0, 0.5, 0], velocity = [0, 0, {}] }}", -speed);
    common::stage(&format!("{start}\nobject = [{objects}]"))
}

/// The state after each tick of a held stick.
fn run(speed: f64, objects: &str, stick: DVec2) -> impl Iterator<Item = State> + use<> {
    let stage = stage(speed, objects);
    let mut state = State::new(&stage);
    std::iter::repeat_with(move || {
        step(&stage, &mut state, Input::new(stick, 0.0));
        state.clone()
    })
    .take(2400)
}

fn after(seconds: f64, mut run: impl Iterator<Item = State>) -> State {
    run.find(|state| f64::from(state.tick()) >= seconds * 120.0).unwrap()
}

fn peak(run: impl Iterator<Item = State>) -> f64 {
    run.take(360).map(|state| state.position().y - 0.5).fold(0.0, f64::max)
}

/// Where `holds` stops holding, between two bounds.
fn limit(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..14 {
        let middle = (low + high) / 2.0;
        *(if holds(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}

fn each<const N: usize>(cases: [f64; N], decimals: usize, measure: impl Fn(f64) -> f64) -> String {
    cases.map(|case| format!("{:.decimals$}", measure(case))).join(" / ")
}

/// Circles with the full stick, of which just enough points onwards to hold the speed.
fn turning_radius(speed: f64) -> f64 {
    let stage = stage(speed, FLOOR);
    let mut state = State::new(&stage);
    let mut lead = 0.0;
    let mut before = DVec3::ZERO;
    for _ in 0..3600 {
        before = state.velocity();
        let short = speed - before.length();
        lead += 0.1 * short;
        step(
            &stage,
            &mut state,
            Input::new(FULL, libm::atan2(-before.x, -before.z).to_degrees() + 90.0 - lead - 15.0 * short),
        );
    }
    before.length() / (120.0 * before.normalize().distance(state.velocity().normalize()))
}

fn steepest_climb(heading: f64, stick: DVec2) -> f64 {
    limit(0.0, 45.0, |slope| {
        let stage = stage(
            0.0,
            &format!("{{ position = [0, -0.6, 0], rotation = [{slope}, 0, 0], shape.box = [400, 1, 400] }}"),
        );
        let mut state = State::new(&stage);
        for _ in 0..1800 {
            step(&stage, &mut state, Input::new(stick, heading));
        }
        state.velocity().y > 0.0
    })
}

fn jump(speed: f64, stick: DVec2) -> f64 {
    let landed = run(speed, "{ position = [0, -1.5, 0], shape.box = [99, 1, 99] }", stick)
        .find(|state| state.contact().is_some());
    -landed.unwrap().position().z
}

fn step_up(height: f64, ahead: f64) -> String {
    format!("{FLOOR}, {{ position = [0, {}, {}], shape.box = [9, 1, 200] }}", height - 0.5, -100.0 - ahead)
}

fn highest_step(speed: f64) -> f64 {
    limit(0.0, 0.5, |height| {
        let touching = (height - height * height).sqrt();
        run(speed, &step_up(height, touching), FULL).take(90).any(|state| state.position().z < -touching)
    })
}

fn loop_entry(drag: f64) -> f64 {
    let objects = format!("{{ shape.track.path = [{{ loop = 200, radius = 4 }}], surface.drag = {drag} }}");
    let is_over_the_top = |state: State| state.position().y > 7.49 && state.position().z > 0.0;
    limit(10.0, 60.0, |speed| !run(speed, &objects, IDLE).take(120).any(is_over_the_top))
}

/// The state on leaving 8 m of wind, which is entered at 10 m/s.
fn crossing(wind: &str) -> State {
    let objects = format!("{FLOOR}, {{ position = [0, 0, -4], shape.box = [99, 199, 8], wind = {{ {wind} }} }}");
    run(10.0, &objects, IDLE).find(|state| state.position().z < -8.0).unwrap()
}

fn belt(drag: f64) -> f64 {
    let objects = FLOOR.replace('}', &format!(", conveyor.velocity = [0, 0, -8], surface.drag = {drag} }}"));
    after(1.0, run(0.0, &objects, IDLE)).velocity().length()
}

/// The ball starts in the raft's middle, and moving with it.
fn raft(drag: f64) -> f64 {
    let raft = format!("{{ parent = 'hub', position = [10, -0.5, 0], shape.box = [4, 1, 4], surface.drag = {drag} }}");
    let objects = format!("{{ id = 'hub', position = [-10, 0, 0], spin = [0, 20, 0] }}, {raft}");
    run(3.49, &objects, IDLE).find(|state| state.position().y < 0.4).unwrap().time()
}

fn speed_over_a_crest(radius: f64) -> f64 {
    let objects = format!(
        "{{ position = [0, {}, 0], shape.sphere = {radius}, gravity_floor = {{}}, surface.drag = 0 }}",
        -radius
    );
    let has_left = |state: State| state.position().distance(DVec3::NEG_Y * radius) > radius + 0.6;
    limit(0.0, 60.0, |speed| !run(speed, &objects, IDLE).take(240).any(has_left))
}

fn rolling() -> Vec<(&'static str, String)> {
    let sprint = |seconds| after(seconds, run(0.0, FLOOR, FULL));
    let top = |stick| after(20.0, run(0.0, FLOOR, stick)).velocity().length();
    let braking = |speed| -run(speed, FLOOR, -FULL).find(|state| state.velocity().z >= 0.0).unwrap().position().z;
    vec![
        (
            "Distance after 1 / 2 / 3 s of full stick",
            each([1.0, 2.0, 3.0], 1, |time| -sprint(time).position().z) + " m",
        ),
        ("Speed after 1 / 2 / 3 s of full stick", each([1.0, 2.0, 3.0], 1, |time| -sprint(time).velocity().z) + " m/s"),
        ("Top speed, straight / diagonal stick", format!("{:.1} / {:.1} m/s", top(FULL), top(DVec2::ONE))),
        ("Braking from 10 / 20 m/s", each([10.0, 20.0], 1, braking) + " m"),
        ("Tightest flat circle that holds 5 / 10 / 15 m/s", each([5.0, 10.0, 15.0], 1, turning_radius) + " m radius"),
        (
            "Steepest climb, straight / diagonal stick",
            format!("{:.0}° / {:.0}°", steepest_climb(0.0, FULL), steepest_climb(45.0, DVec2::ONE)),
        ),
        ("Gap with a 1 m drop at 10 / 20 m/s", each([10.0, 20.0], 1, |speed| jump(speed, IDLE)) + " m"),
        ("The same, with full stick", each([10.0, 20.0], 1, |speed| jump(speed, FULL)) + " m"),
        ("Highest step at 0 / 5 / 10 / 20 m/s, with full stick", each([0.0, 5.0, 10.0, 20.0], 2, highest_step) + " m"),
        ("Hop off a 5 cm lip at 10 m/s", format!("{:.2} m", peak(run(10.0, &step_up(0.05, 0.3), IDLE)))),
        ("Entry speed for a loop of radius 4, plain / ice", each([0.6, 0.0], 0, loop_entry) + " m/s"),
    ]
}

fn mechanics() -> Vec<(&'static str, String)> {
    let spring = |speed| peak(run(0.0, &FLOOR.replace('}', &format!(", spring.velocity = [0, {speed}, 0] }}")), IDLE));
    let shaft = "{ shape.box = [99, 999, 99], wind = { velocity = [0, 25, 0], density = 0.1 } }";
    let updraft = |directional| {
        let left = crossing(&format!("velocity = [0, 80, 0], density = 0.008, directional = {directional}"));
        format!("{:.1} m up, at {:.1} m/s onwards", left.position().y - 0.5, -left.velocity().z)
    };
    vec![
        ("Height from a spring of 10 / 15 / 20 / 25 / 30 m/s", each([10.0, 15.0, 20.0, 25.0, 30.0], 1, spring) + " m"),
        (
            "Drift over 8 m of floor, entered at 10 m/s, in a side wind of 15, density 0.02",
            format!("{:.1} m", crossing("velocity = [15, 0, 0]").position().x),
        ),
        ("Rise in a shaft of 25, density 0.1", format!("{:.1} m/s", after(5.0, run(0.0, shaft, IDLE)).velocity().y)),
        ("Leaving 8 m of an updraft of 80, density 0.008, entered at 10 m/s", updraft(false)),
        ("The same, with `directional = true`", updraft(true)),
        ("Speed after 1 s on a belt of 8 m/s, `surface.drag` 0.6 / 3", each([0.6, 3.0], 1, belt) + " m/s"),
        (
            "Time on a 4 m raft that orbits at 3.5 m/s, 10 m out, `surface.drag` 0.6 / 3",
            each([0.6, 3.0], 1, raft) + " s",
        ),
        (
            "Most speed that a gravity globe of radius 2 / 5 / 10 holds",
            each([2.0, 5.0, 10.0], 0, speed_over_a_crest) + " m/s",
        ),
    ]
}

#[test]
fn the_designers_numbers_are_as_the_docs_say() {
    for (heading, rows) in [("| Rolling |", rolling()), ("| Mechanics |", mechanics())] {
        let rows: String = rows.iter().map(|(what, figure)| format!("| {what} | {figure} |\n")).collect();
        assert_current("docs/designing.md", heading, &format!("{heading} Measured |\n|---|---|\n{rows}"));
    }
}
