//! Objects that are placed by each other, and tracks that find their own way.

use tiltway::math::{DVec3, Random};
use tiltway::stage::Stage;

use crate::common::{after, frame_of, origin_of, stage, try_stage};
use crate::mistakes::assert_says;

const SLAB: &str = "id = 'slab', position = [10, 2, 0], shape.box = [4, 1, 6]";
const ROAD: &str = "id = 'road', shape.track.path = [{ straight = 10, mark = 'lip' }, \
                    { straight = 5, mark = 'far-end' }, { turn = 90, radius = 5 }]";

/// Each object is on a line of its own, from line 5.
fn text(objects: &[&str]) -> String {
    format!("start.position = [0, 50, 0]\nobject = [\n{{ {} }}]\nnumbers.back = 3", objects.join(" },\n{ "))
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-9), "{found} is not {expected:?}");
}

fn heading_of(stage: &Stage, id: &str) -> DVec3 {
    -frame_of(stage, id).turn.z_axis
}

#[test]
fn a_place_on_a_track_can_be_arithmetic() {
    for (at, z) in [("lip - 3", -7.0), ("lip-back", -7.0), ("lip / 2", -5.0), ("far-end - 1", -14.0), ("back", -3.0)] {
        let stage = stage(&text(&[ROAD, &format!("id = 'a', parent = 'road', at = '{at}'")]));
        assert_near(origin_of(&stage, "a"), [0.0, 0.0, z]);
    }
    let stage = stage(&text(&[ROAD, "id = 'a', parent = 'road', at = 'lip - copy ^ 2', repeat.count = 3"]));
    assert_near(origin_of(&stage, "a.2"), [0.0, 0.0, -6.0]);
}

#[test]
fn a_box_touches_each_face_with_the_tops_flush() {
    let faces = [
        ("front", [10.0, 1.5, -7.0]),
        ("back", [10.0, 1.5, 7.0]),
        ("left", [7.0, 1.5, 0.0]),
        ("right", [13.0, 1.5, 0.0]),
        ("top", [10.0, 3.5, 0.0]),
        ("bottom", [10.0, 0.5, 0.0]),
    ];
    for (face, expected) in faces {
        for placing in [
            format!("against = {{ object = 'slab', face = '{face}' }}"),
            format!("parent = 'slab', against.face = '{face}'"),
        ] {
            let stage = stage(&text(&[&format!("id = 'a', shape.box = [2, 2, 8], {placing}"), SLAB]));
            assert_near(origin_of(&stage, "a"), expected);
        }
    }
}

#[test]
fn a_gap_an_offset_and_both_objects_turns_and_scales_count() {
    let slab = format!("{SLAB}, rotation = [0, 90, 0], scale = [-1, 1, 2]");
    let own = "id = 'a', shape.box = [8, 1, 2], rotation = [0, 90, 0], position = [0, 1, 0], against = { object = 'slab', gap = 1 }";
    let stage = stage(&text(&[&slab, own]));
    assert_near(origin_of(&stage, "a"), [10.0 - 6.0 - 1.0 - 4.0, 3.0, 0.0]);
    assert!(frame_of(&stage, "a").turn.determinant() > 0.0);
}

#[test]
fn a_track_leaves_a_face_and_a_floor_meets_its_end() {
    let road = format!("{ROAD}, against = {{ object = 'slab', face = 'right' }}");
    let landing = "id = 'landing', shape.box = [4, 1, 4], against = { object = 'road', face = 'end' }";
    let spur = "id = 'spur', against = { object = 'road', face = 'left', at = 'lip' }";
    let stage = stage(&text(&[landing, &road, SLAB, spur]));
    assert_near(origin_of(&stage, "road"), [12.0, 2.5, 0.0]);
    assert_near(heading_of(&stage, "road"), [1.0, 0.0, 0.0]);
    assert_near(origin_of(&stage, "landing"), [32.0, 2.0, -7.0]);
    assert_near(origin_of(&stage, "spur"), [22.0, 2.5, -2.0]);
    assert_near(heading_of(&stage, "spur"), [0.0, 0.0, -1.0]);
}

#[test]
fn a_part_is_the_box_round_its_hard_shapes_and_its_floor_is_the_widest() {
    let part = "part.raft = [{ shape.box = [1, 6, 1] }, { position = [0, 0, -1], shape.box = [4, 1, 4] }, \
                { shape.box = [50, 50, 50], body = 'none' }]";
    let objects =
        [SLAB, "id = 'raft', use = 'raft', against.object = 'slab'", "id = 'next', parent = 'raft', against = {}"];
    let stage = stage(&format!("{}\n{part}", text(&objects)));
    assert_near(origin_of(&stage, "raft"), [10.0, 2.0, -4.0]);
    assert_near(origin_of(&stage, "next"), [10.0, 2.5, -7.0]);
}

#[test]
fn a_part_can_hang_a_chain_on_the_object_that_uses_it() {
    let part = "part.pier = [{ shape.box = [2, 1, 2] }, { id = 'a', against.face = 'left', shape.box = [2, 1, 2] }, \
                { id = 'b', against = { object = 'a', face = 'left' }, shape.box = [2, 1, 2] }]";
    let stage = stage(&format!("{}\n{part}", text(&["id = 'pier', use = 'pier'"])));
    assert_near(origin_of(&stage, "pier/b"), [-4.0, 0.0, 0.0]);
}

#[test]
fn the_ball_starts_on_an_objects_floor_and_faces_its_way() {
    let stage = stage(&format!(
        "start = {{ on = 'slab', position = [0, 0.5, 2] }}\nobject = [{{ {SLAB}, rotation = [0, 90, 0] }}]"
    ));
    assert_near(stage.start.position, [12.0, 3.0, 0.0]);
    assert_eq!(stage.start.yaw, 90.0);
}

#[test]
fn a_way_arrives_at_its_point_and_heading_with_no_kink() {
    let mut random = Random::new(3);
    for round in 0..200 {
        let mut between = |low: f64, high: f64| random.between(low, high).round();
        let point = [between(-30.0, 30.0), between(-3.0, 3.0), between(-30.0, 30.0) + 0.5];
        let heading = between(-4.0, 4.0) * 45.0;
        let arriving = if round % 2 == 0 { format!(", heading = {heading}") } else { String::new() };
        let path = format!("[{{ turn = 30, radius = 4, slope = -5 }}, {{ to = {point:?}{arriving} }}]");
        let road = format!("id = 'road', shape.track.path = {path}");
        let beads = "id = 'bead', parent = 'road', at = 'end * copy / 400', repeat.count = 401";
        let stage = stage(&text(&[&road, beads]));
        assert_near(origin_of(&stage, "bead.400"), point);
        if round % 2 == 0 {
            let (sin, cos) = libm::sincos(heading.to_radians());
            assert_near(heading_of(&stage, "bead.400"), [-sin, 0.0, -cos]);
        }
        let frames: Vec<_> = (0..=400).map(|bead| frame_of(&stage, &format!("bead.{bead}"))).collect();
        for pair in frames.windows(2) {
            let step = (pair[1].origin() - pair[0].origin()).normalize();
            assert!(step.dot(-pair[0].turn.z_axis) > 0.99, "{path}");
        }
    }
}

#[test]
fn a_way_straight_ahead_is_a_straight() {
    let stage = stage(&text(&["shape.track.path = [{ turn = 360, radius = 7 }, { to = [0, 0, -20], heading = 0 }]"]));
    let ends = stage.objects[0].piece_ends();
    assert!((ends[2].distance - ends[1].distance - 20.0).abs() < 1e-9);
}

#[test]
fn the_ball_rolls_down_a_way_on_to_the_object_that_it_leads_to() {
    let first = "id = 'first', shape.box = [4, 1, 4]";
    let road = "id = 'road', against.object = 'first', shape.track.path = [{ to = 'last' }]";
    let last = "id = 'last', position = [0, -3, -40], rotation = [-5, 0, 0], shape.box = [4, 1, 40]";
    let end = "id = 'end', parent = 'road', at = 'end'";
    let edge = "id = 'edge', against = { object = 'last', face = 'back' }";
    let objects = text(&[road, first, last, end, edge]);
    let stage = stage(&objects.replace("position = [0, 50, 0]", "position = [0, 1, 0]\nstart.velocity = [0, 0, -8]"));
    assert_near(origin_of(&stage, "end"), origin_of(&stage, "edge").into());
    assert_near(heading_of(&stage, "end"), heading_of(&stage, "last").into());
    let in_last = frame_of(&stage, "last").place.inverse().transform_point3(after(&stage, 5.0).position());
    assert!(in_last.z < 19.0 && (in_last.y - 1.0).abs() < 1e-3, "{in_last}");
}

#[test]
fn a_chain_longer_than_the_stack_is_deep_is_joined() {
    let link = |index| format!("id = 'a{index}', shape.box = [1, 1, 1], against.object = 'a{}'", index + 1);
    let mut objects: Vec<_> = (0..20_000).map(link).collect();
    objects.push("id = 'a20000', shape.box = [1, 1, 1]".into());
    let stage = stage(&text(&objects.iter().map(String::as_str).collect::<Vec<_>>()));
    assert_near(origin_of(&stage, "a0"), [0.0, 0.0, -20_000.0]);
}

#[test]
fn each_mistake_of_joining_is_named_on_its_line() {
    let mistakes: [(&[&str], usize, &str); 14] = [
        (&["id = 'a', against.object = 'b'", "id = 'b', against.object = 'a'"], 5, "`a` → `b` → `a`"),
        (&["id = 'a', against.object = 'a'"], 5, "`a` → `a`"),
        (&["id = 'a', shape.track.path = [{ to = 'b' }]", "id = 'b', parent = 'a', at = 'end'"], 5, "each other"),
        (&[SLAB, "against.object = 'slob'"], 6, "did you mean `slab`?"),
        (&["against.face = 'top'"], 5, "nothing to place this against"),
        (&[SLAB, "against = { object = 'slab', at = 2 }"], 6, "needs a track"),
        (&[ROAD, "parent = 'road', at = 'lpi - 3'"], 6, "did you mean `lip`?"),
        (&[ROAD, "parent = 'road', at = 'far-ned'"], 6, "did you mean `far-end`?"),
        (&[ROAD, "parent = 'road', at = 'lip – 3'"], 6, "a long dash"),
        (&[ROAD, "parent = 'road', at = 'lip / 0'"], 6, "division by zero"),
        (&["shape.track.path = [{ to = [0, 9, 0] }]"], 5, "straight above or below"),
        (&["shape.track.path = [{ to = [0, 90, -5] }]"], 5, "steeper"),
        (&["shape.track.path = [{ straight = 1, heading = 5 }]"], 5, "goes only with"),
        (&[SLAB, "shape.track.path = [{ to = 'slab' }], repeat = { count = 2, move = [1, 0, 0] }"], 6, "of their own"),
    ];
    for (objects, line, words) in mistakes {
        assert_says(&try_stage(&text(objects)).expect_err(words), line, words);
    }
}
