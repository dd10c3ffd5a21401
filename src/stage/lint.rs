//! Mistakes that show only once a stage's objects have their shapes and places.

mod hidden;
pub(super) mod no_effect;

use super::build::PlacedScene;
use super::{BodyKind, Object, Shape, Stage, machines, party};
use crate::math::{Bounds, DVec3, is_uniform};
use crate::mechanics::{Pickup, When};
use crate::physics::{BALL_RADIUS, Meter, SolidSearch, Space};
use crate::scene::{Ease, Motion, Poses};
use crate::source::{MAX_SPEED, Reader, Span};

/// The range of a whole chain of scales, and the farthest that it may put anything, within which rounding is harmless.
const SCALES: std::ops::RangeInclusive<f64> = 1e-6..=1e6;
const FARTHEST: f64 = 1e9;
/// The most work that is spent on looking for wormholes inside solids.
const WORMHOLE_WORK: u64 = 4_000_000;
const ROOM_HELP: &str =
    "a goal or a wormhole is in there too, so the ball stays in. If it is a room, turn its faces inwards";

pub(super) fn check_objects(objects: &[Object], order: &[usize], placed: &PlacedScene, reader: &mut Reader) {
    let scene = &placed.scene;
    let mut poses = Poses::new(scene);
    // For each object, where an uneven scale is written on it or on an ancestor.
    let mut unevenness: Vec<Option<Span>> = vec![None; objects.len()];
    for &index in order {
        let object = &objects[index];
        let motion = scene.nodes[index].motion.as_deref();
        unevenness[index] = check_scale(object, motion, reader).or_else(|| unevenness[object.parent?]);
        let place = poses.frame(scene, &placed.timeline, index, 1.0).place;
        if let Some(Shape::Sphere(_)) = object.shape
            && let Some(culprit) = unevenness[index]
            && (object.moves || !is_uniform(place.matrix3))
        {
            let help = "use one scale on all three axes, or make the shape a lathe";
            reader.error_with(culprit, "this uneven scale reaches a true sphere", help);
        }
        let size = own_bounds(object).join(Bounds::around(DVec3::ZERO, 0.0)).transformed(&place);
        let axes = [place.matrix3.x_axis, place.matrix3.y_axis, place.matrix3.z_axis];
        if !axes.iter().all(|axis| SCALES.contains(&axis.length())) {
            let message = "with its parents' this scale is past the limit of a million times, either way";
            reader.error(object.keys.span_of("scale"), message);
        } else if !Bounds::around(DVec3::ZERO, FARTHEST).holds(size) {
            reader.error(object.keys.span, "this object reaches past the limit of a million km");
        }
    }
    if scene.nodes.iter().any(|node| node.motion.is_some()) {
        check_speeds(objects, order, placed, reader);
    }
}

fn own_bounds(object: &Object) -> Bounds {
    match &object.shape {
        Some(Shape::Sphere(radius)) => Bounds::around(DVec3::ZERO, *radius),
        shape => shape.as_ref().and_then(Shape::mesh).map_or(Bounds::EMPTY, |mesh| mesh.bounds()),
    }
}

/// Refuses a scale that is ever zero. Gives the span of one that is uneven.
fn check_scale(object: &Object, motion: Option<&Motion>, reader: &mut Reader) -> Option<Span> {
    let is_uneven = |scale: DVec3| scale.abs().min_element() != scale.abs().max_element();
    let own = object.keys.vector("scale");
    let span = object.keys.span_of("scale");
    if own.abs().min_element() == 0.0 {
        reader.error_with(span, "a scale of zero flattens the object", "to make it vanish, use `hidden` or a rule");
    }
    let Some(channel) = motion.and_then(|motion| motion.animation.as_ref()?.scale.as_ref()) else {
        return is_uneven(own).then_some(span);
    };
    let range = channel.range();
    let span = object.keys.span_of("animation");
    let only_jumps = channel.keys.iter().rev().skip(1).all(|key| key.ease == Ease::Step);
    let has_zero = channel.keys.iter().any(|key| key.value.abs().min_element() < *SCALES.start());
    if has_zero || !only_jumps && (range.min * range.max).min_element() <= 0.0 {
        reader.error_with(span, "these keys take a scale through zero", "to make it vanish, use a rule that hides it");
    }
    channel.keys.iter().any(|key| is_uneven(key.value)).then_some(span)
}

fn check_speeds(objects: &[Object], order: &[usize], placed: &PlacedScene, reader: &mut Reader) {
    let bodies =
        objects.iter().map(|object| if object.body == BodyKind::None { Bounds::EMPTY } else { own_bounds(object) });
    let mut carried: Vec<_> = bodies.collect();
    for &index in order.iter().rev() {
        let object = &objects[index];
        let bounds = carried[index];
        let motion = placed.scene.nodes[index].motion.as_ref();
        let speeds = motion.map_or([0.0; 2], |motion| motion.surface_speeds(bounds));
        let top_rate = motion.map_or(1.0, |motion| motion.fastest_rate());
        let of_machine = motion.into_iter().flat_map(|motion| machines::surface_speeds(motion, bounds));
        for (key, speed) in ["spin", "animation"].into_iter().zip(speeds).chain(of_machine) {
            let speed = speed * top_rate;
            if speed > MAX_SPEED {
                let cause =
                    if top_rate > 1.0 { format!(", at a rule's `speed` of {top_rate},") } else { String::new() };
                let message = format!(
                    "`{key}`{cause} gives a surface speed of {speed:.0} m/s, past the limit of {MAX_SPEED} m/s"
                );
                reader.error(object.keys.span_of(key), message);
            }
        }
        if let Some(parent) = object.parent {
            carried[parent] = carried[parent].join(bounds.transformed(&placed.locals[index].place));
        }
    }
}

fn can_happen(stage: &Stage, when: When, index: usize) -> bool {
    let object = &stage.objects[index];
    let watch = stage.rules.watches.of_object(index);
    match when {
        When::Touch | When::Release => object.body == BodyKind::Hard || object.goal_model.is_some(),
        When::Enter | When::Exit => object.body == BodyKind::Trigger,
        When::Collect => object.has::<Pickup>(),
        When::End => watch.is_some_and(|watch| watch.laps.is_some()),
        When::Rewound => watch.is_some_and(|watch| watch.clock.is_some()),
        When::Start => true,
    }
}

/// What an object must be for an event to happen to it.
fn needs_of(when: When, object: &Object) -> &'static str {
    match when {
        When::End => "`end` needs an `animation` or a `follow` of the object's own",
        When::Rewound => "`rewound` needs an object that moves, and is in a group",
        _ if object.keys.has("use") && object.shape.is_none() => {
            "it does not hear the shapes of the part that it uses, so give it a `shape` of its own"
        }
        _ => "`touch` and `release` need a hard shape, `enter` and `exit` a trigger, and `collect` a pickup",
    }
}

/// Warns of what can be played, but is unlikely to be meant.
pub(super) fn warn(stage: &Stage, order: &[usize], reader: &mut Reader) {
    let document = &stage.document;
    if stage.goals().next().is_none() && !stage.is_arena() {
        let as_arena = if document.has("party") { ", or name its modes in `party.modes`" } else { "" };
        let help = format!("add an object with goal.model = \"gate\"{as_arena}");
        reader.warn(document.span_of("name"), "this stage has no goal", help);
    }
    for (start, written) in [(&stage.start, document.table("start"))].into_iter().chain(party::written_starts(stage)) {
        if let Some(help) = start_in_solid(stage, start.position) {
            reader.warn(written.span_of("position"), "the ball starts inside a solid", help);
        }
    }
    warn_of_starts_over_nothing(stage, reader);
    warn_of_buried_wormholes(stage, reader);
    if stage.medals.is_some_and(|medals| !medals.is_sorted()) {
        reader.warn(
            document.span_of("medals"),
            "the medals are out of order",
            "gold is shorter than silver, and silver than bronze",
        );
    }
    if stage.author_time.zip(stage.medals).is_some_and(|(author, [gold, ..])| author > gold) {
        let span = document.table("medals").span_of("author");
        reader.warn(span, "the author time is slower than gold", "make it no longer than gold, or leave it out");
    }
    hidden::warn(stage, reader);
    no_effect::warn(stage, order, reader);
    for (index, object) in stage.objects.iter().enumerate() {
        for rule in object.keys.list("on") {
            if let Some(when) = rule.chosen("when", &When::NAMES).filter(|&when| !can_happen(stage, when, index)) {
                reader.warn(rule.span_of("when"), "this never happens to this object", needs_of(when, object));
            }
        }
        if object.body == BodyKind::Trigger
            && object.shape.as_ref().and_then(Shape::mesh).is_some_and(|mesh| !mesh.is_closed())
        {
            reader.warn(
                object.keys.span_of("shape"),
                "this trigger is not closed, so it has no inside",
                "fill its holes",
            );
        }
        if object.body == BodyKind::Trigger
            && let Some(Shape::Model(model)) = &object.shape
            && model.mesh.is_closed()
            && model.mesh.has_empty_shell()
        {
            let name = object.id.as_deref().map_or("this trigger".into(), |id| format!("`{id}`"));
            let message = format!("{name} has a part with no inside: it is flat, or has each of its faces twice");
            reader.warn(object.keys.span_of("shape"), message, "export it with one side to each face");
        }
    }
}

/// What becomes of a ball that starts inside a solid, if it does.
fn start_in_solid(stage: &Stage, start: DVec3) -> Option<&'static str> {
    let Stage { service, scene, timeline, .. } = stage;
    let mut meter = Meter::UNLIMITED;
    let mut space =
        Space { service, scene, timeline, poses: &mut Poses::new(scene), meter: &mut meter, sunk: DVec3::ZERO };
    let search = &mut SolidSearch::new();
    if space.is_buried(start, search) {
        return Some("it is moved out. `position` is the ball's centre, which is 0.5 above a floor");
    }
    space.is_in_room(start, search).then_some(ROOM_HELP)
}

/// A ball that is thrown may be meant to land elsewhere.
fn warn_of_starts_over_nothing(stage: &Stage, reader: &mut Reader) {
    let mut poses = Poses::new(&stage.scene);
    let mut meter = Meter::UNLIMITED;
    let mut space = stage.space(&stage.timeline, &mut poses, &mut meter);
    for (start, written) in party::written_starts(stage).filter(|(start, _)| start.velocity == DVec3::ZERO) {
        let drop = DVec3::NEG_Y * (start.position.y - stage.extent.min.y).max(0.0);
        if stage.physics.gravity > 0.0 && space.cast_ray(1.0, start.position, drop, |_| true).is_none() {
            reader.warn(written.span_of("position"), "this start has no floor beneath it", "move it over the arena");
        }
    }
}

fn warn_of_buried_wormholes(stage: &Stage, reader: &mut Reader) {
    let Stage { service, scene, timeline, .. } = stage;
    let meter = &mut Meter::allowing(WORMHOLE_WORK);
    let mut space = Space { service, scene, timeline, poses: &mut Poses::new(scene), meter, sunk: DVec3::ZERO };
    let search = &mut SolidSearch::new();
    for &(_, exit) in stage.links() {
        if space.meter.is_exhausted() {
            break;
        }
        // Just in front of the opening, where a rolling ball's centre comes out.
        let frame = space.frame(exit, 1.0);
        let front = frame.origin() + (frame.turn.y_axis + frame.turn.z_axis) * BALL_RADIUS;
        let help = if space.is_in_room(front, search) {
            ROOM_HELP
        } else if space.solid_at(1.0, front, search).is_some() {
            "the ball is moved out. If it is a room, turn its faces inwards, or build it of walls"
        } else {
            continue;
        };
        reader.warn(stage.objects[exit].keys.span, "this wormhole opens inside a solid", help);
    }
}
