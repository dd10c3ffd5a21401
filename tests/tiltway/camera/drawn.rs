//! The camera as it is drawn, with its tilt, through whole runs and the shots after them.
//!
//! What the camera does not avoid is faded by the picture. `window/pictures.rs` checks that.

use tiltway::camera::{Chase, Eye, USUAL_TILT_SHARE, is_avoided};
use tiltway::math::{DVec2, DVec3};
use tiltway::replay::{Replay, proofs};
use tiltway::sim::{Hit, Input, Layout, Outcome, State, step};
use tiltway::source::Disk;
use tiltway::stage::{Shape, Stage};

use super::degrees_between;
use crate::common::{random_inputs, stages_in, ticks};

/// 0.7 lies between the shares that the camera checks.
const TILT_SHARES: [f64; 5] = [0.0, USUAL_TILT_SHARE, 0.7, 0.8, 1.0];
const LONGEST_HIDDEN: f64 = 0.2;
/// Seconds of the shot after the run's end.
const AFTERMATH: f64 = 3.0;
/// Metres from the eye to the near plane.
const NEAR: f64 = 0.1;

/// Follows a run to its end, or until `input` has no more, and then through its last shot. Gives the first fault.
fn fault_in(stage: &Stage, mut input: impl FnMut(&Chase) -> Option<Input>) -> Option<String> {
    let mut state = State::new(stage);
    let mut chase = Chase::new(stage, &state);
    let mut layout = Layout::new(stage);
    let mut hidden_ticks = [0; TILT_SHARES.len()];
    let mut ticks_left = ticks(AFTERMATH);
    while ticks_left > 0 {
        let outcome = state.ending().map(|ending| ending.outcome);
        // A crushed ball is not drawn.
        if outcome == Some(Outcome::Crushed) {
            return None;
        }
        ticks_left -= usize::from(outcome.is_some());
        for (share, hidden_ticks) in TILT_SHARES.into_iter().zip(&mut hidden_ticks) {
            let eye = chase.eye(1.0).tilted(&state, 1.0, share);
            if let Err(fault) = check_view(stage, &state, &mut layout, eye, hidden_ticks) {
                return Some(format!("{} at {:.2} s, tilt {share}: {fault}", stage.name, state.stage_time()));
            }
        }
        let input = if outcome.is_some() { Input::default() } else { input(&chase)? };
        step(stage, &mut state, input);
        chase.follow(stage, &state);
    }
    None
}

fn check_view(stage: &Stage, state: &State, layout: &mut Layout, eye: Eye, hidden: &mut usize) -> Result<(), String> {
    if degrees_between(eye.rotation * DVec3::NEG_Z, state.position() - eye.position) > 28.0 {
        return Err("the ball is out of the picture".into());
    }
    let touched = layout.nearest(stage, state, eye.position, NEAR);
    if let Some(hit) = touched.filter(|hit| is_avoided(&stage.objects[hit.object])) {
        return Err(format!("the near plane cuts object {}", hit.object));
    }
    let screens = screens(stage, state, layout, eye.position);
    for screen in &screens {
        if is_inside(stage, state, layout, screen.object, eye.position) {
            return Err(format!("the eye is inside object {}", screen.object));
        }
    }
    if let Some(floor) = screens.first().filter(|screen| degrees_between(screen.normal, -state.down()) < 70.0) {
        return Err(format!("the eye is under object {}", floor.object));
    }
    *hidden = if screens.is_empty() { 0 } else { *hidden + 1 };
    if *hidden > ticks(LONGEST_HIDDEN) {
        return Err(format!("object {} hides the ball", screens[0].object));
    }
    Ok(())
}

/// Each surface that does not fade, on the line from the ball to the eye.
fn screens(stage: &Stage, state: &State, layout: &mut Layout, eye: DVec3) -> Vec<Hit> {
    let onwards = (eye - state.position()).normalize_or_zero() * 1e-4;
    let mut from = state.position();
    let mut hits = Vec::new();
    while let Some(hit) = layout.cast_ray(stage, state, from, eye - from) {
        from = hit.point + onwards;
        if (eye - from).dot(onwards) <= 0.0 {
            break;
        }
        hits.push(hit);
    }
    hits.retain(|hit| is_avoided(&stage.objects[hit.object]));
    hits
}

fn is_inside(stage: &Stage, state: &State, layout: &mut Layout, object: usize, point: DVec3) -> bool {
    let point = layout.frame(stage, state, object, 1.0).place.inverse().transform_point3(point);
    let object = &stage.objects[object];
    match object.shape {
        Some(Shape::Sphere(radius)) => point.length() < radius,
        _ => object.shape.as_ref().and_then(Shape::mesh).is_some_and(|mesh| mesh.is_closed() && mesh.contains(point)),
    }
}

fn fault_with_sticks(stage: &Stage, sticks: impl IntoIterator<Item = DVec2>) -> Option<String> {
    let mut sticks = sticks.into_iter();
    fault_in(stage, |chase| Some(Input::new(sticks.next()?, chase.heading())))
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn it_never_fails_along_a_proof_or_an_authors_run() {
    let mut faults = Vec::new();
    for stage in stages_in("stages") {
        let paths = proofs(&Disk, &stage.path);
        assert!(paths.len() >= 2, "{}", stage.name);
        for path in paths {
            let mut inputs = Replay::read(&path).unwrap().inputs.into_iter();
            let fault = fault_in(&stage, |_| Some(inputs.next().expect("a proof reaches its goal")));
            faults.extend(fault.map(|fault| format!("{}: {fault}", path.display())));
        }
    }
    assert_none(faults);
}

#[test]
fn it_never_fails_with_a_key_held() {
    let keys = [(DVec2::Y, 60.0), (DVec2::NEG_Y, 6.0), (DVec2::ONE, 6.0), (DVec2::NEG_X, 6.0)];
    let mut faults = Vec::new();
    for stage in stages_in("stages") {
        for (stick, seconds) in keys {
            let fault = fault_with_sticks(&stage, std::iter::repeat_n(stick, ticks(seconds)));
            faults.extend(fault.map(|fault| format!("{stick}: {fault}")));
        }
    }
    assert_none(faults);
}

#[test]
fn it_never_fails_with_a_wild_stick() {
    let sticks = || random_inputs(2).take(2000).map(Input::stick);
    let stages = stages_in("tests/stages").chain(stages_in("stages"));
    assert_none(stages.filter_map(|stage| fault_with_sticks(&stage, sticks())).collect());
}
