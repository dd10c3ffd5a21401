//! The `track` shape, as it is written.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ShapeError, way};
use crate::geometry::{Bend, CrossSection, Track, TrackPiece, TrackPlan};
use crate::scene::Frame;
use crate::source::{Field, Kind, MAX_DISTANCE, Reader, Value};
use crate::stage::{Mark, PieceEnd};

/// A track, with what its copies and its children need of it.
pub(in crate::stage) struct LaidTrack {
    pub track: Arc<Track>,
    pub marks: Vec<Mark>,
    pub lips: Vec<Mark>,
    pub piece_ends: Arc<[PieceEnd]>,
    /// How far along each mark is.
    pub distances: BTreeMap<String, f64>,
}

impl LaidTrack {
    pub(super) fn of(track: Track) -> Self {
        let named = track.marks.iter().cloned().chain([("end".into(), track.length())]);
        let marks: Vec<_> = named.map(|(name, distance)| mark(&track, name, distance)).collect();
        let lips = track.lips().map(|distance| mark(&track, String::new(), distance)).collect();
        let distances = marks.iter().map(|mark| (mark.name.clone(), mark.distance)).collect();
        let piece_ends = track.piece_ends().map(PieceEnd::of).collect();
        Self { track: Arc::new(track), marks, lips, piece_ends, distances }
    }
}

fn mark(track: &Track, name: String, distance: f64) -> Mark {
    let station = track.at(distance);
    Mark { name, distance, position: station.position, direction: -station.frame().z_axis }
}

pub(super) fn field() -> Field {
    let angle = |most: f64| Kind::number(-most, most, "degrees");
    let rail = Kind::Either(vec![Kind::number(0.0, 100.0, "m"), Kind::Pair { min: 0.0, max: 100.0 }]);
    let section = |width: Field| {
        vec![
            width,
            Field::optional("slope", angle(90.0), "Positive climbs."),
            Field::optional("bank", angle(3600.0), "Positive raises the right."),
            Field::optional(
                "curl",
                angle(360.0),
                "The profile: 0 is flat, 180 a half-pipe, 360 a tube, and negative convex.",
            ),
            Field::optional("rails", rail.clone(), "Their height, or [left, right]."),
        ]
    };
    let mut piece = vec![
        Field::optional("straight", Kind::LENGTH, "Its length."),
        Field::optional("turn", angle(36_000.0), "Positive is to the left."),
        Field::optional("loop", angle(36_000.0), "Positive is up."),
        Field::optional("radius", Kind::LENGTH, "Of a turn or a loop. With `to` it is 1.5 widths, if left out."),
        Field::defaulted(
            "shift",
            Kind::number(-MAX_DISTANCE, MAX_DISTANCE, "m"),
            0.0,
            "Eases it rightwards, so that a loop misses itself.",
        ),
        Field::defaulted("gap", Kind::Flag, false, "It has no floor."),
        Field::optional("mark", Kind::Text, "A name for its end, for `at`."),
    ];
    piece.extend(way::fields());
    piece.extend(section(Field::optional("width", Kind::LENGTH, "Along the curve of the profile.")));
    let mut fields = section(Field::defaulted("width", Kind::LENGTH, 4.0, "Along the curve of the profile."));
    fields.extend([
        Field::defaulted("thickness", Kind::number(0.01, 1000.0, "m"), 0.5, "Below the floor."),
        Field::required(
            "path",
            Kind::list(Kind::Table(piece)),
            "Its pieces. A piece reaches its own width, slope, bank, curl and rails by its end, and they persist.",
        ),
    ]);
    Field::table("track", "A road that starts at its origin, on its floor, and heads along −Z.", fields)
}

/// `arrivals` are where the pieces that lead to objects end, in the track's frame. Those that are missing are
/// taken to be at its origin, which is enough to count it.
pub(super) fn plan(value: &Value, arrivals: &[Frame], reader: &mut Reader) -> Option<TrackPlan> {
    let start = section(
        value,
        CrossSection { width: value.number("width"), slope: 0.0, bank: 0.0, curl: 0.0, rails: [0.0; 2] },
    );
    let mut pieces = Vec::<TrackPiece>::new();
    let mut end = start;
    let mut marks = std::collections::BTreeSet::from(["end"]);
    let mut arrivals = arrivals.iter();
    for written in value.list("path") {
        let arrival = written.given_text("to").map(|_| *arrivals.next().unwrap_or(&Frame::IDENTITY));
        if written.has("to") {
            end = way::arriving_section(end, arrival);
        }
        end = section(written, end);
        let mark = written.given_text("mark");
        if let Some(mark) = mark {
            let is_new = marks.insert(mark);
            if !is_new {
                reader.error(written.span_of("mark"), format!("this track already has a mark `{mark}`"));
            }
        }
        match way::of(written, arrival, end.width).and_then(|way| way.map_or_else(|| bend(written), Ok)) {
            Ok(bend) => {
                let shift = written.number("shift");
                let gap = written.flag("gap");
                let mark = mark.map(Into::into);
                pieces.push(TrackPiece { bend, shift, gap, mark, end });
            }
            Err(error) => reader.error(written.span, error.to_string()),
        }
    }
    if value.list("path").is_empty() {
        reader.error_with(value.span_of("path"), "a track's path is empty", "add a piece, such as { straight = 10 }");
    }
    let is_whole = !pieces.is_empty() && pieces.len() == value.list("path").len();
    is_whole.then(|| TrackPlan { start, thickness: value.number("thickness"), pieces })
}

fn bend(piece: &Value) -> Result<Bend, ShapeError> {
    match ["straight", "turn", "loop", "radius"].map(|key| piece.given_number(key)) {
        [Some(length), None, None, None] => Ok(Bend::Straight { length }),
        [Some(_), None, None, Some(_)] => Err(ShapeError::StraightWithRadius),
        [None, Some(degrees), None, _] | [None, None, Some(degrees), _] if degrees.abs() < 0.001 => {
            Err(ShapeError::BendWithoutAngle)
        }
        [None, Some(degrees), None, Some(radius)] => Ok(Bend::Turn { degrees, radius }),
        [None, None, Some(degrees), Some(radius)] => Ok(Bend::Loop { degrees, radius }),
        [None, Some(_), None, None] | [None, None, Some(_), None] => Err(ShapeError::BendWithoutRadius),
        _ => Err(ShapeError::AmbiguousTrackPiece),
    }
}

fn section(written: &Value, before: CrossSection) -> CrossSection {
    let number = |key, before| written.given_number(key).unwrap_or(before);
    let rails = written
        .get("rails")
        .and_then(|rails| rails.as_number().map(|both| [both; 2]).or(rails.as_pair().map(Into::into)));
    CrossSection {
        width: number("width", before.width),
        slope: number("slope", before.slope),
        bank: number("bank", before.bank),
        curl: number("curl", before.curl),
        rails: rails.unwrap_or(before.rails),
    }
}
