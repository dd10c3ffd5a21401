//! Small files that ask for a great deal of work are served, or refused as past a counted limit.

use super::{assert_refused, refusal, text};
use crate::common::*;
use crate::stage_files::gltf;

/// Objects `c0`, `c1` and so on, each the child of the last, and each with these keys.
fn chain(length: usize, keys: &str) -> String {
    let link = |k: usize| format!("[[object]]\nid = 'c{k}'\nparent = 'c{}'\n{keys}\n", k - 1);
    format!("[[object]]\nid = 'c0'\n{keys}\n{}", (1..length).map(link).collect::<String>())
}

fn animation(keys: usize) -> String {
    let keys: String = (0..keys).map(|k| format!("{{ time = {k}, position = [9, {}, 0] }},", k % 2)).collect();
    format!("animation = {{ ease = 'spline', keys = [{keys}] }}")
}

#[test]
fn rules_times_members_are_counted_for_every_event_and_copy() {
    let switches = |count: u32| {
        let rule = "on = [{ when = 'touch', action = 'hide', group = 'g' }]";
        format!("object = [{{ repeat.count = {count}, {rule} }}, {{ repeat.count = 5000, group = 'g' }}]")
    };
    assert_eq!(stage(&text(&switches(2000))).objects.len(), 7000);
    assert_refused(&switches(2001), "10000000 rules times members");
    assert_refused("object = [{ repeat.count = 3163, touch.group = 'g' }]", "rules times members");
}

#[test]
fn rules_are_counted_even_if_they_are_wrong() {
    let rules = "{ when = 'touch', action = 'hide', group = 'nobody' },".repeat(1001);
    assert_refused(&format!("object = [{{ repeat.count = 1000, on = [{rules}] }}]"), "1000000 rules");
}

#[test]
fn keys_are_counted_for_every_copy_but_not_for_the_bodies_that_they_carry() {
    assert_refused(&format!("[[object]]\nrepeat.count = 1001\n{}", animation(5000)), "5000000 animation keys");
    let riders = "[[object]]\nparent = 'c0'\nshape.sphere = 1\nrepeat.count = 10000";
    assert_eq!(stage(&text(&(chain(1, &animation(5000)) + riders))).objects.len(), 10_001);
}

#[test]
fn names_are_counted_for_every_copy() {
    let long = "x".repeat(10_000);
    assert_refused(&format!("object = [{{ id = '{long}', repeat.count = 4000 }}]"), "bytes of names");
    let part = "part.p = [{ id = 'a', repeat.count = 4000 }]";
    assert_refused(&format!("object = [{{ id = '{long}', use = 'p' }}]\n{part}"), "bytes of names");
    let marks: String = (0..4000).map(|k| format!("{{ straight = 1, mark = '{k}' }},")).collect();
    assert_refused(&format!("object = [{{ id = '{long}', shape.track.path = [{marks}] }}]"), "bytes of names");
    assert_refused(&format!("object = [{{ repeat.count = 50, shape.track.path = [{marks}] }}]"), "200000 track marks");
}

#[test]
fn one_name_or_text_has_a_longest_length() {
    let name = "x".repeat(1001);
    assert_refused(&format!("object = [{{ group = '{name}' }}]"), "1000 bytes");
    assert_refused(&format!("part.{name} = []"), "1000 bytes");
    assert_refused(&format!("hint = '{}'", "x".repeat(50_001)), "50000 bytes");
}

#[test]
fn bodies_are_counted_for_each_parent_that_moves_or_hides_them() {
    let bodies = |count: u32| format!("[[object]]\nparent = 'c999'\nshape.sphere = 1\nrepeat.count = {count}");
    assert_refused(&(chain(1000, "spin = [0, 1, 0]") + &bodies(601)), "the motions that carry them");
    assert_refused(&(chain(1000, "hidden = true") + &bodies(20_001)), "the parents that can hide them");
    assert_eq!(stage(&text(&(chain(1000, "") + &bodies(20_001)))).objects.len(), 21_001);
}

#[test]
fn parts_are_held_to_their_depth_in_whatever_order_they_are_first_used() {
    let parts: String = (0..70).map(|k| format!("part.p{k} = [{{ use = 'p{}' }}]\n", k + 1)).collect();
    assert_refused(&format!("object = [{{ use = 'p35' }}, {{ use = 'p0' }}]\npart.p70 = []\n{parts}"), "64 deep");
}

#[test]
fn the_work_of_shapes_is_counted_before_they_are_built() {
    let profile = "[0, 1], [0, 2],".repeat(2000);
    assert_refused(
        &format!("[[object]]\nshape.lathe = {{ sides = 1024, profile = [[1, 0], {profile}] }}"),
        "triangles",
    );
    let coils = "{ turn = 36000, radius = 900 },".repeat(14);
    assert_refused(&format!("[[object]]\nshape.track = {{ rails = 1, path = [{coils}] }}"), "triangles");
    let pieces = "{straight=1},".repeat(100_001);
    assert_refused(&format!("[[object]]\nshape.track.path = [{pieces}]"), "100000 pieces of track");
    let zigzag: String = (0..9000).map(|k| format!("[{k}, {}],", 1 + k % 2)).collect();
    let prism = format!("[[object]]\nshape.prism = {{ height = 1, outline = [{zigzag} [0, -9]] }}\n");
    assert_refused(&prism.repeat(5), "pairs of points");
    let hairpins = "[-1, 0], [9, 0],".repeat(5000);
    let lathe = format!("[[object]]\nshape.lathe = {{ round = 1, profile = [{hairpins}] }}\n");
    assert_refused(&lathe.repeat(12), "points of prisms and lathes");
}

#[test]
fn toml_is_counted_before_it_is_parsed() {
    assert_refused(&format!("meta.a = [{}]", "{a=1},".repeat(900_000)), "13000000 tokens");
}

#[test]
fn a_mistake_that_every_copy_makes_is_reported_once() {
    let id = "a".repeat(60);
    let problems = try_stage(&text(&format!("object = [{{ id = '{id}', repeat.count = 20000, wormhole.to = 'b' }}]")));
    assert_eq!(problems.unwrap_err().0.len(), 1);
}

#[test]
fn the_files_that_a_stage_names_are_counted() {
    let names = |ending: &str| (0..10_001).map(|k| format!("{k}.{ending}")).collect::<Vec<_>>();
    let mesh = gltf("");
    for (key, names, bytes) in
        [("use", names("toml#p"), "format = 1\npart.p = []"), ("shape.mesh", names("gltf"), mesh.as_str())]
    {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        assert!(refusal(key, &names, bytes.as_bytes(), &[]).unwrap().contains("limit of 10000 files"));
    }
}
