//! The `follow` key.

use std::sync::Arc;

use super::Machines;
use super::fields::{EASES, SHORTEST};
use crate::scene::{Facing, Follow, Path, PlayMode};
use crate::source::{Reader, Value};
use crate::stage::joining::distance_on_track;
use crate::stage::motion::PLAYS;
use crate::stage::shapes::LaidTrack;

/// Metres by which rounding may put a place off its track. A pass must be longer than this.
const SLACK: f64 = 1e-6;
/// The slowest that something can follow, in m/s.
const SLOWEST: f64 = 1e-6;

/// Where one copy of a follower starts, in metres along its track.
struct Start {
    /// Of the first copy.
    first: f64,
    own: f64,
    last: f64,
}

impl Machines<'_> {
    /// An object's sound `follow`. It is `phase` cycles ahead.
    pub(super) fn follow(&mut self, object: usize, phase: f64, reader: &mut Reader) -> Option<Follow> {
        let keys = self.expansion.keys(object);
        let written = keys.table("follow");
        let (entry, track) = self.parent_track(object, reader)?;
        let facing = facing(keys);
        let path =
            self.paths.entry((entry, facing)).or_insert_with(|| Arc::new(Path::new(&track.track, facing))).clone();

        let numbers = &self.expansion.entries[self.expansion.objects[object].entry].numbers;
        let first = distance_on_track(keys, "at", track, numbers, reader);
        let along = |copy: f64| first + copy * keys.get("repeat").map_or(0.0, |repeat| repeat.number("along"));
        let count = keys.get("repeat").map_or(1.0, |repeat| repeat.number("count"));
        let start = Start { first, own: along(self.expansion.objects[object].copy as f64), last: along(count - 1.0) };
        let play = written.chosen("play", &PLAYS)?;
        let is_endless = play == PlayMode::Loop && !written.has("to");
        let travel = if written.has("to") {
            distance_on_track(written, "to", track, numbers, reader) - start.first
        } else {
            whole_travel(&path, &start, is_endless, written.number("speed"))
        };

        let is_on_track = |distance: f64| path.is_closed || (-SLACK..=path.length() + SLACK).contains(&distance);
        let off_track = format!("this goes off its track, which is {:.2} m long", path.length());
        if !is_on_track(start.own) {
            reader.error(keys.span_of(if is_on_track(start.first) { "repeat" } else { "at" }), off_track);
            return None;
        }
        if written.has("to") && !is_on_track(start.own + travel) {
            reader.error(written.span_of("to"), off_track);
            return None;
        }
        let follow = Follow {
            start: start.own,
            travel,
            seconds: seconds(written, travel, reader)?,
            wait: written.number("wait"),
            play,
            ease: written.chosen("ease", &EASES)?,
            is_endless,
            offset: written.number("offset"),
            path,
        };
        Some(Follow { offset: follow.offset + phase * follow.cycle(), ..follow })
    }
}

impl<'a> Machines<'a> {
    /// The track that an object is a child of, and its entry.
    fn parent_track(&self, object: usize, reader: &mut Reader) -> Option<(usize, &'a LaidTrack)> {
        if let Some(parent) = self.expansion.objects[object].parent {
            let entry = self.expansion.objects[parent].entry;
            let built = &self.shapes[entry];
            if let Some(track) = &built.track {
                return Some((entry, track));
            }
            // A shape that failed has been reported.
            if built.shape.is_none() && self.expansion.keys(parent).has("shape") {
                return None;
            }
        }
        let span = self.expansion.keys(object).span_of("follow");
        reader.error_with(span, "`follow` needs a parent that is a track", "set `parent` to a track's id");
        None
    }
}

fn facing(keys: &Value) -> Facing {
    if !keys.table("follow").flag("turns") {
        Facing::Fixed
    } else if keys.flag("level") {
        Facing::Level
    } else {
        Facing::Floor
    }
}

/// The metres of a pass with no `to`. It is a whole lap, or else lasts until the foremost copy reaches the end.
fn whole_travel(path: &Path, start: &Start, is_endless: bool, speed: f64) -> f64 {
    if is_endless || path.is_closed {
        path.length().copysign(speed)
    } else if speed < 0.0 {
        -start.first.min(start.last)
    } else {
        path.length() - start.first.max(start.last)
    }
}

/// How long a pass of `travel` metres takes.
fn seconds(written: &Value, travel: f64, reader: &mut Reader) -> Option<f64> {
    let speed = written.number("speed");
    let (key, message, help) = if written.has("speed") && written.has("seconds") {
        ("seconds", "`follow` has both `speed` and `seconds`", "take out one of them")
    } else if travel.abs() <= SLACK {
        ("to", "this has no way to go along its track", "start it somewhere else with `at`, or set `follow.to`")
    } else if speed.abs() < SLOWEST {
        ("speed", "this follows at a speed of zero", "to make it wait, put it in a `group`")
    } else if speed < 0.0 && written.has("to") {
        ("speed", "`to` says which way it goes, so its speed cannot be negative", "take out the minus sign")
    } else {
        return Some(written.given_number("seconds").unwrap_or((travel / speed).abs().max(SHORTEST)));
    };
    reader.error_with(written.span_of(key), message, help);
    None
}
