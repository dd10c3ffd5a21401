//! The description of the keys that make machines.

use crate::math::DVec3;
use crate::scene::{BoneKind, Ease};
use crate::source::{Field, Kind, MAX_DISTANCE, MAX_SPEED};
use crate::stage::motion::{LONGEST, PLAYS};

/// The eases that make sense for a single stretch with no jump.
pub(super) const EASES: [(&str, Ease); 4] =
    [("linear", Ease::Linear), ("smooth", Ease::Smooth), ("in", Ease::In), ("out", Ease::Out)];
pub(super) const BONES: [(&str, BoneKind); 2] = [("thigh", BoneKind::Thigh), ("shin", BoneKind::Shin)];
/// The shortest period or pass, in seconds.
pub(super) const SHORTEST: f64 = 0.001;

pub(in crate::stage) fn fields() -> [Field; 7] {
    let wave = oscillation(Field::required("amplitude", Kind::POSITION, "How far it goes each way from its position."));
    let swing = oscillation(Field::required("amplitude", Kind::ANGLES, "How far it turns each way, as for `spin`."));
    [
        Field::defaulted("pivot", Kind::POSITION, DVec3::ZERO, "The point of its own frame about which it turns."),
        Field::table("wave", "It moves to and fro, in the parent's frame.", wave),
        Field::table("swing", "It turns to and fro, in its own frame, on top of its rotation.", swing),
        Field::table("follow", "It moves along the parent track, from `at`.", follow()),
        Field::table("roll", "It turns without slipping, as it or its parent travels.", roll()),
        Field::table("leg", "It is a foot, which stays planted while its parent travels, and then steps.", leg()),
        Field::optional(
            "bone",
            Kind::named(&BONES),
            "It joins its parent, a foot, to the hip. Its shape's height is its length.",
        ),
    ]
}

fn phase() -> Field {
    Field::defaulted("phase", Kind::number(-LONGEST, LONGEST, ""), 0.0, "How much of a cycle it is ahead.")
}

fn oscillation(amplitude: Field) -> [Field; 3] {
    let period = Field::defaulted("period", Kind::number(SHORTEST, LONGEST, "s"), 4.0, "There and back again.");
    [amplitude, period, phase()]
}

fn follow() -> [Field; 8] {
    let place = Kind::Either(vec![Kind::number(-MAX_DISTANCE, MAX_DISTANCE, "m"), Kind::Text]);
    [
        Field::defaulted(
            "speed",
            Kind::number(-MAX_SPEED, MAX_SPEED, "m/s"),
            4.0,
            "On average. A negative one goes towards the track's start.",
        ),
        Field::optional("seconds", Kind::number(SHORTEST, LONGEST, "s"), "In place of `speed`: how long a pass takes."),
        Field::optional("to", place, "Where a pass ends, written as `at` is. Without it, it uses the whole track."),
        Field::defaulted("play", Kind::named(&PLAYS), "loop", "A loop round a closed track has no jump."),
        Field::defaulted("ease", Kind::named(&EASES), "linear", "Over each pass."),
        Field::defaulted(
            "wait",
            Kind::number(0.0, LONGEST, "s"),
            0.0,
            "It stands still for this long before each pass.",
        ),
        Field::defaulted("offset", Kind::number(-LONGEST, LONGEST, "s"), 0.0, "Added to its clock."),
        Field::defaulted("turns", Kind::Flag, true, "Whether it turns with the track."),
    ]
}

fn roll() -> [Field; 4] {
    [
        Field::optional("radius", Kind::LENGTH, "To its rim or its corners, if not its shape's."),
        Field::optional("sides", Kind::whole(3, 1024), "It tumbles over this many, if not its shape's."),
        Field::defaulted("ease", Kind::named(&EASES), "linear", "Of a tumble, from each side to the next."),
        Field::defaulted("down", Kind::Direction, DVec3::NEG_Y, "Towards what it rolls on, in the parent's frame."),
    ]
}

fn leg() -> [Field; 6] {
    [
        Field::required("stride", Kind::LENGTH, "From one footprint to its next."),
        Field::optional(
            "lift",
            Kind::number(0.0, MAX_DISTANCE, "m"),
            "How high it steps. Without it, a quarter of the stride.",
        ),
        Field::defaulted("stance", Kind::number(0.1, 0.9, ""), 0.6, "How much of a cycle it is planted for."),
        phase(),
        Field::optional("hip", Kind::POSITION, "For bones: the way from the foot to the hip, in mid-stance."),
        Field::defaulted("knee", Kind::Direction, DVec3::NEG_Z, "For bones: the way that the knee points."),
    ]
}
