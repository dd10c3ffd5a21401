//! A stage that is past a limit is refused before it is built, with a message that says which.

use crate::common::*;

fn text(rest: &str) -> String {
    format!("start.position = [0, 0.5, 0]\n{rest}")
}

#[track_caller]
fn assert_refused(rest: &str, limit: &str) {
    let message = try_stage(&text(rest)).map(drop).expect_err(limit).to_string();
    assert!(message.contains("limit") && message.contains(limit), "expected `{limit}`, but got:\n{message}");
}

#[test]
fn numbers_are_held_to_their_limits() {
    assert_refused("time_limit = 3601", "3600");
    assert_refused("start.velocity = [0, 1500, 1500]", "2000");
    assert_refused("object = [{ position = [0, 0, 100001] }]", "100000");
    assert_refused("object = [{ shape.box = [200, 1, 1], spin = [0, 1200, 0] }]", "2000 m/s");
    let dash = "keys = [{ time = 0, position = [0, 0, 0] }, { time = 0.01, position = [21, 0, 0] }]";
    assert_refused(&format!("object = [{{ shape.sphere = 1, animation = {{ {dash} }} }}]"), "2000 m/s");
    stage(&text(&format!(
        "time_limit = 3600\nobject = [{{ shape.sphere = 1, animation = {{ ease = 'step', {dash} }} }}]"
    )));
}

#[test]
fn a_file_is_held_to_sixteen_megabytes() {
    assert_refused(&format!("#{}", " ".repeat(16 << 20)), "16 MB");
}

#[test]
fn parents_go_a_thousand_deep() {
    let chain = |depth: usize| {
        let links = (0..depth).map(|k| format!("[[object]]\nid = '{}'\nparent = '{k}'\n", k + 1));
        format!("[[object]]\nid = '0'\n{}", links.collect::<String>())
    };
    assert_eq!(stage(&text(&chain(1000))).objects.len(), 1001);
    assert_refused(&chain(1001), "1000 deep");
}

#[test]
fn objects_are_counted_after_repeat_and_use() {
    assert_refused(
        "object = [{ id = 'a', repeat.count = 400 }, { parent = 'a', repeat.count = 250 }]",
        "100400 objects",
    );
    let doubling = (0..60).map(|k| format!("part.p{k} = [{{ use = 'p{0}' }}, {{ use = 'p{0}' }}]\n", k + 1));
    assert_refused(
        &format!("object = [{{ use = 'p0' }}]\npart.p60 = [{{}}]\n{}", doubling.collect::<String>()),
        "objects",
    );
}

#[test]
fn triangles_are_counted_for_every_copy_and_along_a_track() {
    let drum = "shape.cylinder = { radius = 1, height = 1, sides = 1000 }";
    assert_refused(&format!("object = [{{ {drum}, repeat.count = 1251 }}]"), "5000000 triangles");
    let coils = "{ turn = 36000, radius = 9 }, ".repeat(50);
    assert_refused(&format!("object = [{{ shape.track = {{ curl = 360, path = [{coils}] }} }}]"), "5000000 triangles");
}

#[test]
fn the_ball_is_held_to_the_speed_limit() {
    let state = after(&throw([0.0, 90_000.0, 0.0], STILL, "gravity = 10000", &[SLAB]), 1.0);
    assert_near(state.velocity().length(), 2000.0, 1e-6);
}
