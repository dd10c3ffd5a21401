//! What the physics and the stored hashes need of every machine.

use std::collections::BTreeSet;

use tiltway::math::Bounds;
use tiltway::soak::soak;

use super::legs::{FEET, SHIN, THIGH};
use super::*;

const HILL: &str = "id = 'rail', shape.track.path = [{ straight = 4, gap = true, slope = 30 }, \
                    { turn = 100, radius = 4, gap = true, bank = 20 }, { loop = -80, radius = 5, shift = 2, gap = true }]";
const DRUM: &str =
    "shape.cylinder = { radius = 2, height = 3, sides = 5 }, rotation = [0, 0, 90], position = [0, 2, 0]";

/// The keys of `body`, and whether it has legs.
fn machines() -> Vec<(String, bool)> {
    let block = "shape.box = [3, 1, 2], position = [0, 3, 0]";
    vec![
        (format!("{block}, pivot = [2, 1, 0], scale = [2, -1, 1], spin = [0, 40, 90]"), false),
        (format!("{block}, pivot = [2, 1, 0], rotation = [10, 20, 30], wave.amplitude = [1, 3, 2]"), false),
        (
            format!(
                "{block}, pivot = [0, 4, 0], rotation = [0, 20, 0], swing = {{ amplitude = [70, 0, 20], period = 2 }}"
            ),
            false,
        ),
        (format!("{block}, parent = 'rail', follow = {{ speed = 9, ease = 'in' }}"), false),
        (format!("{block}, parent = 'rail', follow = {{ speed = -9, turns = false }}"), false),
        (format!("{DRUM}, parent = 'rail', follow = {{ play = 'ping-pong', speed = 7 }}, roll.ease = 'smooth'"), false),
        (format!("{DRUM}, wave.amplitude = [0, 0, 7], roll = {{}}"), false),
        (format!("{block}, parent = 'rail', follow.speed = 5, swing.amplitude = [0, 0, 9]"), true),
        (format!("{block}, wave.amplitude = [5, 0, 5]"), true),
    ]
}

fn with_legs<'a>(objects: &[&'a str], has_legs: bool) -> Vec<&'a str> {
    objects.iter().copied().chain([FEET, THIGH, SHIN].into_iter().filter(|_| has_legs)).collect()
}

#[test]
fn a_machine_stays_within_the_stages_extent() {
    for rail in [STRAIGHT, RING, HILL] {
        for (keys, has_legs) in machines() {
            let stage = workshop(&with_legs(&[rail, &format!("id = 'body', {keys}")], has_legs));
            for object in stage.objects.iter().filter(|object| object.shape.is_some()) {
                let corners = &object.shape.as_ref().unwrap().mesh().unwrap().positions;
                for place in places(&stage, object.id.as_deref().unwrap(), 8.0) {
                    let bounds = Bounds::of(corners.iter().map(|&corner| place.transform_point3(corner)));
                    assert!(stage.extent().grown(1e-9).holds(bounds), "{keys} on {rail}: {:?}", object.id);
                }
            }
        }
    }
}

#[test]
fn random_play_among_machines_keeps_every_promise() {
    let bowl = "position = [-2, -0.1, -3], shape.lathe = { profile = [[0, 0], [7, 0], [7, 9]], round = 3 }";
    for (seed, (keys, has_legs)) in (0..).zip(machines()) {
        let rail = [HILL, RING, STRAIGHT][seed as usize % 3];
        let objects = [bowl, rail, &format!("id = 'body', {keys}")];
        let stage = throw([0.0, 0.5, -5.0], STILL, "", &with_legs(&objects, has_legs));
        if let Some((breach, _)) = soak(&stage, 4_000, seed).breach {
            panic!("{keys}: {}", breach.describe(&stage));
        }
    }
}

#[test]
fn every_key_of_a_machine_is_in_the_fingerprint_and_the_digest() {
    let body = "id = 'body', parent = 'rail', shape.box = [1, 1, 1], pivot = [0, 1, 0], level = false, at = 1, \
                wave = { amplitude = [0, 0.1, 0], period = 2, phase = 0.1 }, \
                swing = { amplitude = [0, 2, 0], period = 3, phase = 0.2 }, \
                follow = { speed = 2, to = 9, play = 'once', ease = 'in', wait = 1, offset = 1 }";
    let wheel = "parent = 'body', shape.sphere = 1, roll = { radius = 1, sides = 5, ease = 'out', down = [0, -1, 0] }";
    let text = throw_text(RESTING, STILL, "", &[HILL, body, wheel, FEET, THIGH, SHIN]);
    let changes = [
        ("", ""),
        ("bank = 20", "bank = 21"),
        ("pivot = [0, 1", "pivot = [0, 2"),
        ("level = false", "level = true"),
        (" at = 1", " at = 2"),
        ("[0, 0.1, 0]", "[0, 0.2, 0]"),
        ("period = 2", "period = 4"),
        ("phase = 0.1", "phase = 0.3"),
        ("[0, 2, 0]", "[0, 3, 0]"),
        ("period = 3", "period = 4"),
        ("phase = 0.2", "phase = 0.3"),
        ("speed = 2", "speed = 3"),
        ("to = 9", "to = 8"),
        ("'once'", "'loop'"),
        ("'in'", "'out'"),
        ("wait = 1", "wait = 2"),
        ("offset = 1", "offset = 2"),
        ("radius = 1,", "radius = 2,"),
        ("sides = 5", "sides = 6"),
        ("'out'", "'in'"),
        ("down = [0", "down = [1"),
        ("stride = 2", "stride = 1"),
        ("lift = 0.5", "lift = 0.4"),
        ("lift = 0.5", "lift = 0.5, stance = 0.5"),
        ("lift = 0.5", "lift = 0.5, phase = 0.1"),
        ("lift = 0.5", "lift = 0.5, knee = [0, 0, 1]"),
        ("hip = [0, 3", "hip = [0, 2"),
        ("move = [2", "move = [3"),
    ];
    let stages = changes.map(|(old, new)| load(&[("test.toml", text.replacen(old, new, 1).as_bytes())]).expect(new));
    assert_eq!(stages.iter().map(Stage::fingerprint).collect::<BTreeSet<_>>().len(), changes.len());
    assert_eq!(stages.iter().map(Stage::digest).collect::<BTreeSet<_>>().len(), changes.len());
}

#[test]
fn bones_that_are_scenery_do_not_affect_play() {
    let body = "id = 'body', wave.amplitude = [0, 0, 5]";
    let bare = workshop(&[body, FEET]);
    let dressed = workshop(&[body, FEET, &format!("{THIGH}, body = 'none'")]);
    assert_eq!(bare.fingerprint(), dressed.fingerprint());
    assert_eq!(bare.digest(), dressed.digest());
}
