//! The models that stand for mechanics: gems, coils, flags, wormholes, hinges, and a goal's lock and stars.

use std::collections::BTreeMap;

use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::sim::{Layout, State};
use tiltway::source::Value;
use tiltway::stage::Stage;

use super::bake::{bounds_of, scale_of};
use super::batch::{Finish, Meshes};
use super::outfit::Look;
use super::pattern::Pattern;
use super::pieces::{Act, Piece};
use super::signs::rgb;
use super::workshop::{Canvas, Workshop};

/// A pickup worth this much is the larger kind.
const PRECIOUS: f64 = 5.0;
/// Dark and light, for each pair of wormholes.
const WORMHOLES: [[u32; 2]; 4] =
    [[0x3a12a8, 0xe2b8ff], [0xb83a00, 0xffe29a], [0x00665c, 0xa8ffe0], [0xa8104e, 0xffc4dc]];

type Fit = fn(&mut Fitter, &Value);

const FITTINGS: [(&str, Fit); 6] = [
    ("pickup", gem),
    ("spring", coil),
    ("checkpoint", flags),
    ("wormhole", wormhole),
    ("seesaw", hinge),
    ("goal", goal),
];

pub fn all(shop: &mut Workshop, canvas: &mut Canvas, stage: &Stage) -> Vec<Piece> {
    let (state, mut layout, mut pieces) = (State::new(stage), Layout::new(stage), Vec::new());
    let pairs = &wormhole_pairs(stage);
    for (index, object) in stage.objects.iter().enumerate() {
        for (value, fit) in FITTINGS.iter().filter_map(|(key, fit)| Some((object.get(key)?, fit))) {
            if !Look::of(stage, index).is_invisible() {
                let scale = scale_of(&layout.frame(stage, &state, index, 1.0).place);
                fit(&mut Fitter { shop, canvas, stage, object: index, scale, pairs, pieces: &mut pieces }, value);
            }
        }
    }
    pieces
}

/// For each wormhole, which pair it is of, in the file's order.
fn wormhole_pairs(stage: &Stage) -> BTreeMap<usize, usize> {
    let mut firsts: Vec<_> = stage.links().iter().map(|&(entrance, exit)| entrance.min(exit)).collect();
    firsts.sort_unstable();
    firsts.dedup();
    let pair = |&(entrance, exit): &(usize, usize)| (entrance, firsts.partition_point(|&it| it < entrance.min(exit)));
    stage.links().iter().map(pair).collect()
}

/// Of an object's shape, in its own frame.
pub fn size(stage: &Stage, object: usize) -> DVec3 {
    stage.objects[object].shape.as_ref().map_or(DVec3::ZERO, |shape| bounds_of(shape).size())
}

struct Fitter<'a, 'w, 's> {
    shop: &'a mut Workshop<'w, 's>,
    canvas: &'a mut Canvas,
    stage: &'a Stage,
    object: usize,
    scale: DVec3,
    pairs: &'a BTreeMap<usize, usize>,
    pieces: &'a mut Vec<Piece>,
}

impl Fitter<'_, '_, '_> {
    fn model(&mut self, name: &str, rest: DAffine3, act: Act) {
        for part in &self.shop.model(&format!("fittings/{name}")).parts {
            self.meshes(&part.meshes, rest, act);
        }
    }

    fn meshes(&mut self, meshes: &Meshes, rest: DAffine3, act: Act) {
        let entity = self.shop.hang(self.canvas, self.canvas.root, meshes, default());
        self.pieces.push(Piece::new(entity, self.object, rest, act));
    }

    /// At a point of the object, upright along `up`, and at its true size whatever the object's scale.
    fn standing(&self, point: DVec3, up: DVec3) -> DAffine3 {
        let turn = Quat::from_rotation_arc(Vec3::Y, up.as_vec3().normalize_or(Vec3::Y)).as_dquat();
        DAffine3::from_translation(point) * DAffine3::from_scale(self.scale.recip()) * DAffine3::from_quat(turn)
    }

    /// A pattern across the opening of a gate.
    fn veil(&mut self, finish: &Finish, act: Act) {
        let meshes =
            self.shop.meshes(|batches| batches.rectangle(Vec3::Y * 1.25, Vec3::X * 1.5, Vec3::Y * 1.25, finish));
        self.meshes(&meshes, DAffine3::IDENTITY, act);
    }
}

fn gem(fitter: &mut Fitter, value: &Value) {
    if fitter.stage.objects[fitter.object].shape.is_none() {
        let name = if value.number("value") < PRECIOUS { "coin" } else { "gem" };
        fitter.model(name, fitter.standing(DVec3::ZERO, DVec3::Y), Act::Twirl);
    }
}

fn coil(fitter: &mut Fitter, value: &Value) {
    let Some(shape) = &fitter.stage.objects[fitter.object].shape else { return };
    let (way, bounds) = (value.vector("velocity").normalize_or(DVec3::Y), bounds_of(shape));
    // It stands on the top, unless the launch is mostly out of a thinner face.
    let axis = (way.abs() / (bounds.size() + 0.01)).max_position();
    let face = bounds.centre() + DVec3::AXES[axis] * way[axis].signum() * bounds.size() / 2.0;
    let foot = shape.mesh().and_then(|mesh| mesh.nearest(face, bounds.size().length())).unwrap_or(face);
    fitter.model("coil", fitter.standing(foot, way), Act::Squash);
}

fn flags(fitter: &mut Fitter, value: &Value) {
    let radius = value.number("radius");
    for (name, taken) in [("flag-waiting", false), ("flag-taken", true)] {
        for side in [-1.0, 1.0] {
            let rest =
                DAffine3::from_translation(DVec3::X * side * radius) * DAffine3::from_scale(DVec3::ONE.with_x(-side));
            fitter.model(name, rest, Act::WhileTaken(taken));
        }
    }
    let chequers = Finish { size: 0.25, pull: 2e-3, ..Finish::of(Pattern::Checks, Srgba::WHITE, rgb(0x20243a)) };
    let line = fitter
        .shop
        .meshes(|batches| batches.rectangle(Vec3::Y * 0.01, Vec3::X * radius as f32, Vec3::NEG_Z * 0.25, &chequers));
    fitter.meshes(&line, DAffine3::IDENTITY, Act::Nothing);
}

fn wormhole(fitter: &mut Fitter, _: &Value) {
    let [dark, light] = WORMHOLES[fitter.pairs.get(&fitter.object).map_or(0, |pair| pair % WORMHOLES.len())];
    let vortex = Finish::of(Pattern::Vortex, rgb(dark).with_alpha(0.85), rgb(light).with_alpha(0.95));
    fitter.veil(&Finish { size: 1.3, ..vortex.glowing(1.0) }, Act::Nothing);
    fitter.model("wormhole", DAffine3::IDENTITY, Act::Nothing);
}

fn hinge(fitter: &mut Fitter, value: &Value) {
    let (axis, size) = (value.vector("axis"), size(fitter.stage, fitter.object));
    for way in [axis, -axis].into_iter().filter(|_| size != DVec3::ZERO) {
        fitter.model("hinge", fitter.standing(way * size.dot(axis.abs()) / 2.0, way), Act::Nothing);
    }
}

fn goal(fitter: &mut Fitter, value: &Value) {
    if value.number("score") > 0.0 {
        fitter.model("lock", DAffine3::IDENTITY, Act::WhileShut);
    }
    let stars = value.number("warp").min(5.0) as u32;
    for star in (0..stars).filter(|_| stars > 1) {
        let aside = f64::from(star) - f64::from(stars - 1) / 2.0;
        let place = DVec3::new(aside * 1.25, 5.3 - 0.15 * aside * aside, 0.0);
        fitter.model("star", DAffine3::from_translation(place), Act::Twirl);
    }
    if stars > 1 && fitter.stage.objects[fitter.object].goal_model.as_ref().is_some_and(|model| model.has("tape")) {
        let shimmer = Finish::of(Pattern::Chevrons, rgb(0x19e07a).with_alpha(0.16), rgb(0x8dffb8).with_alpha(0.6));
        fitter.veil(&Finish { size: 1.0, detail: 1.0, ..shimmer.glowing(1.0) }, Act::Nothing);
    }
}
