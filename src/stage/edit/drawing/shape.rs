//! The handles of any shape that has some.

use super::dock::Dock;
use super::handle::{Grasp, Handle, Steps};
use super::prism::PrismGrip;
use super::track::TrackGrip;
use crate::math::DVec3;
use crate::scene::Frame;
use crate::stage::Object;
use crate::stage::edit::{Document, Edited, Refusal};

/// Edits the shape of one `[[object]]` by drags in the world.
#[derive(Clone, Debug)]
pub enum ShapeGrip {
    Track(TrackGrip),
    Prism(PrismGrip),
}

impl ShapeGrip {
    /// The object is one of an entry's own copies, and is at `frame`. Gives `None` if its shape has no handles, or is
    /// not the one that the text now has.
    pub fn new(document: &Document, object: &Object, frame: Frame) -> Option<Self> {
        let track = TrackGrip::new(document, object, frame).map(Self::Track);
        track.or_else(|| PrismGrip::new(document, object, frame).map(Self::Prism))
    }

    /// Those that matter most come first.
    pub fn handles(&self) -> Vec<Handle> {
        match self {
            Self::Track(track) => track.handles(),
            Self::Prism(prism) => prism.handles(),
        }
    }

    /// Lines in the world that join the handles.
    pub fn outlines(&self) -> Vec<Vec<DVec3>> {
        match self {
            Self::Track(track) => track.cross_lines(),
            Self::Prism(prism) => prism.outlines(),
        }
    }

    /// Moves a handle by `shift`, and gives the new value in words.
    pub fn drag(&self, document: &mut Document, grasp: Grasp, shift: DVec3, steps: Steps) -> Edited<String> {
        self.check(grasp)?;
        document.attempt(|document| match self {
            Self::Track(track) => track.drag(document, grasp, shift, steps),
            Self::Prism(prism) => prism.drag(document, grasp, shift, steps),
        })
    }

    /// Makes a piece of a track, or a new one, find its own way to another object.
    pub fn join(&self, document: &mut Document, grasp: Grasp, dock: &Dock) -> Edited<String> {
        self.check(grasp)?;
        match self {
            Self::Track(track) => document.attempt(|document| track.join(document, grasp, dock)),
            Self::Prism(_) => Err(Refusal::Missing),
        }
    }

    /// Removes the piece or the corner of a handle.
    pub fn remove(&self, document: &mut Document, grasp: Grasp) -> Edited {
        self.check(grasp)?;
        document.attempt(|document| match (self, grasp) {
            (Self::Track(track), Grasp::End(end)) => track.remove_piece(document, end),
            (Self::Prism(prism), Grasp::Corner { ring, index }) => prism.remove_corner(document, ring, index),
            _ => Err(Refusal::Missing),
        })
    }

    /// The file may have changed since the handle was drawn.
    fn check(&self, grasp: Grasp) -> Edited {
        self.handles().iter().any(|handle| handle.grasp == grasp).then_some(()).ok_or(Refusal::Missing)
    }
}
