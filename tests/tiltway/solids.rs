//! The ball is never left inside a solid, and a push-out misses nothing.

use tiltway::math::DVec3;
use tiltway::sim::{EventKind, Outcome, State};
use tiltway::stage::Stage;

use crate::common::*;
use crate::mesh_file::MeshFile;

const WEIGHTLESS: &str = "gravity = 0";
const MESH: &str = "shape.mesh = \"mesh.gltf\"";
/// The keys of an object that appears after half a second.
const APPEARS: &str =
    "hidden = true, group = \"g\", on = [{ when = \"start\", action = \"show\", group = \"g\", delay = 0.5 }]";

/// The ball passes a checkpoint at the origin from the side, and then a volume sends it back there.
fn checkpoint_course(floor: &str, solids: &[&str]) -> Vec<String> {
    let course = [floor, "checkpoint.radius = 9", "position = [-8, 0, -3], shape.box = [1, 9, 1], fall_out = {}"];
    course.iter().chain(solids).map(ToString::to_string).collect()
}

fn returned_to(stage: &Stage) -> DVec3 {
    with(&coast(stage, 1.0), EventKind::Return)[0].position()
}

fn return_among(floor: &str, solids: &[&str]) -> DVec3 {
    let objects = checkpoint_course(floor, solids);
    let objects: Vec<_> = objects.iter().map(String::as_str).collect();
    returned_to(&throw([-8.0, 0.5, 0.0], [0.0, 0.0, -9.0], "", &objects))
}

#[test]
fn a_checkpoint_returns_the_ball_beside_whatever_covers_it() {
    let cases = [
        ("position = [0.2, 1.5, 0], shape.box = [3, 3, 4]", [-1.8, 0.5, 0.0]),
        ("position = [0.2, 1.5, 0], shape.box = [3, 3, 4], scale = [-1, 1, 1]", [-1.8, 0.5, 0.0]),
        ("position = [1, 0.5, 0], shape.sphere = 4", [-3.5, 0.5, 0.0]),
        // It only overlaps the ball.
        ("position = [1.2, 1.5, 0], shape.box = [2, 3, 4]", [-0.3, 0.5, 0.0]),
    ];
    for (solid, expected) in cases {
        assert_at(return_among(SLAB, &[solid]), expected, 1e-6);
    }
}

#[test]
fn a_checkpoint_in_two_solids_or_under_a_low_roof_returns_the_ball_clear() {
    let planks = ["position = [0, 2, 0], shape.box = [9, 4, 2]", "position = [0, 2, 0], shape.box = [2, 4, 9]"];
    let place = return_among(SLAB, &planks);
    assert!(place.x.abs().min(place.z.abs()) > 1.49 || place.y > 4.49, "{place}");
    let place = return_among(SLAB, &["position = [0, 0.8, 0], shape.box = [2, 0.2, 2]"]);
    let roof = place.clamp(DVec3::new(-1.0, 0.7, -1.0), DVec3::new(1.0, 0.9, 1.0));
    assert!(place.distance(roof) > 0.49 && (place.y - 0.5).abs() < 0.01, "{place}");
}

#[test]
fn a_buried_checkpoint_returns_the_ball_where_it_has_a_floor() {
    let bank = "position = [-8, -0.5, 0], shape.box = [2, 1, 9]";
    // The nearest side of the block is its bottom, with nothing under it.
    assert_at(return_among(bank, &["position = [0, 2, 0], shape.box = [3, 4, 3]"]), [0.0, 4.5, 0.0], 1e-6);
}

#[test]
fn a_crate_is_solid_in_a_model_that_also_has_an_open_sheet() {
    let mut level = MeshFile::default();
    level.cube([0.3, 2.0, 0.0], 2.0);
    level.quad([[-20.0, 20.0], [20.0, 20.0], [20.0, -20.0], [-20.0, -20.0]].map(|[x, z]| DVec3::new(x, 0.0, z)));
    let objects = checkpoint_course(MESH, &[]);
    let objects: Vec<_> = objects.iter().map(String::as_str).collect();
    assert_at(returned_to(&level.throw([-8.0, 0.5, 0.0], [0.0, 0.0, -9.0], "", &objects)), [-2.2, 0.5, 0.0], 1e-6);
}

#[test]
fn a_checkpoint_counts_in_the_tick_of_a_fall() {
    let pit = "position = [0, 0, -8.001], shape.box = [8, 4, 1], fall_out = {}";
    let shown = format!("{SLAB}, {}", APPEARS.replace("0.5", "0"));
    let stage =
        throw(RESTING, [0.0, 0.0, -9.7], "rolling_drag = 0", &[&shown, "position = [0, 0, -10], checkpoint = {}", pit]);
    assert_at(after(&stage, 3.0).position(), [0.0, 0.5, -10.0], 1e-3);
}

#[test]
fn a_wormhole_puts_the_ball_on_the_open_side_of_a_wall() {
    let ends = [
        "id = \"in\", position = [0, 0, -2], wormhole.to = \"out\"",
        "id = \"out\", position = [50, 0, 0], rotation = [0, 180, 0], wormhole.to = \"in\"",
    ];
    // The ball would come out inside the thick wall, and beyond the thin one.
    for thickness in [3.0, 0.05] {
        let wall = format!("position = [{}, 0, 0], shape.box = [{thickness}, 9, 99]", 51.0 + thickness / 2.0);
        let stage = throw([1.4, 1.25, 0.0], [0.0, 0.0, -10.0], WEIGHTLESS, &[ends[0], ends[1], &wall]);
        assert_near(with(&coast(&stage, 1.0), EventKind::Warp)[0].position().x, 50.5, 1e-6);
    }
    let block = "position = [50.5, 1, 0], shape.box = [4, 9, 9]";
    let stage = throw([0.0, 1.0, 0.0], [0.0, 0.0, -10.0], WEIGHTLESS, &[ends[0], ends[1], block]);
    assert_near(with(&coast(&stage, 1.0), EventKind::Warp)[0].position().x, 48.0, 1e-6);
}

#[test]
fn a_ball_that_starts_in_a_solid_is_moved_out_unless_a_goal_is_in_there_too() {
    let block = "position = [0.2, 2, 0], shape.box = [4, 4, 5]";
    assert_at(State::new(&throw(RESTING, STILL, "", &[SLAB, block])).position(), [-2.3, 0.5, 0.0], 1e-6);
    let room = throw(RESTING, STILL, "", &[block, ROOM_GOAL]);
    assert_at(after(&room, 1.0).position(), RESTING, 1e-3);
    assert!(room.warnings.to_string().contains("so the ball stays in"));
}

#[test]
fn a_closed_shape_with_a_wormhole_and_a_goal_in_it_is_a_room() {
    let ends = ["id = \"in\", position = [50, 0, -2], wormhole.to = \"out\"", "id = \"out\", wormhole.to = \"in\""];
    let stage =
        throw([50.0, 1.0, 0.0], [0.0, 0.0, -4.0], WEIGHTLESS, &[ends[0], ends[1], "shape.box = [9, 9, 9]", ROOM_GOAL]);
    assert_at(after(&stage, 1.0).position(), [0.0, 1.0, 2.0], 1e-3);
    assert!(stage.warnings.to_string().contains("this wormhole opens inside a solid"));
}

#[test]
fn a_large_round_solid_that_appears_on_a_floor_puts_the_ball_beside_itself() {
    for shape in ["sphere = 9", "cylinder = { radius = 9, height = 30, sides = 256 }"] {
        let solid = format!("position = [0, 1, 0], shape.{shape}, {APPEARS}");
        let state = after(&throw(RESTING, STILL, "", &[SLAB, &solid]), 0.55);
        assert!(outcome(&state).is_none() && state.position().length() > 9.0 && state.position().y > 0.49, "{shape}");
    }
}

#[test]
fn a_checkpoint_inside_a_fall_out_volume_does_not_hold_the_ball() {
    let pit = "position = [0, 0, -9], shape.box = [4, 4, 4], fall_out = {}";
    let stage = throw(RESTING, [0.0, 0.0, -9.0], "", &[SLAB, "position = [0, 0, -9], checkpoint.radius = 4", pit]);
    let run = coast(&stage, 3.0);
    assert_eq!((with(&run, EventKind::Return).len(), outcome(&run[run.len() - 1])), (1, Some(Outcome::Fall)));
}

#[test]
fn a_large_sphere_that_appears_round_the_ball_is_left_at_once() {
    let sphere = format!("position = [1, 0, 0], shape.sphere = 30, {APPEARS}");
    let run = coast(&throw(STILL, STILL, WEIGHTLESS, &[&sphere]), 1.0);
    let shown = with(&run, EventKind::Show)[0];
    assert_at(shown.position(), [-29.5, 0.0, 0.0], 1e-6);
    assert_eq!(shown.velocity(), DVec3::ZERO);
}

#[test]
fn a_room_whose_faces_turn_inwards_is_hollow_and_a_pillar_in_it_is_not() {
    let turn = "animation.keys = [{ time = 0, rotation = [0, 0, 0] }, { time = 1, rotation = [0, 90, 0] }]";
    for has_outer_wall in [false, true] {
        let mut room = MeshFile::default();
        room.cube([0.0, 5.0, 0.0], -5.0);
        if has_outer_wall {
            room.cube([0.0, 5.0, 0.0], 6.0);
        }
        for keys in [turn, "scale = [-1, 1, 1]"] {
            let stage = room.throw([1.0, 0.5, 0.0], STILL, "", &[&format!("{MESH}, {keys}")]);
            assert!(!stage.warnings.to_string().contains("inside a solid"));
            assert!(coast(&stage, 3.0).iter().all(|state| (state.position().y - 0.5).abs() < 1e-3));
        }
        room.cube([0.2, 1.01, 0.0], 1.0);
        assert_at(State::new(&room.throw(RESTING, STILL, "", &[MESH])).position(), [-1.3, 0.5, 0.0], 1e-6);
    }
}

#[test]
fn a_push_out_crosses_triggers_goals_and_wormholes() {
    // The first block covers the centre, and the second only overlaps the ball. Both push it towards −Z.
    for (block, opening) in [(1.0, -0.7), (2.1, -0.2)] {
        let block = format!("position = [0, 0, {block}], shape.box = [9, 9, 4], {APPEARS}");
        let pushed = |keys: &str| {
            let exit = "id = \"out\", position = [50, 0, 0], wormhole.to = \"out\"";
            let met = format!("position = [0, -1, {opening}], {keys}");
            coast(&throw(STILL, STILL, WEIGHTLESS, &[&block, &met, exit]), 1.0)
        };
        let sheet = pushed("shape.box = [9, 9, 0.01], body = \"trigger\"");
        assert_eq!([EventKind::Enter, EventKind::Exit].map(|kind| with(&sheet, kind).len()), [1, 1]);
        assert_eq!(outcome(pushed("goal = {}").last().unwrap()), Some(Outcome::Goal));
        assert_at(pushed("wormhole.to = \"out\"").last().unwrap().position(), [50.0, 1.0, 0.0], 1e-3);
    }
}

#[test]
fn a_ball_sinks_through_a_goal_in_quicksand() {
    let gate = "position = [0, 0.3, 1], rotation = [-90, 0, 0], goal = {}";
    let stage = throw(RESTING, STILL, "", &[&format!("{SLAB}, quicksand = {{}}"), gate]);
    assert_eq!(outcome(&after(&stage, 3.0)), Some(Outcome::Goal));
}

#[test]
fn a_mover_that_turns_back_between_two_ticks_is_met() {
    let turn = 60.5 / 120.0;
    let darts = |tip: f64| {
        let key = |time: f64, z: f64| format!("{{ time = {time}, position = [0, 0, {}] }}", z + tip - 0.5);
        let way_in = format!("{}, {}", key(0.0, -30.0), key(turn, 0.0));
        [
            format!("play = \"ping-pong\", keys = [{way_in}]"),
            format!("play = \"once\", keys = [{way_in}, {}]", key(2.0 * turn, -30.0)),
            format!(
                "play = \"loop\", offset = {turn}, keys = [{}, {}, {}]",
                key(0.0, 0.0),
                key(turn, -30.0),
                key(2.0 * turn, 0.0)
            ),
        ]
    };
    let meet = |animation: &str, body: &str, kind: EventKind| {
        let carrier = format!("id = \"carrier\", animation = {{ {animation} }}");
        let dart = format!("parent = \"carrier\", shape.box = [3, 3, 1], body = \"{body}\"");
        with(&coast(&throw(STILL, STILL, WEIGHTLESS, &[&carrier, &dart]), 0.9), kind).len()
    };
    for animation in darts(0.15) {
        assert_eq!(meet(&animation, "trigger", EventKind::Enter), 1, "{animation}");
    }
    for animation in darts(-0.35) {
        assert_eq!(meet(&animation, "hard", EventKind::Touch), 1, "{animation}");
    }
}

#[test]
fn a_volume_with_each_face_twice_is_named() {
    let mut pit = MeshFile::default();
    pit.cube(STILL, 1.0);
    let warnings = |pit: &MeshFile| {
        pit.throw([9.0; 3], STILL, "", &[&format!("id = \"pit\", {MESH}, fall_out = {{}}")]).warnings.to_string()
    };
    assert!(!warnings(&pit).contains("no inside"));
    pit.cube(STILL, -1.0);
    assert!(warnings(&pit).contains("`pit` has a part with no inside"));
}
