//! What tells one stage from another: the fingerprint, and the digest.

use std::collections::BTreeSet;

use tiltway::stage::Stage;

use crate::common::*;

const MIXED: &str = "start.position = [0, 0.5, -1]
object = [
  { id = 'road', shape.track = { rails = 2, path = [{ straight = 30 }] }, conveyor.velocity = [0, 0, -1] },
  { shape.box = [1, 1, 2], position = [5, 0, 0], seesaw = {}, on = [{ when = 'touch', action = 'play', group = 'g' }] },
  { shape.sphere = 1, group = 'g', animation.keys = [{ time = 0, position = [9, 0, 0] }, { time = 2, position = [9, 1, 0] }] },
  { shape.box = [1, 2, 3], position = [-9, 0, 0], spin = [30, 0, 0] },
  { id = 'in', position = [0, 0, -5], wormhole.to = 'out' },
  { id = 'out', position = [0, 0, -9], wormhole.to = 'in' },
  { position = [0, 0, -25], goal = {} },
]";

fn edited(old: &str, new: &str) -> Stage {
    assert!(MIXED.contains(old), "{old}");
    stage(&MIXED.replace(old, new))
}

/// A stage with a sphere that moves for 2 s, in a lap of this length.
fn lift(keys: &str, play: &str, lap: u32) -> Stage {
    let moves = "{ time = 0, position = [9, 0, 0] }, { time = 2, position = [9, 1, 0] }";
    let lift =
        format!("shape.sphere = 1, {keys} animation = {{ play = '{play}', keys = [{moves}, {{ time = {lap} }}] }}");
    throw(RESTING, STILL, "", &[SLAB, &lift])
}

#[test]
fn whatever_affects_play_changes_the_digest() {
    let edits = [
        ("0.5, -1]", "0.5, -1.001]"),
        ("start.", "start.yaw = 1\nstart."),
        ("start.", "time_limit = 'none'\nstart."),
        ("start.", "physics.max_tilt = 51\nstart."),
        ("rails = 2", "rails = 1.9"),
        ("[0, 0, -1] }", "[0, 0, -2] }"),
        ("conveyor.", "conveyor.follow = false, conveyor."),
        ("seesaw = {}", "seesaw.axis = [0, 0, 1]"),
        ("seesaw = {}", "seesaw.limit = 16"),
        ("'play'", "'reverse'"),
        ("'play'", "'play', delay = 1"),
        ("sphere = 1,", "sphere = 1, hidden = true,"),
        ("sphere = 1,", "sphere = 1, body = 'trigger',"),
        ("animation.", "animation.ease = 'smooth', animation."),
        ("animation.", "animation.play = 'once', animation."),
        ("animation.", "animation.offset = 1, animation."),
        ("[9, 1, 0] }", "[9, 1, 0] }, { time = 3 }"),
        ("spin = [30", "spin = [31"),
        // It stands as before, and spins the other way.
        ("spin =", "rotation = [0, 180, 0], scale = [-1, 1, -1], spin ="),
        ("to = 'out'", "to = 'in'"),
        ("goal = {}", "goal.warp = 2"),
        ("goal = {}", "goal.model = 'pad'"),
    ];
    let mut digests = BTreeSet::from([stage(MIXED).digest()]);
    for (old, new) in edits {
        assert!(digests.insert(edited(old, new).digest()), "{new}");
    }
}

#[test]
fn the_digest_is_the_same_however_a_stage_is_written() {
    let edits =
        [("'g'", "'lift'"), ("'in'", "'door'"), ("seesaw = {}", "seesaw.limit = 15.0"), ("[5, 0, 0]", "[5, -0.0, 0]")];
    for (old, new) in edits {
        assert_eq!(edited(old, new).digest(), stage(MIXED).digest(), "{new}");
    }
    let repeated = throw(RESTING, STILL, "", &["shape.box = [1, 1, 1], repeat = { count = 2, move = [3, 0, 0] }"]);
    let listed = throw(RESTING, STILL, "", &["shape.box = [1, 1, 1]", "shape.box = [1, 1, 1], position = [3, 0, 0]"]);
    assert_eq!(repeated.digest(), listed.digest());
}

#[test]
fn a_pause_at_the_end_of_a_lap_changes_the_fingerprint_where_it_affects_play() {
    for (keys, play, count) in [("", "loop", 3), ("", "ping-pong", 3), ("group = 'g',", "once", 3), ("", "once", 1)] {
        let fingerprints = BTreeSet::from([2, 3, 4].map(|lap| lift(keys, play, lap).fingerprint()));
        assert_eq!(fingerprints.len(), count, "{keys} {play}");
    }
}
