//! Replays whose files were edited, and given a true checksum again.

use serde::{Deserialize, Serialize};
use tiltway::math::DVec2;
use tiltway::playtest::Report;
use tiltway::replay::{Header, Marks, Mismatch, Playback, ReadError, Replay};
use tiltway::sim::{Input, PHYSICS_VERSION};
use tiltway::stage::Stage;

use crate::common::*;

/// The signature and the format come before the checksum, and the body after it.
const CHECKSUM: std::ops::Range<usize> = 16..20;
const TOUCH: u8 = 0;
const COLLECT: u8 = 3;

/// A road with a switch and a pickup on it.
const ROAD: &str = "start.position = [0, 0.5, -1]
object = [
  { position = [0, -0.5, -20], shape.box = [4, 1, 40], on = [{ when = 'touch', action = 'hide', group = 'wall' }] },
  { position = [0, 1, -9], shape.box = [4, 2, 1], group = 'wall' },
  { position = [0, 0.5, -20], pickup = {} },
  { position = [0, 0, -35], goal = {} },
]";

/// A replay's body. Each pose is a change of the change from the last, in centimetres.
#[derive(Serialize, Deserialize)]
struct Stored {
    header: Header,
    stick: [Vec<i8>; 2],
    headings: Vec<i16>,
    checks: Vec<u16>,
    poses: [Vec<i32>; 6],
    /// Tick, object and kind.
    cues: Vec<(u32, u32, u8)>,
}

type Edit = fn(&mut Stored);

fn honest(stage: &Stage, physics: u32) -> Replay {
    let mut replay = Replay::of_inputs(stage, std::iter::repeat(Input::new(DVec2::Y, 0.0)), Marks::default());
    replay.header.physics = physics;
    replay
}

fn plain_body(replay: &Replay) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(&replay.to_bytes()[CHECKSUM.end..]).unwrap()
}

fn deflated(plain: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(plain, 1)
}

fn read_with_body(body: &[u8]) -> Result<Replay, ReadError> {
    let mut checksum = crc32fast::Hasher::new_with_initial(1);
    checksum.update(body);
    Replay::from_bytes(&[b"TILTWAY REPLAY\n\x01", &checksum.finalize().to_le_bytes()[..], body].concat())
}

fn forged(replay: &Replay, edit: impl FnOnce(&mut Stored)) -> Result<Replay, ReadError> {
    let mut stored: Stored = postcard::from_bytes(&plain_body(replay)).unwrap();
    edit(&mut stored);
    read_with_body(&deflated(&postcard::to_allocvec(&stored).unwrap()))
}

/// Moves one number of the pose at 1.5 s, and no other.
fn move_pose(stored: &mut Stored, column: usize, hundredths: i32) {
    for (change, factor) in stored.poses[column][30..].iter_mut().zip([1, -2, 1]) {
        *change += factor * hundredths;
    }
}

#[test]
fn a_false_ghost_is_found_under_either_physics() {
    let stage = stage(ROAD);
    let edits: [(Edit, u32); 7] = [
        (|stored| move_pose(stored, 0, 26), 1),
        (|stored| move_pose(stored, 3, 26), 1),
        (|stored| stored.cues.retain(|cue| cue.2 != TOUCH), 0),
        (|stored| stored.cues.retain(|cue| cue.2 != COLLECT), 1),
        (|stored| stored.cues.last_mut().unwrap().0 += 13, 1),
        (|stored| stored.cues.insert(0, (1, 1, TOUCH)), 0),
        (|stored| stored.cues.insert(0, (1, 999, 200)), 0),
    ];
    for physics in [1, PHYSICS_VERSION] {
        let replay = honest(&stage, physics);
        assert!(forged(&replay, |_| ()).unwrap().verify(&stage).is_ok());
        for (index, (edit, second)) in edits.into_iter().enumerate() {
            let verdict = forged(&replay, edit).unwrap().verify(&stage).err();
            assert_eq!(verdict, Some(Mismatch::Ghost { second }), "edit {index}, physics {physics}");
        }
    }
}

#[test]
fn only_a_ghost_of_older_physics_may_drift() {
    let stage = stage(ROAD);
    let edits: [Edit; 3] = [
        |stored| move_pose(stored, 0, 1),
        |stored| move_pose(stored, 0, 25),
        |stored| stored.cues.last_mut().unwrap().0 += 12,
    ];
    for edit in edits {
        let verifies = |physics| forged(&honest(&stage, physics), edit).unwrap().verify(&stage).is_ok();
        assert_eq!([1, PHYSICS_VERSION].map(verifies), [true, false]);
    }
}

#[test]
fn a_rule_for_scenery_changes_no_verdict() {
    let flag =
        "{ shape.sphere = 1, body = 'none', group = 'flag' },\n{ position = [0, -0.5, -12], shape.box = [4, 1, 1] },";
    let quiet = ROAD.replace("object = [", &format!("object = [{flag}"));
    let waving =
        quiet.replace("[4, 1, 1] }", "[4, 1, 1], on = [{ when = 'touch', action = 'hide', group = 'flag' }] }");
    let [quiet, waving] = [quiet, waving].map(|text| stage(&text));
    let [without_cue, with_cue] = [&quiet, &waving].map(|stage| honest(stage, PHYSICS_VERSION));
    assert_ne!(without_cue, with_cue);
    assert!(without_cue.verify(&waving).is_ok() && with_cue.verify(&quiet).is_ok());
}

#[test]
fn a_replay_that_names_an_id_verifies_only_on_a_stage_with_that_id() {
    let [nameless, one, other] = ["", "id = 'one'\n", "id = 'other'\n"].map(|id| stage(&format!("{id}{ROAD}")));
    for physics in [1, PHYSICS_VERSION] {
        assert!(honest(&nameless, physics).verify(&one).is_ok());
        let replay = honest(&one, physics);
        assert!(replay.verify(&one).is_ok() && Playback::new(&other, &replay).is_exact());
        for stage in [&nameless, &other] {
            assert_eq!(replay.verify(stage).err(), Some(Mismatch::AnotherId));
        }
    }
}

#[test]
fn junk_is_refused_wherever_it_trails() {
    let replay = honest(&stage(ROAD), PHYSICS_VERSION);
    let plain = plain_body(&replay);
    assert_eq!(read_with_body(&deflated(&plain)).unwrap(), replay);
    for read in [
        Replay::from_bytes(&[replay.to_bytes(), vec![0]].concat()),
        read_with_body(&[deflated(&plain), vec![0]].concat()),
        read_with_body(&deflated(&[plain, vec![0]].concat())),
        forged(&replay, |stored| stored.checks.push(0)),
        forged(&replay, |stored| stored.cues.push((stored.header.ticks + 1, 0, TOUCH))),
    ] {
        assert!(matches!(read, Err(ReadError::Damaged)), "{read:?}");
    }
    let report = Report::new("test", Some(replay)).to_bytes();
    assert!(Report::from_bytes(&report).is_ok() && Report::from_bytes(&[report, vec![0]].concat()).is_err());
}

#[test]
fn a_cue_that_is_repeated_in_one_tick_is_posed_once() {
    let stage = stage(ROAD);
    let flooded = forged(&honest(&stage, PHYSICS_VERSION + 1), |stored| stored.cues = vec![(1, 0, TOUCH); 100_000]);
    let mut playback = Playback::new(&stage, &flooded.unwrap());
    playback.seek(&stage, 1);
    // The touch, and the rule that it set off.
    assert_eq!(playback.state().events().len(), 2);
}
