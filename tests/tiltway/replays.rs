//! Recording, storing, verifying and watching runs.

mod forgeries;
mod older_physics;

use std::path::Path;

use tiltway::camera::Chase;
use tiltway::math::{DVec2, Random};
use tiltway::replay::{Marks, Mismatch, Playback, Recorder, Replay, read_script};
use tiltway::sim::{Input, PHYSICS_VERSION, State, step};
use tiltway::source::Memory;
use tiltway::stage::Stage;

use crate::common::*;

fn recorded(stage: &Stage, ticks: usize) -> Replay {
    let replay = Replay::of_inputs(stage, random_inputs(1).take(ticks), Marks::default());
    assert_eq!(replay.inputs.len(), ticks);
    replay
}

#[test]
fn a_run_that_is_left_at_any_tick_verifies_from_its_bytes() {
    let stage = fair();
    for ticks in [0, 1, 119, 120, 127, 900] {
        let replay = recorded(&stage, ticks);
        let read = Replay::from_bytes(&replay.to_bytes()).unwrap();
        assert_eq!(read, replay);
        assert_eq!(read.verify(&stage).map(|state| state.tick()), Ok(ticks as u32));
    }
}

#[test]
fn a_minute_of_pure_noise_through_the_camera_is_under_sixty_kilobytes() {
    let stage = throw(RESTING, [9.0, 0.0, 0.0], "rolling_drag = 0", &["shape.box = [20, 9, 20]", ROOM_GOAL]);
    let mut random = Random::new(2);
    let mut state = State::new(&stage);
    let mut recorder = Recorder::new(&stage);
    let mut chase = Chase::new(&stage, &state);
    while state.ending().is_none() {
        let input = Input::new(random.direction() * random.between(0.0, 1.4), chase.heading());
        step(&stage, &mut state, input);
        chase.follow(&stage, &state);
        recorder.record(input, &state);
    }
    let replay = recorder.replay(&state);
    assert_eq!(replay.header.time, 60.0);
    assert!(replay.to_bytes().len() < 60_000, "{} bytes", replay.to_bytes().len());
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused() {
    let bytes = recorded(&fair(), 600).to_bytes();
    let mut random = Random::new(3);
    for at in 0..bytes.len() {
        assert!(Replay::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
        for flip in [1 << random.below(8), 1 + random.below(255) as u8] {
            let mut flipped = bytes.clone();
            flipped[at] ^= flip;
            assert!(Replay::from_bytes(&flipped).is_err(), "byte {at} flipped by {flip}");
        }
    }
}

#[test]
fn verify_names_each_mismatch() {
    let stage = fair();
    let good = recorded(&fair(), 900);
    let tampered = |tamper: fn(&mut Replay)| {
        let mut replay = good.clone();
        tamper(&mut replay);
        replay.verify(&stage).unwrap_err()
    };
    assert_eq!(good.verify(&throw(RESTING, STILL, "", &[SLAB])).unwrap_err(), Mismatch::AnotherStage);
    assert_eq!(tampered(|replay| replay.header.physics += 1), Mismatch::OtherPhysics { version: PHYSICS_VERSION + 1 });
    assert_eq!(tampered(|replay| replay.inputs[400] = Input::default()), Mismatch::Diverged { second: 3 });
    assert_eq!(tampered(|replay| replay.header.time -= 0.001), Mismatch::Diverged { second: 7 });
    assert_eq!(tampered(|replay| replay.header.score += 1), Mismatch::Diverged { second: 7 });
}

#[test]
fn a_rewound_recording_is_that_of_the_run_that_was_kept() {
    let stage = fair();
    let inputs = random_inputs(1).take(700).collect::<Vec<_>>();
    let kept = states(&stage, inputs.clone());
    let mut recorder = Recorder::new(&stage);
    let abandoned: Vec<_> = inputs[..250].iter().copied().chain(random_inputs(7).take(300)).collect();
    for (&input, state) in abandoned.iter().zip(states(&stage, abandoned.clone())) {
        recorder.record(input, &state);
    }
    recorder.truncate(250);
    for (&input, state) in inputs.iter().zip(&kept).skip(250) {
        recorder.record(input, state);
    }
    assert_eq!(recorder.replay(&kept[699]), recorded(&stage, 700));
}

#[test]
fn playback_seeks_both_ways_to_the_very_state() {
    let stage = fair();
    let replay = recorded(&fair(), 900);
    let run = states(&stage, replay.inputs.clone());
    let mut playback = Playback::new(&stage, &replay);
    assert!(playback.is_exact());
    for tick in [700, 3, 900, 241, 240, 500] {
        playback.seek(&stage, tick);
        assert!(*playback.state() == run[tick as usize - 1], "tick {tick}");
        assert_eq!(playback.input(), replay.inputs[tick as usize - 1]);
    }
}

#[test]
fn a_replay_of_other_physics_is_watched_from_its_track() {
    for stage in stages_in("stages/gallery") {
        let mut replay = Replay::of_inputs(&stage, [Input::new(DVec2::Y, 0.0); 500], Marks::default());
        let run = states(&stage, replay.inputs.clone());
        replay.header.physics += 1;
        replay.inputs.fill(Input::default());
        let mut playback = Playback::new(&stage, &replay);
        assert!(replay.is_outdated() && !playback.is_exact());
        for state in run.iter().skip(5).step_by(6) {
            playback.seek(&stage, state.tick());
            let posed = playback.state();
            assert_at(posed.position(), state.position(), 0.01);
            assert_at(posed.down(), state.down(), 0.02);
            let shown = |state: &State| (0..stage.objects.len()).map(|k| state.is_shown(&stage, k)).collect::<Vec<_>>();
            assert_eq!((posed.score(), shown(posed)), (state.score(), shown(state)), "{}", stage.name);
        }
    }
}

#[test]
fn a_ghost_s_place_and_gap_come_from_the_track() {
    let stage = throw(RESTING, [0.0, 0.0, -10.0], "rolling_drag = 0", &[SLAB]);
    let ghost = Replay::of_inputs(&stage, [Input::default(); 600], Marks::default());
    assert_at(ghost.position_at(1.234), [0.0, 0.5, -12.34], 0.01);
    assert_at(ghost.position_at(99.0), [0.0, 0.5, -50.0], 0.01);
    assert_near(ghost.time_near([1.0, 0.5, -30.0].into(), 2.0).0, 3.0, 0.01);
}

fn script(bytes: impl Into<Vec<u8>>) -> Result<Vec<Input>, String> {
    read_script(&Memory([("moves".into(), bytes.into())].into()), Path::new("moves")).map_err(|all| all.to_string())
}

#[test]
fn a_script_is_the_same_however_it_is_saved() {
    let text = "# away\n0.5 0 1\n\n0.25, -1, 0, 90 # left\n";
    let expected = [vec![Input::new(DVec2::Y, 0.0); 60], vec![Input::new(DVec2::NEG_X, 90.0); 30]].concat();
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(script(text.replace('\n', ending)).as_ref(), Ok(&expected));
    }
    assert_eq!(
        script(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        Ok(expected)
    );
}

#[test]
fn a_script_s_mistakes_are_named_by_line() {
    let message = script("1 0 1\r\n0,5 0 1\r\n1 0\r\n1 0 2\r\n1e9 0 0").unwrap_err();
    for words in
        ["2:1: error: `0,5`", "3:1: error: a move has 3 or 4", "4:1: error: the stick", "5:1: error: the script"]
    {
        assert!(message.contains(words), "{message}");
    }
}
