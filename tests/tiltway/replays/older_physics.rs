//! Replays and records that outlive a change to the physics.

use tiltway::math::DVec2;
use tiltway::playtest::Attempt;
use tiltway::replay::{Marks, Mismatch, Playback, Replay};
use tiltway::save::{Edition, Record, Records};
use tiltway::sim::Input;
use tiltway::stage::Stage;

use crate::common::*;

const KEY: &str = "name:Test";

fn road(drag: f64) -> Stage {
    stage(&format!(
        "start.position = [0, 0.5, 0]\nphysics.rolling_drag = {drag}\n\
         object = [{{ {SLAB} }}, {{ position = [0, 0.5, -9], pickup = {{}} }}, {{ position = [0, 0, -30], goal = {{}} }}]"
    ))
}

/// A run on `stage` under physics 1, which is taken to have played as `as_if` does now.
fn older_run(stage: &Stage, as_if: &Stage) -> Replay {
    let mut replay = Replay::of_inputs(as_if, std::iter::repeat(Input::new(DVec2::Y, 0.0)), Marks::default());
    replay.header.physics = 1;
    replay.header.fingerprint = stage.fingerprint();
    replay
}

fn record_of(replay: &Replay) -> Record {
    let edition = Edition { fingerprint: replay.header.fingerprint, physics: replay.header.physics };
    let mut record = Record::new(edition, false, replay.header.time, 7);
    record.replay = Some("best.replay".into());
    record
}

#[test]
fn a_replay_that_gives_its_result_verifies_with_another_hash() {
    let stage = road(0.6);
    let replay = older_run(&stage, &road(0.600_001));
    let end = replay.verify(&stage).unwrap();
    assert_ne!(end.hash(), replay.header.hash);
    assert!(Playback::new(&stage, &replay).is_exact() && Attempt::of(&stage, &replay).is_some());
}

#[test]
fn a_replay_that_gives_another_result_does_not() {
    let stage = road(0.6);
    let mut edited = [(); 5].map(|()| older_run(&stage, &stage));
    edited[0].header.time -= 0.001;
    edited[1].header.score += 1;
    edited[2].header.warp += 1;
    edited[3].header.outcome = None;
    edited[4].inputs.extend([Input::default(); 2]);
    edited[4].header.ticks += 2;
    for replay in edited.into_iter().chain([older_run(&stage, &road(0.61))]) {
        assert_eq!(replay.verify(&stage).err(), Some(Mismatch::OtherPhysics { version: 1 }));
        assert!(Attempt::of(&stage, &replay).is_none());
    }
}

#[test]
fn a_goal_may_move_to_the_next_tick_within_its_millisecond() {
    // With no drag, the ball reaches 10 m at the end of tick 120.
    let [early, late] = [-9.999, -10.001].map(|z| {
        let goal = format!("position = [0, 0, {z}], goal = {{}}");
        throw(RESTING, [0.0, 0.0, -10.0], "rolling_drag = 0, max_tilt = 0", &[SLAB, &goal])
    });
    for (stage, as_if, ticks) in [(&early, &late, [121, 120]), (&late, &early, [120, 121])] {
        let replay = older_run(stage, as_if);
        assert_eq!([replay.header.ticks, replay.verify(stage).unwrap().tick()], ticks);
    }
}

#[test]
fn a_record_whose_replay_holds_is_renewed_and_the_old_one_is_kept() {
    let stage = road(0.6);
    let replay = older_run(&stage, &road(0.600_001));
    let old = record_of(&replay);
    let mut records = Records::default();
    records.offer(KEY, old.clone());
    assert_eq!(records.awaiting_renewal(KEY), std::slice::from_ref(&old));
    records.offer(KEY, old.renewed(&stage, &replay).unwrap());
    let best = records.best(KEY, Edition::of(&stage), false).unwrap();
    assert_eq!((best.time, best.score, &best.replay), (old.time, 7, &old.replay));
    assert!(records.all(KEY).contains(&old) && records.awaiting_renewal(KEY).is_empty());
}

#[test]
fn a_record_is_renewed_only_by_its_own_run_on_its_own_stage() {
    let stage = road(0.6);
    let affected = older_run(&stage, &road(0.61));
    assert_eq!(record_of(&affected).renewed(&stage, &affected), None);
    let replay = older_run(&stage, &stage);
    assert_eq!(record_of(&replay).renewed(&road(0.600_001), &replay), None);
    let mut edited = [(); 2].map(|()| record_of(&replay));
    edited[0].time -= 0.001;
    edited[1].assisted = true;
    for record in edited {
        assert_eq!(record.renewed(&stage, &replay), None);
    }
}

#[test]
fn a_record_on_a_stage_whose_lap_ends_with_a_pause_keeps_its_old_fingerprint() {
    let paused = |last_key: &str| {
        let keys = format!("{{ time = 0, position = [9, 0, 0] }}, {{ time = 1, position = [9, 1, 0] }}, {last_key}");
        let lift = format!("shape.sphere = 1, animation.keys = [{keys}]");
        throw(RESTING, STILL, "", &[SLAB, &lift, "position = [0, 0, -9], goal = {}"])
    };
    let stage = paused("{ time = 3 }");
    // Physics 1 gave the two stages one fingerprint.
    let mut replay = older_run(&paused(""), &stage);
    assert_ne!(replay.header.fingerprint, stage.fingerprint());
    assert_eq!(record_of(&replay).renewed(&stage, &replay).unwrap().edition, Edition::of(&stage));
    replay.header.physics = 2;
    assert_eq!(replay.verify(&stage).err(), Some(Mismatch::AnotherStage));
}
