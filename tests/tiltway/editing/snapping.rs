//! Snapping a drag to the grid, to faces and to ends.

use tiltway::math::DVec3;
use tiltway::stage::edit::DragFreedom;

use super::{stage_with, surveyed};

const STEP: f64 = 0.5;
const REACH: f64 = 0.3;

/// Drags the first object, and checks the shift that comes of it.
#[track_caller]
fn check(objects: &str, dragged: [f64; 3], freedom: DragFreedom, expected: [f64; 3]) {
    let mut document = stage_with(&format!("object = [{objects}]"));
    let snapper = surveyed(&mut document, |survey, document| survey.snapper(document, &[0])).unwrap();
    let shift = snapper.snap(dragged.into(), freedom, STEP, REACH).shift;
    assert!(shift.abs_diff_eq(expected.into(), 1e-6), "{shift}");
}

#[test]
fn a_floor_s_top_lands_on_the_grid_wherever_it_began() {
    let slab = "{ position = [0.2, -13.441, 0.2], shape.box = [6, 0.6, 6] }";
    check(slab, [0.0, 1.0, 0.0], DragFreedom::Along(DVec3::Y), [0.0, 1.141, 0.0]);
    check(slab, [1.0, 0.0, -1.0], DragFreedom::Across(DVec3::Y), [0.8, 0.0, -1.2]);
}

#[test]
fn a_face_is_preferred_to_the_grid_and_a_child_is_not_snapped_to() {
    let floors = r#"{ id = "a", shape.box = [2, 1, 2] }, { position = [4.13, 0.87, 0], shape.box = [2, 1, 2] },
        { parent = "a", position = [0, 0.8, 0], shape.box = [1, 1, 1] }"#;
    check(floors, [2.0, 0.0, 0.0], DragFreedom::Along(DVec3::X), [2.13, 0.0, 0.0]);
    check(floors, [0.0, 0.8, 0.0], DragFreedom::Along(DVec3::Y), [0.0, 0.87, 0.0]);
    check(floors, [1.1, 0.0, 0.0], DragFreedom::Along(DVec3::X), [1.0, 0.0, 0.0]);
}

#[test]
fn an_edge_that_is_dragged_over_a_track_s_end_joins_it_at_any_height() {
    let objects = "{ shape.box = [2, 1, 2] }, { position = [7.3, -4.2, 0.1], shape.track.path = [{ straight = 10 }] }";
    check(objects, [7.2, 0.0, -11.0], DragFreedom::Across(DVec3::Y), [7.3, -4.7, -10.9]);
}
