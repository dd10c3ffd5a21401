//! What the loader says about a machine that cannot work.

use tiltway::source::Problems;

use super::*;

/// Its objects end on line 8.
const SETTING: &str = "start.position = [0, 9, 0]
object = [{ goal.model = 'pad' },
{ id = 'rail', shape.track.path = [{ straight = 10, mark = 'lip' }] },
{ id = 'cart', wave.amplitude = [0, 0, 3] },
{ id = 'foot', parent = 'cart', leg.stride = 2 },
{ id = 'bent', animation.keys = [{ time = 0, position = [0, 0, 0] }, { time = 1, position = [1, 0, 0] }, \
{ time = 2, position = [1, 0, 1] }] },";
const KEYS: &str = "keys = [{ time = 1, position = [1, 0, 0], rotation = [0, 9, 0] }]";

/// The keys begin on line 9.
fn try_object(keys: &str) -> Result<Stage, Problems> {
    try_stage(&format!("{SETTING}\n{{ {keys} }}]"))
}

#[track_caller]
fn assert_only(problems: &Problems, line: usize, words: &str) {
    let is_it = matches!(&problems.0[..], [problem] if problem.line == line && problem.to_string().contains(words));
    assert!(is_it, "expected only `{words}` on line {line}, but got:\n{problems}");
}

#[test]
fn each_mistake_is_named_once_on_its_line() {
    let mistakes = [
        ("follow = {}", "needs a parent that is a track"),
        ("follow = {}, roll.radius = 1", "needs a parent that is a track"),
        ("parent = 'rail', at = 11, follow = {}", "10.00 m long"),
        ("parent = 'rail', follow.to = 11", "10.00 m long"),
        ("parent = 'rail', follow = {}, repeat = { count = 3, along = 6 }", "10.00 m long"),
        ("parent = 'rail', at = 1, follow.to = 'lipp'", "did you mean `lip`?"),
        ("parent = 'rail', at = 'end', follow.play = 'once'", "no way to go"),
        ("parent = 'rail', follow = { speed = 1, seconds = 1 }", "both `speed` and `seconds`"),
        ("parent = 'rail', follow.speed = 0", "speed of zero"),
        ("parent = 'rail', follow = { speed = -1, to = 4 }", "cannot be negative"),
        ("parent = 'rail', follow.seconds = 0.001", "`follow` gives a surface speed of 10000 m/s"),
        ("wave = { amplitude = [400, 0, 0], period = 1 }", "`wave` gives a surface speed of 2513 m/s"),
        ("shape.sphere = 1, pivot = [0, 9000, 0], swing.amplitude = [90, 0, 0]", "`swing` gives a surface speed"),
        ("shape.sphere = 1, pivot = [0, 9000, 0], spin = [90, 0, 0]", "`spin` gives a surface speed"),
        ("parent = 'cart', shape.sphere = 9, roll.radius = 0.001", "`roll` gives a surface speed"),
        ("shape.sphere = 1, roll = {}", "needs this object or its parent to travel"),
        ("parent = 'bent', shape.sphere = 1, roll = {}", "not in a straight line"),
        ("parent = 'cart', roll = {}", "cannot tell the radius"),
        ("parent = 'cart', shape.cylinder = { radius = 1, height = 1 }, roll = {}", "rotation = [0, 0, 90]"),
        ("parent = 'cart', shape.box = [1, 2, 3], roll = {}", "wider one way"),
        ("wave.amplitude = [0, 1, 0], roll.radius = 1", "straight up or down"),
        ("parent = 'rail', follow.turns = false, roll.radius = 1", "does not turn with its track"),
        ("leg.stride = 1", "needs a parent that travels"),
        ("parent = 'foot', leg.stride = 1", "needs a parent that travels"),
        ("parent = 'cart', leg.stride = 1, roll.radius = 1", "`roll` and `leg` cannot both"),
        ("parent = 'cart', bone = 'shin', shape.sphere = 1", "a parent that is a foot"),
        ("parent = 'foot', bone = 'shin'", "a bone needs a shape"),
    ];
    for (keys, words) in mistakes {
        assert_only(&try_object(keys).expect_err(keys), 9, words);
    }
    assert_only(&try_object("parent = 'foot', bone = 'shin', shape.sphere = 1").unwrap_err(), 7, "needs a `hip`");
}

#[test]
fn a_key_that_does_not_do_what_it_says_is_a_warning() {
    let leg = |bone: f64| {
        let foot = "id = 'hoof', parent = 'cart', leg = { stride = 2, hip = [0, 3, 0] }";
        format!("{foot} }}, {{ parent = 'hoof', bone = 'shin', shape.box = [1, {bone}, 1]")
    };
    let warnings = [
        (format!("position = [2, 0, 0], animation.{KEYS}"), "`position` has no effect"),
        (format!("rotation = [2, 0, 0], animation.{KEYS}"), "animation.relative = true"),
        ("parent = 'cart', leg = { stride = 1, hip = [0, 1, 0] }".into(), "this foot has no bones"),
        ("swing.amplitude = [0, 0, 0]".into(), "its `amplitude` is zero"),
        ("pivot = [1, 0, 0]".into(), "`pivot` has no effect"),
        ("parent = 'cart', shape.sphere = 1, roll.ease = 'in'".into(), "`ease` has no effect"),
        (leg(1.5), "over 3.06 m together"),
    ];
    for (keys, words) in warnings {
        assert_only(&try_object(&keys).unwrap().warnings, 9, words);
    }
    let sound = [
        "parent = 'rail', follow = {}, level = true, repeat = { count = 2, phase = 0.5 }".into(),
        "parent = 'cart', leg.stride = 1, repeat = { count = 2, phase = 0.5 }".into(),
        format!("position = [1, 0, 0], scale = [2, 2, 2], pivot = [1, 0, 0], animation.{KEYS}"),
        format!("position = [2, 0, 0], animation = {{ relative = true, {KEYS} }}"),
        leg(1.6),
    ];
    for keys in sound {
        assert_eq!(try_object(&keys).unwrap().warnings.to_string(), "");
    }
}
