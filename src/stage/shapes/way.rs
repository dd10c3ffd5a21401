//! The keys of a piece of track that finds its own way.

use super::ShapeError;
use crate::geometry::{Bend, CrossSection, Way};
use crate::math::{DVec3, euler};
use crate::scene::Frame;
use crate::source::{Field, Kind, Value};
use crate::stage::joining::Face;

/// The radius of its turns if none is written, in widths.
const RADIUS: f64 = 1.5;

pub(super) fn fields() -> [Field; 3] {
    [
        Field::optional(
            "to",
            Kind::Either(vec![Kind::POSITION, Kind::Object]),
            "It finds its own way to a point in the track's frame, or to an object, which it meets flush.",
        ),
        Field::optional(
            "heading",
            Kind::number(-36_000.0, 36_000.0, "degrees"),
            "With a point: the way that it faces there, to the left of the track's −Z.",
        ),
        Field::defaulted(
            "face",
            Kind::named(&Face::NAMES),
            "back",
            "With an object: the face or the end that it meets.",
        ),
    ]
}

/// The pieces of an object's track that lead to other objects.
pub(in crate::stage) fn pieces_to_objects(keys: &Value) -> impl Iterator<Item = &Value> {
    let track = keys.get("shape").and_then(|shape| shape.get("track"));
    track.into_iter().flat_map(|track| track.list("path")).filter(|piece| piece.given_text("to").is_some())
}

/// Unless it says otherwise, a way arrives level at a point, and takes the slope and the bank of an object.
pub(super) fn arriving_section(before: CrossSection, arrival: Option<Frame>) -> CrossSection {
    let Some(Frame { turn, .. }) = arrival else { return CrossSection { slope: 0.0, ..before } };
    let slope = libm::asin((-turn.z_axis.y).clamp(-1.0, 1.0)).to_degrees();
    let bank = libm::atan2(turn.x_axis.y, turn.y_axis.y).to_degrees();
    let whole_turns = libm::round((before.bank - bank) / 360.0);
    CrossSection { slope, bank: bank + 360.0 * whole_turns, ..before }
}

/// A piece's bend, if it has `to`. `arrival` is where it ends if that names an object.
pub(super) fn of(piece: &Value, arrival: Option<Frame>, width: f64) -> Result<Option<Bend>, ShapeError> {
    let point = piece.given_vector("to");
    if piece.has("heading") && point.is_none() {
        return Err(ShapeError::HeadingWithoutPoint);
    }
    if piece.has("face") && arrival.is_none() {
        return Err(ShapeError::FaceWithoutObject);
    }
    let (point, direction) = match (point, arrival) {
        (Some(point), _) => (point, piece.given_number("heading").map(|yaw| -euler(DVec3::Y * yaw).z_axis)),
        (_, Some(arrival)) => (arrival.origin(), Some(-arrival.turn.z_axis)),
        _ => return Ok(None),
    };
    if ["straight", "turn", "loop"].iter().any(|key| piece.has(key)) {
        return Err(ShapeError::AmbiguousTrackPiece);
    }
    if piece.number("shift") != 0.0 {
        return Err(ShapeError::ShiftedWay);
    }
    let radius = piece.given_number("radius").unwrap_or(RADIUS * width);
    Ok(Some(Bend::Way(Way { point, direction, radius })))
}
