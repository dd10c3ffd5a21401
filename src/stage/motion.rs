//! The keys that place and move an object.

use std::sync::Arc;

use super::machines;
use crate::math::DVec3;
use crate::mechanics::HingeMount;
use crate::scene::{Animation, Channel, Ease, Key, Motion, PlayMode, Pose};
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

/// Its pose with the first key of each channel, which is where its animation begins.
pub(super) fn starting_pose(object: &Value) -> Pose {
    let rest = rest_pose(object);
    let first = |channel| {
        let setting = object.get("animation")?.list("keys").iter().filter(|key| key.given_vector(channel).is_some());
        let key = setting.min_by(|a, b| a.number("time").total_cmp(&b.number("time")))?;
        Some(keyed_value(object, channel, key.given_vector(channel)?))
    };
    let position = first("position").unwrap_or(rest.position);
    let rotation = first("rotation").unwrap_or(rest.rotation);
    let scale = first("scale").filter(|scale| scale.abs().min_element() > 0.0).unwrap_or(rest.scale);
    Pose { position, rotation, scale, ..rest }
}

/// What a key's value comes to, in an object's animation that may be relative.
fn keyed_value(object: &Value, channel: &str, value: DVec3) -> DVec3 {
    match channel {
        _ if !object.table("animation").flag("relative") => value,
        "scale" => rest_pose(object).scale * value,
        _ => object.vector(channel) + value,
    }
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
            let value = keyed_value(object, name, value);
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
