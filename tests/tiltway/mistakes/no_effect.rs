//! A key that changes nothing is warned of.

use crate::common::*;

const BOX: &str = "shape.box = [1, 1, 1]";
const SPIN: &str = "spin = [0, 9, 0]";

/// The warnings of a stage that has a goal and these objects. `BOX` and `SPIN` stand for their keys.
fn warnings(objects: &[&str]) -> Vec<String> {
    let objects: Vec<_> = objects.iter().map(|keys| keys.replace("BOX", BOX).replace("SPIN", SPIN)).collect();
    let objects: Vec<_> = objects.iter().map(String::as_str).chain(["goal.model = 'pad'"]).collect();
    throw([0.0, 50.0, 0.0], STILL, "", &objects).warnings.0.into_iter().map(|warning| warning.message).collect()
}

/// The objects have one warning, about this key. With one text in place of another, they have none.
#[track_caller]
fn assert_idle(key: &str, objects: &[&str], [old, new]: [&str; 2]) {
    let found = warnings(objects);
    assert!(found.len() == 1 && found[0].starts_with(&format!("`{key}` has no effect")), "{objects:?}: {found:?}");
    let mended: Vec<_> = objects.iter().map(|keys| keys.replace(old, new)).collect();
    assert_eq!(warnings(&mended.iter().map(String::as_str).collect::<Vec<_>>()), [""; 0], "{mended:?}");
}

fn rule(keys: &str) -> String {
    format!("BOX, on = [{{ when = 'touch', group = 'g', {keys} }}]")
}

#[test]
fn keys_that_place_and_move() {
    let road = "id = 'road', shape.track.path = [{ straight = 9 }]";
    assert_idle("level", &[road, "parent = 'road', level = true"], ["level", "at = 2, level"]);
    assert_idle("body", &["body = 'trigger'"], ["body", "BOX, body"]);
    assert_idle("scale", &["pickup = {}, scale = [2, 2, 2]"], ["scale", "BOX, scale"]);
    assert_idle("phase", &["id = 'a', repeat = { count = 2, phase = 0.5 }", "parent = 'a', BOX"], ["BOX", "SPIN"]);
    assert_idle("spin", &["BOX, SPIN, prop = {}"], ["prop = {}", "body = 'none'"]);
    let keys = "animation.keys = [{ time = 0, scale = [1, 1, 1] }, { time = 1, scale = [2, 2, 2], ease = 'smooth' }]";
    assert_idle("ease", &[keys], ["time = 0", "time = 2"]);
}

#[test]
fn keys_of_mechanics() {
    assert_idle("surface", &["BOX, surface = {}"], ["{}", "{ drag = 1 }"]);
    assert_idle("drag", &["BOX, surface.drag = 1, sticky.drag = 2"], ["sticky.drag = 2", "sticky = {}"]);
    assert_idle("restitution", &["BOX, surface.restitution = 1, sticky = {}"], [", sticky = {}", ""]);
    assert_idle("conveyor", &["BOX, conveyor.velocity = [1, 0, 0], surface.drag = 0"], ["drag = 0", "drag = 3"]);
    assert_idle("follow", &["BOX, conveyor = { velocity = [1, 0, 0], follow = false }"], ["false", "true"]);
    assert_idle("reach", &["BOX, gravity_floor = { trace = false, reach = 9 }"], ["false", "true"]);
    assert_idle("seesaw", &["id = 'a', seesaw = {}", "parent = 'a', BOX, body = 'none'"], ["none", "hard"]);
}

#[test]
fn keys_of_looks() {
    assert_idle("colour", &["pickup = {}, look.colour = '#ff0000'"], ["pickup", "goal"]);
    assert_idle("glow", &["BOX, body = 'trigger', look.glow = 1"], ["trigger", "none"]);
    assert_idle("glow", &["BOX, look = { glow = 1, invisible = true }"], ["true", "false"]);
    assert_idle(
        "rail",
        &["shape.track = { path = [{ straight = 9 }] }, look.rail = '#ff0000'"],
        ["path", "rails = 1, path"],
    );
    assert_idle("side", &["shape.sphere = 1, look.side = '#ff0000'"], ["shape.sphere = 1", "BOX"]);
    assert_idle("trim", &["BOX, look = { trim = '#ff0000', trimmed = false }"], ["false", "true"]);
    assert_idle("accent", &["BOX, look = { accent = '#ff0000', pattern = 'plain' }"], ["plain", "dots"]);
    assert_idle("pattern", &["BOX, sticky = {}, look.pattern = 'dots'"], ["sticky = {}", "quicksand = {}"]);
    assert_idle("gloss", &["id = 'a', look.gloss = 1", "parent = 'a', BOX, look.gloss = 0"], ["gloss = 0", "glow = 0"]);
}

#[test]
fn groups_and_rules() {
    assert_idle("g", &["SPIN, group = 'g'", "BOX"], ["BOX", &rule("action = 'play'")]);
    assert_idle("h", &["SPIN, group = ['g', 'h']", &rule("action = 'play'")], [", 'h'", ""]);
    assert_idle("spin", &["SPIN, group = 'g'", &rule("action = 'hide'")], ["hide", "toggle"]);
    assert_idle("play", &["group = 'g'", &rule("action = 'play'")], ["play", "toggle"]);
    assert_idle("show", &["group = 'g', hidden = false", &rule("action = 'show'")], ["false", "true"]);
    assert_idle("touch", &["SPIN, touch.group = 'g'"], ["SPIN", "SPIN, BOX"]);
    assert_idle("touch", &["BOX, touch.group = 'g'"], ["BOX", "SPIN, BOX"]);
    assert_idle("speed", &["group = 'g'", &rule("action = 'hide', speed = 2")], ["2", "1"]);
    assert_idle("restart", &["group = 'g'", &rule("action = 'hide', restart = true")], ["true", "true, delay = 1"]);
    assert_idle("if", &["group = 'g'", &rule("action = 'hide', if = {}")], ["{}", "{ shown = 'g' }"]);
    assert_idle("g", &["SPIN, group = 'g'", &rule("action = 'play', if.at_end = 'g'")], ["at_end", "at_start"]);
    let coin = "pickup = {}, group = 'g', on = [{ when = 'collect', action = 'hide', group = 'g', once = true }]";
    assert_idle("once", &[coin], ["true", "false"]);
}

#[test]
fn a_key_in_a_part_is_passed_if_one_use_gives_it_an_effect() {
    let found = |uses: &str| {
        let part = "part.post = [{ shape.box = [1, 1, 1], look.glow = 1 }]";
        stage(&format!("start.position = [0, 9, 0]\n{part}\nobject = [{{ goal = {{}} }}, {uses}]")).warnings.0.len()
    };
    assert_eq!(found("{ use = 'post', look.invisible = true }"), 1);
    assert_eq!(found("{ use = 'post', look.invisible = true }, { use = 'post' }"), 0);
}

#[test]
fn an_event_of_a_clock_needs_one() {
    for (keys, when, count) in
        [("SPIN", "end", 1), ("animation.keys = [{ time = 1 }]", "end", 0), ("SPIN", "rewound", 1)]
    {
        let it = format!("{keys}, on = [{{ when = '{when}', action = 'hide', group = 'g' }}]");
        assert_eq!(warnings(&[&it, "group = 'g'"]), vec!["this never happens to this object"; count], "{it}");
    }
}

#[test]
fn a_toggle_shows_only_what_does_not_move() {
    assert_eq!(warnings(&["group = 'g', hidden = true", &rule("action = 'toggle'")]), [""; 0]);
    let found = warnings(&["id = 'a', SPIN, group = 'g', hidden = true", &rule("action = 'toggle'")]);
    assert_eq!(found, ["`a` is hidden, and nothing ever shows it"]);
}
