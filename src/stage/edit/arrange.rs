//! Mirrors, aligns, spreads and drops several objects. Each edit is made whole, or not at all.

use std::collections::BTreeSet;

use super::grip::rounded;
use super::objects::{topmost, with_all_below};
use super::{Address, Data, Document, Edited, Refusal, Survey};
use crate::math::{Bounds, DMat3, DVec3, turn_between};
use crate::scene::Frame;

/// Which side of each object is lined up, along an axis. Only the game needs this, and it may change in any release.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Least,
    Middle,
    Most,
}

/// Where a line meets an object. Only the game needs this, and it may change in any release.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    pub object: usize,
    pub point: DVec3,
    pub normal: DVec3,
}

impl Side {
    fn of(self, bounds: Bounds) -> DVec3 {
        match self {
            Self::Least => bounds.min,
            Self::Middle => bounds.centre(),
            Self::Most => bounds.max,
        }
    }
}

/// An `axis` is 0 for X, 1 for Y and 2 for Z.
impl Survey<'_> {
    /// Flips the entries along a direction: one about its own pivot, and several about the middle of the box round them.
    pub fn mirror(&self, document: &mut Document, entries: &[usize], normal: DVec3) -> Edited {
        let leaders = Self::leaders(document, entries);
        let point = match leaders[..] {
            [only] => self.grip(only)?.centre_of_turning(),
            _ => entries.iter().map(|&entry| self.bounds(document, entry)).fold(Bounds::EMPTY, Bounds::join).centre(),
        };
        document.attempt(|document| {
            leaders.into_iter().try_for_each(|entry| self.grip(entry)?.mirror(document, point, normal))
        })
    }

    /// Lines each entry up with the last.
    pub fn align(&self, document: &mut Document, entries: &[usize], axis: usize, side: Side) -> Edited {
        let [_, .., main] = *entries else { return Err(Refusal::TooFewToAlign) };
        let level = |entry| side.of(self.bounds(document, entry))[axis];
        let distances: Vec<_> = entries.iter().map(|&entry| (entry, level(main) - level(entry))).collect();
        self.shift_each(document, &distances, DVec3::AXES[axis])
    }

    /// Leaves the first and the last along an axis, and puts equal gaps between them all.
    pub fn spread(&self, document: &mut Document, entries: &[usize], axis: usize) -> Edited {
        let mut boxes: Vec<_> = entries.iter().map(|&entry| (entry, self.bounds(document, entry))).collect();
        boxes.sort_by(|(_, a), (_, b)| a.centre()[axis].total_cmp(&b.centre()[axis]));
        let [(_, first), _, .., (_, last)] = boxes[..] else { return Err(Refusal::TooFewToSpread) };
        let filled: f64 = boxes.iter().map(|(_, bounds)| bounds.size()[axis]).sum();
        let gap = (last.max[axis] - first.min[axis] - filled) / (boxes.len() - 1) as f64;
        let mut next = first.min[axis];
        let mut distances = Vec::new();
        for (entry, bounds) in boxes {
            distances.push((entry, next - bounds.min[axis]));
            next += bounds.size()[axis] + gap;
        }
        self.shift_each(document, &distances, DVec3::AXES[axis])
    }

    /// Lowers each entry on to the surface below it, or lifts it out of one that it has sunk into, and lays it on the
    /// slope. `below` gives all that a line meets on its way down from a point.
    pub fn drop_to_surface(
        &self,
        document: &mut Document,
        entries: &[usize],
        mut below: impl FnMut(DVec3) -> Vec<SurfacePoint>,
    ) -> Edited {
        document.attempt(|document| {
            let mut has_landed = false;
            for entry in Self::leaders(document, entries) {
                let falling = with_all_below(&[entry], &document.supports());
                let is_ground = |hit: &SurfacePoint| {
                    self.is_solid(hit.object) && !falling.contains(&self.stage.objects[hit.object].entry)
                };
                let (foot, height) = self.foot(document, entry)?;
                let hits = below(foot + DVec3::Y * height).into_iter().filter(is_ground);
                if let Some(ground) = hits.max_by(|a, b| a.point.y.total_cmp(&b.point.y)) {
                    self.stand(document, entry, foot, ground)?;
                    has_landed = true;
                }
            }
            if has_landed { Ok(()) } else { Err(Refusal::NothingBelow) }
        })
    }

    /// Puts the entries under another, or under none. They stay where they are.
    pub fn reparent(&self, document: &mut Document, entries: &[usize], parent: Option<usize>) -> Edited {
        let parent = parent.map(|parent| Ok((parent, self.frames[self.first_object(parent)?]))).transpose()?;
        let mut roots = topmost(entries, &document.parents());
        roots.retain(|&root| document.parents()[root] != parent.map(|(entry, _)| entry));
        document.attempt(|document| roots.into_iter().try_for_each(|root| self.grip(root)?.reparent(document, parent)))
    }

    /// Removes the entries and their descendants. What was placed against one of them, or starts on one, stays where it is.
    pub fn delete(&self, document: &mut Document, entries: &[usize]) -> Edited {
        let going = BTreeSet::from_iter(document.families(entries));
        let parents = document.parents();
        let supports = document.supports();
        let loses_support = |entry: &usize| supports[*entry].is_some_and(|support| going.contains(&support));
        let stranded = Vec::from_iter((0..supports.len()).filter(|entry| !going.contains(entry)).filter(loses_support));
        document.check_size_of_edit(stranded.len())?;
        document.attempt(|document| {
            for entry in stranded {
                let parent = parents[entry].map(|parent| Ok((parent, self.frames[self.first_object(parent)?])));
                self.grip(entry)?.reparent(document, parent.transpose()?)?;
            }
            self.free_start(document, &going)?;
            document.delete_all(entries)
        })
    }

    /// If the start is `on` one of these entries, this writes it in the world instead.
    pub(super) fn free_start(&self, document: &mut Document, entries: &BTreeSet<usize>) -> Edited {
        let key = |key| Address::TOP.key("start").key(key);
        let on = document.data().at(&key("on")).and_then(Data::as_text).and_then(|id| self.stage.find(id));
        if !on.is_some_and(|object| entries.contains(&self.stage.objects[object].entry)) {
            return Ok(());
        }
        let start = self.stage.start;
        document.remove(&key("on"))?;
        document.set(&key("position"), &rounded(DVec3::ZERO, start.position).into())?;
        let yaw = rounded(DVec3::ZERO, DVec3::splat(start.yaw)).x;
        if yaw == 0.0 {
            document.remove(&key("yaw"))?
        } else {
            document.set(&key("yaw"), &yaw.into())?
        }
        if start.velocity != DVec3::ZERO {
            document.set(&key("velocity"), &rounded(DVec3::ZERO, start.velocity).into())?;
        }
        Ok(())
    }

    /// Moves each entry by its own distance, allowing for how far the entry that carries it goes.
    fn shift_each(&self, document: &mut Document, distances: &[(usize, f64)], direction: DVec3) -> Edited {
        let supports = document.supports();
        let distance_of = |entry| distances.iter().find(|(moved, _)| *moved == entry).map(|&(_, distance)| distance);
        document.attempt(|document| {
            for &(entry, distance) in distances {
                let above = |&entry: &usize| supports.get(entry).copied().flatten();
                let mut carriers = std::iter::successors(above(&entry), above).take(supports.len());
                let carried = carriers.find_map(distance_of).unwrap_or(0.0);
                self.grip(entry)?.move_by(document, direction * (distance - carried))?;
            }
            Ok(())
        })
    }

    /// The middle of an entry's own underside, and how high above that to look for a surface.
    fn foot(&self, document: &Document, entry: usize) -> Edited<(DVec3, f64)> {
        let first = self.first_object(entry)?;
        let frame = self.frames[first];
        let shapes = if self.is_repeated(first) { vec![first] } else { self.shapes_of(document, entry) };
        let corners = shapes.into_iter().flat_map(|object| self.turned_box(object).corners);
        let own = Bounds::of(corners.map(|corner| frame.turn.transpose() * (corner - frame.origin())));
        let foot = if self.is_track(first) { DVec3::ZERO } else { own.centre() }.with_y(own.min.y);
        Ok((frame.origin() + frame.turn * foot, own.size().y.max(1.0)))
    }

    fn stand(&self, document: &mut Document, entry: usize, foot: DVec3, ground: SurfacePoint) -> Edited {
        let frame = self.frames[self.first_object(entry)?];
        let grip = self.grip(entry)?;
        let up = frame.turn.y_axis.normalize();
        if up.abs_diff_eq(ground.normal, 1e-5) {
            return grip.move_by(document, ground.point - foot);
        }
        let turn = DMat3::from_quat(turn_between(up, ground.normal, frame.turn.x_axis));
        grip.carry_by(document, Frame::rigid(turn, ground.point - turn * foot))
    }

    pub(super) fn is_repeated(&self, object: usize) -> bool {
        self.stage.objects[object].get("repeat").is_some()
    }
}
