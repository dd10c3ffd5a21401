//! Places along a track: metres, a mark, or arithmetic with marks in it.

use std::sync::Arc;

use crate::geometry::Station;
use crate::scene::Frame;
use crate::source::{Expression, Numbers, Reader, Span, Value, is_name};
use crate::stage::shapes::LaidTrack;

/// Text with one of these is meant as arithmetic. The last are those that a word processor puts in.
const OPERATORS: [char; 11] = ['+', '*', '/', '%', '^', '(', '−', '–', '—', '×', '÷'];

/// The metres along a track that a key of a table stands for. One that is left out or wrong is the track's start.
pub(in crate::stage) fn distance_on_track(
    table: &Value,
    key: &str,
    track: &LaidTrack,
    numbers: &Arc<Numbers>,
    reader: &mut Reader,
) -> f64 {
    match table.given_text(key) {
        Some(text) => of_text(text, table.span_of(key), track, numbers, reader).unwrap_or(0.0),
        None => table.number(key),
    }
}

pub(super) fn station(distance: f64, track: &LaidTrack, span: Span, reader: &mut Reader) -> Station {
    let length = track.track.length();
    if !(-1e-6..=length + 1e-6).contains(&distance) {
        reader.error(span, format!("this goes off its track, which is {length:.2} m long"));
    }
    track.track.at(distance.clamp(0.0, length))
}

/// The frame of an object with these keys that stands at a station.
pub(super) fn frame(station: &Station, keys: &Value) -> Frame {
    Frame::rigid(if keys.flag("level") { station.level } else { station.frame() }, station.position)
}

fn of_text(text: &str, span: Span, track: &LaidTrack, numbers: &Arc<Numbers>, reader: &mut Reader) -> Option<f64> {
    let marks = &track.distances;
    if let Some(&distance) = marks.get(text) {
        return Some(distance);
    }
    // A mark's name can be any text. One that arithmetic would misread, such as `first-bend`, can stand first.
    let odd_mark = text.split_once(' ').filter(|(first, _)| !is_name(first));
    let substituted = odd_mark.and_then(|(first, rest)| Some(format!("{} {rest}", marks.get(first)?)));
    let text = substituted.as_deref().unwrap_or(text);
    let mut known = Numbers::within(numbers);
    let expression = Expression::parse(text);
    let has_operator = text.contains(OPERATORS) || text.contains(" -");
    let mut unknown = (expression.is_err() && !has_operator).then_some(text);
    for name in expression.iter().flat_map(Expression::names) {
        match marks.get(name) {
            Some(&distance) => known.set(name, Some(distance)),
            None if numbers.has(name) => {}
            None => unknown = unknown.or(Some(if has_operator { name } else { text })),
        }
    }
    if let Some(name) = unknown {
        reader.unknown(span, format!("the track has no mark `{name}`"), name, marks.keys().map(String::as_str));
        return None;
    }
    reader.evaluate(text, span, &known)
}
