//! The edits that are drawn in the editor's picture, judged by the text and by the stage that they give.

mod prisms;
mod tiles;
mod tracks;
mod wires;

use tiltway::math::DVec3;
use tiltway::scene::Frame;
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;
use tiltway::stage::edit::Document;
use tiltway::stage::edit::drawing::{Grasp, ShapeGrip, Steps};

use super::{load, open};
use crate::common::HEADER;

const SNAPPED: Steps = Steps { metres: 0.5, degrees: 15.0 };

/// A stage of these lines, with the ball out of the way.
fn stage_of(lines: &str) -> Document {
    open(&format!("{HEADER}start.position = [0, 50, 0]\n{lines}"))
}

fn frames(stage: &Stage) -> impl FnMut(usize) -> Frame {
    let state = State::new(stage);
    let mut layout = Layout::new(stage);
    move |object| layout.frame(stage, &state, object, 1.0)
}

/// Of the first object.
fn shape(document: &Document) -> ShapeGrip {
    let stage = load(document);
    ShapeGrip::new(document, &stage.objects[0], frames(&stage)(0)).expect("it has handles")
}

fn handle(document: &Document, grasp: Grasp) -> DVec3 {
    shape(document).handles().iter().find(|handle| handle.grasp == grasp).expect("it has that handle").position
}

/// Drags a handle of the first object to a point of the world, and gives what is shown beside the pointer.
#[track_caller]
fn drag_to(document: &mut Document, grasp: Grasp, point: impl Into<DVec3>) -> String {
    let shift = point.into() - handle(document, grasp);
    shape(document).drag(document, grasp, shift, SNAPPED).unwrap()
}

#[track_caller]
fn assert_has(document: &Document, text: &str) {
    assert!(document.text().contains(text), "there is no `{text}` in:\n{}", document.text());
}
