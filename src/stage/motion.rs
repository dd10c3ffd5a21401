//! The keys that place and move an object.

use std::sync::Arc;

use super::machines;
use super::shapes::LaidTrack;
use crate::math::{DVec3, euler};
use crate::mechanics::HingeMount;
use crate::scene::{Animation, Channel, Ease, Frame, Key, Motion, PlayMode, Pose};
use crate::source::{Field, Kind, Reader, Value};

const EASES: [(&str, Ease); 6] = [
    ("linear", Ease::Linear),
    ("smooth", Ease::Smooth),
    ("spline", Ease::Spline),
    ("step", Ease::Step),
    ("in", Ease::In),
    ("out", Ease::Out),
];
pub(super) const PLAYS: [(&str, PlayMode); 3] =
    [("once", PlayMode::Once), ("loop", PlayMode::Loop), ("ping-pong", PlayMode::PingPong)];
pub(super) const LONGEST: f64 = 1e6;

pub(super) fn fields() -> [Field; 2] {
    let key = vec![
        Field::required("time", Kind::number(0.0, LONGEST, "s"), "When it is reached."),
        Field::optional("position", Kind::POSITION, "In place of the object's own."),
        Field::optional("rotation", Kind::ANGLES, "In place of the object's own. From 0 to 360 is one turn."),
        Field::optional("scale", Kind::SCALE, "In place of the object's own."),
        Field::optional("ease", Kind::named(&EASES), "For the way on from this key."),
    ];
    let animation = [
        Field::defaulted("play", Kind::named(&PLAYS), "loop", "A lap runs from 0 to the last key."),
        Field::defaulted(
            "ease",
            Kind::named(&EASES),
            "linear",
            "Between keys. `in` starts slowly, and `out` ends slowly. A step is a jump, which crosses nothing.",
        ),
        Field::defaulted("offset", Kind::number(-LONGEST, LONGEST, "s"), 0.0, "Added to its clock."),
        Field::defaulted(
            "relative",
            Kind::Flag,
            false,
            "Keys are added to the object's own position and rotation, and multiply its scale.",
        ),
        Field::required("keys", Kind::list(Kind::Table(key)), "Each channel runs between the keys that name it."),
    ];
    [
        Field::defaulted(
            "spin",
            Kind::Vector { max: 1e9, unit: "degrees a second" },
            DVec3::ZERO,
            "In its own frame, on top of its rotation.",
        ),
        Field::table("animation", "Keyed movement.", animation),
    ]
}

pub(super) fn rest_pose(keys: &Value) -> Pose {
    // A scale that is refused is replaced, so that loading can go on to find other mistakes.
    let scale = Some(keys.vector("scale")).filter(|scale| scale.abs().min_element() > 0.0).unwrap_or(DVec3::ONE);
    Pose { position: keys.vector("position"), rotation: keys.vector("rotation"), scale, pivot: keys.vector("pivot") }
}

/// The animation of an object with these keys.
pub(super) fn animation(object: &Value, reader: &mut Reader) -> Option<Arc<Animation>> {
    let written = object.get("animation")?;
    if !written.is_sound() {
        return None;
    }
    let mut keys: Vec<_> = written.list("keys").iter().collect();
    keys.sort_by(|a, b| a.number("time").total_cmp(&b.number("time")));
    let Some(lap) = keys.last().map(|key| key.number("time")) else {
        reader.error_with(
            written.span_of("keys"),
            "an animation has no keys",
            "add { time = 0, position = [0, 0, 0] }",
        );
        return None;
    };
    let play = written.chosen("play", &PLAYS)?;
    let ease = written.chosen("ease", &EASES)?;
    let [position, rotation, scale] = ["position", "rotation", "scale"].map(|name| {
        let mut own = Vec::<Key>::new();
        for (key, value) in keys.iter().filter_map(|key| Some((key, key.given_vector(name)?))) {
            let time = key.number("time");
            let value = match name {
                _ if !written.flag("relative") => value,
                "scale" => rest_pose(object).scale * value,
                _ => object.vector(name) + value,
            };
            if own.last().is_some_and(|last| time - last.time < 1e-6) {
                let message = format!("two keys set `{name}` at {time} s");
                reader.error_with(key.span_of("time"), message, "for a jump, give the key before it ease = \"step\"");
            } else {
                own.push(Key { time, value, ease: key.chosen("ease", &EASES).unwrap_or(ease) });
            }
        }
        let first = *own.first()?;
        let last = *own.last()?;
        let cyclic = play == PlayMode::Loop
            && own.len() > 2
            && first.value == last.value
            && first.time == 0.0
            && last.time == lap;
        Some(Channel::new(own, cyclic))
    });
    Some(Arc::new(Animation { play, lap, position, rotation, scale }))
}

/// An object's motion, if it has any. It is `phase` cycles ahead, and has no clock or machine of its own yet. A hinge comes
/// with its index in the timeline.
pub(super) fn motion(
    keys: &Value,
    animation: Option<Arc<Animation>>,
    phase: f64,
    hinge: Option<(usize, HingeMount)>,
) -> Option<Motion> {
    let rest = rest_pose(keys);
    let spin = keys.vector("spin");
    let written = keys.get("animation").map_or(0.0, |animation| animation.number("offset"));
    let offset = written + phase * animation.as_ref().map_or(0.0, |animation| animation.cycle());
    let spin_offset = if spin.length() > 1e-9 { phase * 360.0 / spin.length() } else { 0.0 };
    // The hinge turns before the object's own scale is applied, so a mirror in that must be undone.
    let mirror = rest.scale.signum();
    let hinge = hinge.map(|(index, mount)| (index, mount.axis * mirror * mirror.element_product(), mount.limit));
    let is_machine = machines::KEYS.iter().any(|key| keys.has(key));
    (animation.is_some() || is_machine || spin != DVec3::ZERO || hinge.is_some()).then_some(Motion {
        rest,
        animation,
        offset,
        spin,
        spin_offset,
        clock: None,
        top_rate: 1.0,
        hinge,
        wave: None,
        swing: None,
        roll: None,
        mount: None,
    })
}

/// What `repeat` and `at` put between the parent and one copy's own pose.
pub(super) fn copy_offset(keys: &Value, copy: f64, track: Option<&LaidTrack>, reader: &mut Reader) -> Frame {
    let repeat = keys.get("repeat");
    let step = repeat.map_or(Frame::IDENTITY, |repeat| {
        Frame::rigid(euler(repeat.vector("turn") * copy), repeat.vector("move") * copy)
    });
    let along = repeat.map_or(0.0, |repeat| repeat.number("along"));
    // What follows a track is put on it by its motion.
    if !keys.has("at") && along == 0.0 || keys.has("follow") {
        return step;
    }
    let span = keys.span_of(if keys.has("at") { "at" } else { "repeat" });
    let Some(laid @ LaidTrack { track, .. }) = track else {
        reader.error_with(span, "`at` and `along` need a parent that is a track", "set `parent` to a track's id");
        return step;
    };
    let distance = distance_on_track(keys, "at", laid, reader) + along * copy;
    if !(-1e-6..=track.length() + 1e-6).contains(&distance) {
        reader.error(span, format!("this goes off its track, which is {:.2} m long", track.length()));
    }
    let station = track.at(distance.clamp(0.0, track.length()));
    step * Frame::rigid(if keys.flag("level") { station.level } else { station.frame() }, station.position)
}

/// The metres along a track that a key of a table stands for. A key that is left out is the track's start.
pub(super) fn distance_on_track(table: &Value, key: &str, track: &LaidTrack, reader: &mut Reader) -> f64 {
    let Some(name) = table.given_text(key) else { return table.number(key) };
    track.distances.get(name).copied().unwrap_or_else(|| {
        let marks = track.distances.keys().map(String::as_str);
        reader.unknown(table.span_of(key), format!("the track has no mark `{name}`"), name, marks);
        0.0
    })
}
