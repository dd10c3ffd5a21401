//! Shapes a track by the ends of its pieces.

use super::bend::{Course, Slopes};
use super::dock::Dock;
use super::handle::{Freedom, Grasp, Handle, Steps, to_thousandths};
use crate::math::{DVec2, DVec3};
use crate::scene::Frame;
use crate::source::Value;
use crate::stage::edit::texts::{Role, naming_texts, words};
use crate::stage::edit::{Address, Data, Document, Edited, Refusal};
use crate::stage::{Object, PieceEnd};

/// A track with more pieces has no handles, since they could not be told apart.
const MOST_PIECES: usize = 500;
/// Of a piece that is added without a drag.
const NEW_LENGTH: f64 = 8.0;
/// The most metres that one drag moves an end, and any other handle. Near the horizon a pixel is a long way.
const LONGEST_DRAG: f64 = 500.0;
const LONGEST_SIDE_DRAG: f64 = 50.0;
const NARROWEST: f64 = 0.1;
/// How much wider a turn's radius is kept than half of the road, so that its inner edge does not fold.
const INNER_RADIUS: f64 = 0.5;
/// The keys that say where a piece goes.
const COURSE_KEYS: [&str; 7] = ["straight", "turn", "loop", "to", "heading", "face", "radius"];

#[derive(Clone, Debug)]
pub struct TrackGrip {
    /// Of the table `shape.track`.
    address: Address,
    frame: Frame,
    /// The pieces, worked out.
    path: Vec<Value>,
    /// The start, and then each piece's end.
    ends: Vec<PieceEnd>,
}

impl TrackGrip {
    pub(super) fn new(document: &Document, object: &Object, frame: Frame) -> Option<Self> {
        let path = object.get("shape")?.get("track")?.list("path");
        let ends = object.piece_ends();
        let address = Address::object(object.entry).key("shape").key("track");
        let is_as_written = document.data().at(&address)?.list("path").len() == path.len();
        let has_handles = is_as_written && ends.len() == path.len() + 1 && path.len() <= MOST_PIECES;
        has_handles.then(|| Self { address, frame, path: path.into(), ends: ends.into() })
    }

    /// The start has no handle of its own, since it moves with the object.
    pub(super) fn handles(&self) -> Vec<Handle> {
        let last = self.path.len();
        let turn = self.frame.turn;
        let plane_after = |end: usize| Freedom::Plane(turn * self.ends[end].level.y_axis);
        let handle = |grasp, position, freedom, aside| Handle { grasp, position, freedom, aside };
        let mut handles = Vec::new();
        for end in (1..=last).rev() {
            handles.push(handle(Grasp::End(end), self.across(end, 0.0), plane_after(end - 1), DVec3::ZERO));
        }
        let ahead = turn * -self.ends[last].level.z_axis;
        handles.push(handle(Grasp::NewPiece, self.across(last, 0.0), plane_after(last), ahead));
        for end in (0..=last).rev() {
            let right = turn * self.ends[end].banked.x_axis;
            let above = turn * self.ends[end].level.y_axis;
            handles.push(handle(Grasp::RightEdge(end), self.across(end, 0.5), Freedom::Line(right), DVec3::ZERO));
            handles.push(handle(Grasp::LeftEdge(end), self.across(end, -0.5), Freedom::Line(right), DVec3::ZERO));
            handles.push(handle(Grasp::Bank(end), self.across(end, 0.5), Freedom::Line(above), right));
            if end > 0 && self.path[end - 1].given_text("to").is_none() {
                let up = turn * self.ends[end - 1].level.y_axis;
                handles.push(handle(Grasp::Height(end), self.across(end, 0.0), Freedom::Line(up), up));
            }
        }
        handles
    }

    /// A line across the road at each end.
    pub(super) fn cross_lines(&self) -> Vec<Vec<DVec3>> {
        (0..self.ends.len()).map(|end| vec![self.across(end, -0.5), self.across(end, 0.5)]).collect()
    }

    pub(super) fn drag(&self, document: &mut Document, grasp: Grasp, shift: DVec3, steps: Steps) -> Edited<String> {
        let longest = if matches!(grasp, Grasp::End(_) | Grasp::NewPiece) { LONGEST_DRAG } else { LONGEST_SIDE_DRAG };
        let shift = (self.frame.place.matrix3.inverse() * shift).clamp_length_max(longest);
        match grasp {
            Grasp::End(end) => self.move_end(document, end, shift, steps),
            Grasp::Height(end) => self.raise(document, end, shift, steps),
            Grasp::LeftEdge(end) => self.widen(document, end, -shift, steps),
            Grasp::RightEdge(end) => self.widen(document, end, shift, steps),
            Grasp::Bank(end) => self.bank(document, end, shift, steps),
            Grasp::NewPiece => self.add_piece(document, shift, steps),
            Grasp::Corner { .. } | Grasp::NewCorner { .. } => Err(Refusal::Missing),
        }
    }

    pub(super) fn join(&self, document: &mut Document, grasp: Grasp, dock: &Dock) -> Edited<String> {
        let id = document.name(dock.entry)?;
        let id = dock.tile.map_or(id.clone(), |tile| format!("{id}.{}.{}", tile.column, tile.row));
        let mut keys = vec![("to", id.as_str().into())];
        if !matches!(dock.face, "back" | "start") {
            keys.push(("face", dock.face.into()));
        }
        match grasp {
            Grasp::End(end) => {
                document.remove(&self.table_of(end).key("shift"))?;
                self.replace_course(document, end, keys)?;
            }
            Grasp::NewPiece => document.push_line(&self.address.key("path"), &Data::table(keys))?,
            _ => return Err(Refusal::Missing),
        }
        Ok(format!("to {id}"))
    }

    /// Its mark goes to the piece before, if that has none, so that what stands at the mark still has a place. A
    /// mark that cannot go there is dropped, unless it is in use.
    pub(super) fn remove_piece(&self, document: &mut Document, end: usize) -> Edited {
        if self.path.len() == 1 {
            return Err(Refusal::OnlyPiece);
        }
        if let Some(mark) = self.path[end - 1].given_text("mark") {
            if end > 1 && !self.path[end - 2].has("mark") {
                document.set(&self.table_of(end - 1).key("mark"), &mark.into())?;
            } else if self.is_in_use(document, mark) {
                return Err(Refusal::MarkInUse);
            }
        }
        document.remove(&self.table_of(end))
    }

    /// Whether the `at` of any child names a mark.
    fn is_in_use(&self, document: &Document, mark: &str) -> bool {
        let parents = document.parents();
        // A mark that is not a plain word comes first.
        let is_first = |at: &str| at.strip_prefix(mark).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        naming_texts(document.data()).iter().any(|found| {
            let is_at = found.role == Role::Arithmetic && found.address.keys().last() == Some("at");
            let parent = found.address.entry().and_then(|child| *parents.get(child)?);
            let names_it = is_first(found.text) || words(found.text).any(|word| word == mark);
            is_at && parent == self.address.entry() && names_it
        })
    }

    fn move_end(&self, document: &mut Document, end: usize, shift: DVec3, steps: Steps) -> Edited<String> {
        let piece = &self.path[end - 1];
        let address = self.table_of(end);
        let in_plan = self.in_plan(end - 1, shift);
        if piece.has("to") {
            let old = self.ends[end].position;
            let moved = (old + shift).map(|metres| steps.coordinate(metres));
            return self.set_destination(document, end, moved.with_y(old.y));
        }
        let Some(old) = self.course(end) else {
            let aside = steps.coordinate(piece.number("shift") + in_plan.x);
            document.set_number(&address.key("shift"), piece.number("shift"), aside)?;
            return Ok(format!("shift {aside} m"));
        };
        let slopes = self.slopes(end);
        let width = self.ends[end - 1].width.max(self.ends[end].width);
        let new = old.towards(old.end(slopes) + in_plan, slopes, width / 2.0 + INNER_RADIUS, steps);
        match (old, new) {
            (Course::Straight { length: old }, Course::Straight { length }) => {
                document.set_number(&address.key("straight"), old, length)?;
            }
            (Course::Turn { degrees: old_degrees, radius: old_radius }, Course::Turn { degrees, radius }) => {
                document.set_number(&address.key("turn"), old_degrees, degrees)?;
                document.set_number(&address.key("radius"), old_radius, radius)?;
            }
            _ => self.replace_course(document, end, keys_of(new))?,
        }
        Ok(new.words())
    }

    fn raise(&self, document: &mut Document, end: usize, shift: DVec3, steps: Steps) -> Edited<String> {
        let piece = &self.path[end - 1];
        let rise = shift.dot(self.ends[end - 1].level.y_axis);
        if let Some(old) = piece.given_vector("to") {
            return self.set_destination(document, end, old.with_y(steps.coordinate(old.y + rise)));
        }
        let Some(course) = self.course(end) else {
            let radius = steps.size(piece.number("radius") + rise, 0.0);
            document.set_number(&self.table_of(end).key("radius"), piece.number("radius"), radius)?;
            return Ok(format!("radius {radius} m"));
        };
        let old = self.slopes(end);
        let slope = steps.slope(course.slope_for(course.rise(old) + rise, old.from));
        self.set_section(document, end, "slope", |end| end.slope, slope)?;
        Ok(format!("slope {slope}°, rising {:.2} m", course.rise(Slopes { to: slope, ..old })))
    }

    /// `shift` is that of the right edge.
    fn widen(&self, document: &mut Document, end: usize, shift: DVec3, steps: Steps) -> Edited<String> {
        let width = steps.size(self.ends[end].width + 2.0 * shift.dot(self.ends[end].banked.x_axis), NARROWEST);
        self.set_section(document, end, "width", |end| end.width, width)?;
        Ok(format!("width {width} m"))
    }

    fn bank(&self, document: &mut Document, end: usize, shift: DVec3, steps: Steps) -> Edited<String> {
        let own = &self.ends[end];
        // The handle is beyond the edge, and a narrow road would otherwise turn over at a touch.
        let arm = own.width / 2.0 + 2.0;
        let bank = steps.bank(own.bank + (shift.dot(own.level.y_axis) / arm).to_degrees());
        self.set_section(document, end, "bank", |end| end.bank, bank)?;
        Ok(format!("bank {bank}°"))
    }

    /// `shift` is from the track's end to the new piece's.
    fn add_piece(&self, document: &mut Document, shift: DVec3, steps: Steps) -> Edited<String> {
        let last = self.path.len();
        let PieceEnd { slope, width, .. } = self.ends[last];
        let mut course = Course::Straight { length: NEW_LENGTH };
        if shift != DVec3::ZERO {
            let slopes = Slopes { from: slope, to: slope };
            course = course.towards(self.in_plan(last, shift), slopes, width / 2.0 + INNER_RADIUS, steps);
        }
        document.push_line(&self.address.key("path"), &Data::table(keys_of(course)))?;
        Ok(course.words())
    }

    fn set_destination(&self, document: &mut Document, end: usize, new: DVec3) -> Edited<String> {
        let address = self.table_of(end).key("to");
        let new = new.map(to_thousandths);
        match self.path[end - 1].given_vector("to") {
            Some(old) => document.set_vector(&address, old, new)?,
            None => {
                document.set(&address, &new.into())?;
                document.remove(&self.table_of(end).key("face"))?;
            }
        }
        Ok(format!("to {}", Data::from(new)))
    }

    /// Writes a width, a slope or a bank. A plain number that only repeats the one before it is left out.
    fn set_section(
        &self,
        document: &mut Document,
        end: usize,
        key: &str,
        read: fn(&PieceEnd) -> f64,
        new: f64,
    ) -> Edited {
        let address = self.table_of(end).key(key);
        let old = read(&self.ends[end]);
        let is_arithmetic = document.data().at(&address).is_some_and(|written| written.as_text().is_some());
        // A piece that finds its own way also finds its own slope and bank.
        let inherits = end > 0 && !self.path[end - 1].has("to");
        if new == old {
            Ok(())
        } else if inherits && new == read(&self.ends[end - 1]) && !is_arithmetic {
            document.remove(&address)
        } else {
            document.set_number(&address, old, new)
        }
    }

    /// Gives a piece another kind of course, and keeps its other keys.
    fn replace_course(&self, document: &mut Document, end: usize, keys: Vec<(&str, Data)>) -> Edited {
        let address = self.table_of(end);
        let written = document.data().at(&address).ok_or(Refusal::Missing)?.clone();
        let entries = written.entries().iter().map(|(key, data)| (key.as_str(), data.clone()));
        let (replaced, kept): (Vec<_>, Vec<_>) = entries.partition(|(key, _)| COURSE_KEYS.contains(key));
        if document.is_inline(&address) {
            return document.set(&address, &Data::table(keys.into_iter().chain(kept)));
        }
        for (key, _) in replaced {
            document.remove(&address.key(key))?;
        }
        keys.iter().try_for_each(|(key, data)| document.set(&address.key(key), data))
    }

    /// Of a straight or a turn.
    fn course(&self, end: usize) -> Option<Course> {
        let piece = &self.path[end - 1];
        let turn =
            || Some(Course::Turn { degrees: piece.given_number("turn")?, radius: piece.given_number("radius")? });
        piece.given_number("straight").map(|length| Course::Straight { length }).or_else(turn)
    }

    fn slopes(&self, end: usize) -> Slopes {
        Slopes { from: self.ends[end - 1].slope, to: self.ends[end].slope }
    }

    /// A vector of the track's frame, as how far it goes to the right and ahead at one of the ends.
    fn in_plan(&self, end: usize, vector: DVec3) -> DVec2 {
        let own = self.ends[end].level.transpose() * vector;
        DVec2::new(own.x, -own.z)
    }

    /// The point in the world that is this fraction of the width to the right of an end's middle.
    fn across(&self, end: usize, fraction: f64) -> DVec3 {
        let own = &self.ends[end];
        self.frame.place.transform_point3(own.position + own.banked.x_axis * own.width * fraction)
    }

    /// The table whose width, slope and bank are those of an end.
    fn table_of(&self, end: usize) -> Address {
        match end.checked_sub(1) {
            Some(piece) => self.address.key("path").item(piece),
            None => self.address.clone(),
        }
    }
}

fn keys_of(course: Course) -> Vec<(&'static str, Data)> {
    match course {
        Course::Straight { length } => vec![("straight", length.into())],
        Course::Turn { degrees, radius } => vec![("turn", degrees.into()), ("radius", radius.into())],
    }
}
