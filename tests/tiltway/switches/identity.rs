//! Rules in fingerprints, digests, hashes and replays.

use std::collections::BTreeSet;

use tiltway::replay::{Marks, Playback, Replay};
use tiltway::sim::Input;
use tiltway::stage::Stage;

use super::{bouncing, rules, trolley};
use crate::common::*;

const PUZZLE: &str = "start.position = [0, 0.5, 0]
object = [
  { shape.box = [9, 0.1, 9], on = [{ when = 'touch', action = 'play', group = 'door', delay = 1 }] },
  { shape.sphere = 1, position = [9, 0, 0], spin = [0, 9, 0], group = 'door' },
  { group = 'timer', animation = { play = 'once', keys = [{ time = 2 }] }, on = [{ when = 'start', action = 'pause', group = 'door' }] },
  { group = 'lamp', hidden = true },
]";

#[test]
fn every_key_of_a_rule_changes_the_fingerprint_and_the_digest() {
    let rule = |keys: &str| PUZZLE.replace("delay = 1", &format!("delay = 1, {keys}"));
    let texts = [
        PUZZLE.into(),
        PUZZLE.replace("'touch'", "'release'"),
        PUZZLE.replace("'play'", "'toggle'"),
        PUZZLE.replace("'start'", "'end'"),
        PUZZLE.replace("'start'", "'end'").replace("time = 2", "time = 3"),
        PUZZLE.replace("'start'", "'rewound'"),
        rule("speed = 0.5"),
        rule("speed = -0.5"),
        rule("speed = 2"),
        rule("once = true"),
        rule("restart = true"),
        rule("if.shown = 'lamp'"),
        rule("if.shown = 'lamp'").replace("hidden = true", "hidden = false"),
        rule("if.hidden = 'lamp'"),
        rule("if.at_end = 'timer'"),
        rule("if.at_end = 'timer'").replace("time = 2", "time = 3"),
        rule("if.at_end = 'timer'")
            .replace("group = 'door' },\n  { group = 't", "group = ['door', 'timer'] },\n  { group = 't"),
    ];
    let mut fingerprints = BTreeSet::new();
    let mut digests = BTreeSet::new();
    for text in texts {
        let stage = stage(&text);
        assert!(fingerprints.insert(stage.fingerprint()) && digests.insert(stage.digest()), "{text}");
    }
    assert_eq!(stage(&rule("speed = 1, once = false, restart = false")).digest(), stage(PUZZLE).digest());
    assert_eq!(stage(&PUZZLE.replace("0], group = 'door'", "0], group = ['door']")).digest(), stage(PUZZLE).digest());
}

#[test]
fn a_spent_rule_is_in_the_hash_unless_it_is_for_scenery() {
    let hash = |once: bool, body: &str| {
        let member = format!("position = [9, 0, 0], shape.sphere = 1, body = '{body}', group = 'g'");
        after(&bouncing(&rules("touch", &[&format!("action = 'hide', once = {once}")]), &[&member]), 2.0).hash()
    };
    assert_ne!(hash(true, "hard"), hash(false, "hard"));
    assert_eq!(hash(true, "none"), hash(false, "none"));
}

/// A wall that starts a trolley as the ball first leaves it. The trolley's end turns it round.
fn chain() -> Stage {
    let it = format!(
        "id = 'it', shape.sphere = 1, group = 'g', {}, {}",
        trolley("once"),
        rules("end", &["action = 'reverse'"])
    );
    bouncing(&rules("release", &["action = 'play', once = true"]), &[&it])
}

#[test]
fn a_replay_with_a_spent_rule_verifies_and_its_track_alone_moves_the_stage() {
    let stage = chain();
    let replay = Replay::of_inputs(&stage, vec![Input::default(); ticks(7.0)], Marks::default());
    let simulated = place_of(&stage, &replay.verify(&stage).unwrap(), "it");
    assert_near(simulated.x, 2.03, 0.02);
    let mut damaged = replay.clone();
    damaged.header.hash ^= 1;
    let mut playback = Playback::new(&stage, &damaged);
    playback.seek(&stage, replay.header.ticks);
    assert!(!playback.is_exact());
    assert_eq!(place_of(&stage, playback.state(), "it"), simulated);
}
