//! The models that stand for mechanics, such as gems, coils and flags. Their files are in `assets/worlds/fittings`.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::mechanics::{Checkpoint, Goal, Magnet, Pickup, Seesaw, Spring};
use tiltway::stage::Stage;

use super::batch::{Batches, Finish};
use super::colour::rgb;
use super::pattern::Pattern;
use super::placed::{Subject, bounds_of};

/// A pickup worth this much is a gem, and a lesser one is a coin.
const GEM_VALUE: u32 = 5;
const MOST_STARS: u32 = 5;
/// Squares of the pattern from a magnet to the rim of its range, and the sides of that rim.
const FIELD_SQUARES: f32 = 4.5;
const FIELD_SIDES: usize = 64;
/// Dark and light, for each pair of wormholes.
const WORMHOLE_COLOURS: [[u32; 2]; 4] =
    [[0x3a12a8, 0xe2b8ff], [0xb83a00, 0xffe29a], [0x00665c, 0xa8ffe0], [0xa8104e, 0xffc4dc]];

/// Something that is drawn with an object, and moves and hides with it.
pub struct Fitting {
    pub shape: FittingShape,
    /// Where it is in the object's frame.
    pub rest: DAffine3,
    pub animation: MeshAnimation,
}

pub enum FittingShape {
    /// The name of one of the game's own models.
    Model(&'static str),
    Polygons(Batches),
}

/// What meshes do besides following their object.
#[derive(Clone, Copy, PartialEq)]
pub enum MeshAnimation {
    None,
    /// Grows and shrinks when its object throws the ball.
    Swell,
    /// Bounces along Y when its object throws the ball.
    Squash,
    /// Turns and bobs.
    Twirl,
    ShownWhileShut,
    /// Shown while its object is the checkpoint that a fall returns to.
    ShownWhileActive,
    ShownWhileInactive,
}

impl Fitting {
    fn model(name: &'static str, rest: DAffine3, animation: MeshAnimation) -> Self {
        Self { shape: FittingShape::Model(name), rest, animation }
    }

    /// A rectangle that reaches `across` and `along` from its centre.
    fn rectangle(centre: Vec3, across: Vec3, along: Vec3, finish: &Finish) -> Self {
        let mut batches = Batches::fading();
        batches.rectangle(centre, across, along, finish);
        Self { shape: FittingShape::Polygons(batches), rest: DAffine3::IDENTITY, animation: MeshAnimation::None }
    }

    /// A pattern across the opening of a gate.
    fn curtain(finish: &Finish) -> Self {
        Self::rectangle(Vec3::Y * 1.25, Vec3::X * 1.5, Vec3::Y * 1.25, finish)
    }
}

/// At a point of the object, upright along `up`, and at its true size whatever the object's scale.
fn standing(subject: &Subject, point: DVec3, up: DVec3) -> DAffine3 {
    let turn = Quat::from_rotation_arc(Vec3::Y, up.as_vec3().normalize_or(Vec3::Y)).as_dquat();
    DAffine3::from_translation(point) * DAffine3::from_scale(subject.scale.recip()) * DAffine3::from_quat(turn)
}

/// Nothing for a pickup that has a shape of its own.
pub fn coin_or_gem(pickup: &Pickup, subject: &Subject) -> Option<Fitting> {
    let name = if pickup.value < GEM_VALUE { "fittings/coin" } else { "fittings/gem" };
    let rest = standing(subject, DVec3::ZERO, DVec3::Y);
    subject.object.shape.is_none().then(|| Fitting::model(name, rest, MeshAnimation::Twirl))
}

pub fn coil(spring: &Spring, subject: &Subject) -> Option<Fitting> {
    let shape = subject.object.shape.as_ref()?;
    let direction = spring.velocity.normalize_or(DVec3::Y);
    let bounds = bounds_of(shape);
    // It stands on the top, unless the launch is mostly out of a thinner face.
    let axis = (direction.abs() / (bounds.size() + 0.01)).max_position();
    let face = bounds.centre() + DVec3::AXES[axis] * direction[axis].signum() * bounds.size() / 2.0;
    let foot = shape.mesh().and_then(|mesh| mesh.nearest(face, bounds.size().length())).unwrap_or(face);
    Some(Fitting::model("fittings/coil", standing(subject, foot, direction), MeshAnimation::Squash))
}

/// Two flags, and a chequered line between them.
pub fn checkpoint(checkpoint: &Checkpoint) -> Vec<Fitting> {
    let mut fittings = Vec::new();
    for side in [-1.0, 1.0] {
        let mirror = DAffine3::from_scale(DVec3::ONE.with_x(-side));
        let rest = DAffine3::from_translation(DVec3::X * side * checkpoint.radius) * mirror;
        fittings.push(Fitting::model("fittings/flag-waiting", rest, MeshAnimation::ShownWhileInactive));
        fittings.push(Fitting::model("fittings/flag-taken", rest, MeshAnimation::ShownWhileActive));
    }
    let chequers = Finish { size: 0.25, depth_bias: 2e-3, ..Finish::of(Pattern::Checks, Srgba::WHITE, rgb(0x20243a)) };
    let across = Vec3::X * checkpoint.radius as f32;
    fittings.push(Fitting::rectangle(Vec3::Y * 0.01, across, Vec3::NEG_Z * 0.25, &chequers));
    fittings
}

/// For each wormhole, which pair it is of, in the file's order.
pub struct WormholePairs(BTreeMap<usize, usize>);

impl WormholePairs {
    pub fn new(stage: &Stage) -> Self {
        let mut firsts: Vec<_> = stage.links().iter().map(|&(entrance, exit)| entrance.min(exit)).collect();
        firsts.sort_unstable();
        firsts.dedup();
        let mut pairs = BTreeMap::new();
        for &(entrance, exit) in stage.links() {
            pairs.insert(entrance, firsts.partition_point(|&first| first < entrance.min(exit)));
        }
        Self(pairs)
    }
}

pub fn wormhole(subject: &Subject, pairs: &WormholePairs) -> [Fitting; 2] {
    let pair = pairs.0.get(&subject.index).copied().unwrap_or(0);
    let [dark, light] = WORMHOLE_COLOURS[pair % WORMHOLE_COLOURS.len()];
    let vortex = Finish::of(Pattern::Vortex, rgb(dark).with_alpha(0.85), rgb(light).with_alpha(0.95));
    [
        Fitting::curtain(&Finish { size: 1.3, ..vortex.glowing(1.0) }),
        Fitting::model("fittings/wormhole", DAffine3::IDENTITY, MeshAnimation::None),
    ]
}

/// The two ends of a seesaw's axle. Nothing for a seesaw that has no shape.
pub fn hinges(seesaw: &Seesaw, subject: &Subject) -> Vec<Fitting> {
    let size = subject.local_size();
    if size == DVec3::ZERO {
        return Vec::new();
    }
    let pivot = subject.object.pivot().reject_from_normalized(seesaw.axis);
    let hinge = |direction: DVec3| {
        let end = pivot + direction * size.dot(seesaw.axis.abs()) / 2.0;
        Fitting::model("fittings/hinge", standing(subject, end, direction), MeshAnimation::None)
    };
    vec![hinge(seesaw.axis), hinge(-seesaw.axis)]
}

/// A lock for a goal that needs a score, and stars for one that warps.
pub fn goal(goal: &Goal, subject: &Subject) -> Vec<Fitting> {
    let mut fittings = Vec::new();
    if goal.score > 0 {
        fittings.push(Fitting::model("fittings/lock", DAffine3::IDENTITY, MeshAnimation::ShownWhileShut));
    }
    if goal.warp <= 1 {
        return fittings;
    }
    let stars = goal.warp.min(MOST_STARS);
    for star in 0..stars {
        let aside = f64::from(star) - f64::from(stars - 1) / 2.0;
        let place = DVec3::new(aside * 1.25, 5.3 - 0.15 * aside * aside, 0.0);
        fittings.push(Fitting::model("fittings/star", DAffine3::from_translation(place), MeshAnimation::Twirl));
    }
    if subject.object.goal_model.as_ref().is_some_and(|model| model.has("tape")) {
        let shimmer = Finish::of(Pattern::Chevrons, rgb(0x19e07a).with_alpha(0.16), rgb(0x8dffb8).with_alpha(0.6));
        fittings.push(Fitting::curtain(&Finish { size: 1.0, detail: 1.0, ..shimmer.glowing(1.0) }));
    }
    fittings
}

/// A horseshoe, above the object's shape if it has one, and a disc of arrows out to the magnet's range.
pub fn magnet(magnet: &Magnet, subject: &Subject) -> [Fitting; 2] {
    let name = if magnet.pushes { "fittings/magnet-push" } else { "fittings/magnet-pull" };
    let top = subject.object.shape.as_ref().map_or(0.0, |shape| bounds_of(shape).max.y);
    let horseshoe = Fitting::model(name, standing(subject, DVec3::Y * top, DVec3::Y), MeshAnimation::Twirl);

    let colour = rgb(if magnet.pushes { 0x1668f0 } else { 0xf0233c });
    let arrows = Finish::of(Pattern::Field, colour.with_alpha(0.1), colour.with_alpha(0.9)).glowing(1.0);
    let detail = if magnet.pushes { FIELD_SQUARES } else { -FIELD_SQUARES };
    let rim: [_; FIELD_SIDES] = std::array::from_fn(|corner| {
        let direction = Vec2::from_angle(TAU * corner as f32 / FIELD_SIDES as f32);
        let position = Vec3::new(direction.x, 0.0, -direction.y) * magnet.range as f32;
        (position, direction * FIELD_SQUARES)
    });
    let mut batches = Batches::fading();
    batches.polygon(rim, &Finish { detail, depth_bias: 2e-3, ..arrows });
    let rest = standing(subject, DVec3::ZERO, DVec3::Y);
    [horseshoe, Fitting { shape: FittingShape::Polygons(batches), rest, animation: MeshAnimation::None }]
}
