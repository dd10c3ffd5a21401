//! The shapes of a stage as they are built. A track that leads to an object waits until that has its place.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{LaidTrack, track};
use crate::geometry::TrackPlan;
use crate::scene::Frame;
use crate::source::{Problems, Reader, Value};
use crate::stage::Shape;
use crate::stage::expand::Expansion;
use crate::stage::work::{self, Count};

/// What one entry's copies share.
#[derive(Default)]
pub(in crate::stage) struct EntryShape {
    pub shape: Option<Shape>,
    pub track: Option<LaidTrack>,
}

pub(in crate::stage) struct StageShapes {
    pub of_entries: Vec<EntryShape>,
    /// A track's planned count was only an estimate, so the triangles are counted again as they are built.
    triangles: Count,
    /// By entry: where each track that leads to objects arrives, once that is known.
    deferred: BTreeMap<usize, Option<Vec<Frame>>>,
}

impl StageShapes {
    pub(super) fn new(entries: usize) -> Self {
        let of_entries = std::iter::repeat_with(EntryShape::default).take(entries).collect();
        Self { of_entries, triangles: Count::of(&work::TRIANGLES), deferred: BTreeMap::new() }
    }

    pub(super) fn keep(
        &mut self,
        expansion: &Expansion,
        entry: usize,
        built: EntryShape,
        reader: &mut Reader,
    ) -> Result<(), Problems> {
        let triangles = built.shape.as_ref().and_then(Shape::mesh).map_or(0, |mesh| mesh.triangles.len() as u64);
        self.of_entries[entry] = built;
        self.triangles.add(triangles * expansion.uses[entry], expansion.entries[entry].keys.span_of("shape"), reader)
    }

    pub(super) fn build_track(
        &mut self,
        expansion: &Expansion,
        entry: usize,
        plan: &TrackPlan,
        reader: &mut Reader,
    ) -> Result<(), Problems> {
        let written = written_track(expansion, entry);
        let track = match plan.lay() {
            Ok(track) => track,
            Err((piece, error)) => {
                reader.error(written.list("path")[piece].span_of("to"), error.to_string());
                return Ok(());
            }
        };
        // How finely a way is meshed is known only now.
        if plan.finds_its_way() {
            self.triangles.clone().add(track.floor_triangles() * expansion.uses[entry], written.span, reader)?;
        }
        // A track that is all gaps is only a path to put things on.
        let mesh = Some(track.mesh()).filter(|mesh| !mesh.triangles.is_empty());
        let shape = mesh.map(|mesh| Shape::Built(Arc::new(mesh)));
        self.keep(expansion, entry, EntryShape { shape, track: Some(LaidTrack::of(track)) }, reader)
    }

    pub(super) fn defer(&mut self, entry: usize) {
        self.deferred.insert(entry, None);
    }

    pub fn is_deferred(&self, entry: usize) -> bool {
        self.deferred.contains_key(&entry)
    }

    /// Builds an entry's track for the first of its objects, if it was waiting. The others must arrive alike.
    pub fn build_deferred(
        &mut self,
        expansion: &Expansion,
        entry: usize,
        arrivals: Vec<Frame>,
        reader: &mut Reader,
    ) -> Result<(), Problems> {
        let Some(known) = self.deferred.get_mut(&entry) else { return Ok(()) };
        let written = written_track(expansion, entry);
        if let Some(known) = known {
            if known.iter().zip(&arrivals).any(|(known, own)| !known.place.abs_diff_eq(own.place, 1e-6)) {
                let help = "repeat the track together with what it leads to, or write each one out";
                reader.error_with(written.span, "the copies of this track would each need a way of their own", help);
            }
            return Ok(());
        }
        let plan = track::plan(written, &arrivals, reader);
        *known = Some(arrivals);
        plan.map_or(Ok(()), |plan| self.build_track(expansion, entry, &plan, reader))
    }
}

fn written_track(expansion: &Expansion, entry: usize) -> &Value {
    expansion.entries[entry].keys.table("shape").table("track")
}
