//! What the overlays and the editor read out of a run.

use tiltway::math::{DVec2, DVec3};
use tiltway::sim::{Input, Layout, State, step};
use tiltway::stage::Stage;

use crate::common::stage;

fn corner() -> Stage {
    stage(
        r#"start.position = [0, 0.5, 0]
object = [
  { position = [0, -0.5, 0], shape.box = [8, 1, 8], gravity_floor.reach = 3 },
  { position = [0, 1, -3], shape.box = [8, 2, 1] },
  { position = [0, 1, -2], rotation = [0, 30, 0], shape.box = [3, 4, 3], body = "trigger" },
  { position = [0, 6, -2], shape.sphere = 1, body = "none", group = "g", hidden = true, spin = [0, 90, 0] },
]"#,
    )
}

#[test]
fn a_ball_in_a_corner_has_two_contacts_a_trace_and_a_ray() {
    let stage = corner();
    let mut state = State::new(&stage);
    let mut layout = Layout::new(&stage);
    for _ in 0..600 {
        step(&stage, &mut state, Input::new(DVec2::Y, 0.0));
    }
    let mut contacts: Vec<_> =
        layout.contacts(&stage, &state).iter().map(|hit| (hit.object, hit.normal.round())).collect();
    contacts.sort_by_key(|contact| contact.0);
    assert_eq!(contacts, [(0, DVec3::Y), (1, DVec3::Z)]);
    let [trace] = layout.traces(&stage, &state)[..] else { panic!("there is one trigger") };
    assert!(trace.object == 2 && trace.is_inside && trace.ends[1].abs_diff_eq(state.position(), 1e-6));
    let (line, hit) = layout.gravity_ray(&stage, &state).unwrap();
    assert_eq!((line.round(), hit.map(|hit| hit.object)), (DVec3::NEG_Y * 3.0, Some(0)));
}

#[test]
fn picking_sees_scenery_and_looks_through_volumes() {
    let stage = corner();
    let pick = |state: State| {
        let hits = Layout::new(&stage).pick(&stage, &state, DVec3::new(0.0, 20.0, -2.0), DVec3::NEG_Y * 50.0);
        hits.iter().map(|hit| (hit.object, hit.point.y.round())).collect::<Vec<_>>()
    };
    assert_eq!(pick(State::rehearsal(&stage, 1.0)), [(3, 7.0), (0, 0.0), (2, 3.0)]);
    assert_eq!(pick(State::new(&stage)), [(0, 0.0), (2, 3.0)]);
}

#[test]
fn outlines_keep_to_their_budget_and_to_what_is_near() {
    let stage = stage(
        "start.position = [0, 1, 0]\n\
         [[object]]\nshape.box = [1, 1, 1]\nrepeat = { count = 20000, move = [0, 0, -1] }",
    );
    let wires = Layout::new(&stage).wires(&stage, &State::new(&stage), DVec3::NEG_Z * 9000.0, 2000);
    assert!((500..=2000).contains(&wires.len()) && wires.iter().all(|wire| wire.object.abs_diff(9000) < 40));
}
