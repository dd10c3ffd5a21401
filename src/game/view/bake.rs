//! Turns a stage into as few meshes as it can: one set for all that is still, and one for each thing that moves.

use std::collections::BTreeMap;

use bevy::math::{Affine3A, DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::sim::{Layout, State};
use tiltway::stage::{BodyKind, Material, Object, Piece, Shape, Stage};

use super::batch::{Batches, Finish, Meshes};
use super::material::Layer;
use super::outfit::{ALL_ROUND, Look, Outfit};
use super::pattern::Pattern;
use super::signs::{self, Badges, Site};
use super::solid::Solid;
use super::textures::Textures;
use super::worlds::Palette;
use super::{trim, volumes};

/// Past these, a stage is drawn without trim, so that it still loads quickly.
const MOST_TRIMMED_OBJECTS: usize = 5_000;
const MOST_TRIMMED_TRIANGLES: usize = 300_000;
/// Spheres and streaks count for no triangles in a stage's limit, so the picture keeps them in bounds itself.
const SPHERE_TRIANGLES: usize = 2_000_000;
const MOST_FILLED_VOLUMES: usize = 1000;

/// Meshes that move and hide as one.
pub struct Part {
    /// The object that they follow, or `None` for all that is still.
    pub anchor: Option<usize>,
    /// Where they are in that object's frame.
    pub rest: DAffine3,
    pub meshes: Meshes,
}

/// What a stage file is being used for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Stage,
    /// Scenery, a runner or a fitting: nothing in it is a floor.
    Model,
}

/// An object with a shape, as it stands at the start.
pub struct Placed<'a> {
    pub index: usize,
    pub object: &'a Object,
    pub shape: &'a Shape,
    /// From its own frame to its part's.
    pub place: DAffine3,
    pub bounds: Bounds,
}

pub fn bake(
    stage: &Stage,
    role: Role,
    palette: &Palette,
    meshes: &mut Assets<Mesh>,
    images: &mut Assets<Image>,
) -> Vec<Part> {
    let (state, mut layout) = (State::new(stage), Layout::new(stage));
    let mut place = |object: usize| layout.frame(stage, &state, object, 1.0).place;
    let mut families = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for (index, anchor) in anchors(stage, &state).into_iter().enumerate() {
        if stage.objects[index].shape.is_some() && !Look::of(stage, index).is_invisible() {
            families.entry(anchor).or_default().push(index);
        }
    }
    let spheres = stage.objects.iter().filter(|object| matches!(object.shape, Some(Shape::Sphere(_)))).count();
    let (badges, textures, finest) = (Badges::new(stage), Textures::new(images), finest_sphere(role, spheres));
    let flips = stage.objects.iter().map(is_mirrored_by_its_keys).collect();
    let mut baker = Baker { stage, role, palette, badges, textures, finest, flips, trimmed: 0, filled: 0 };
    let part = |(anchor, members): (Option<usize>, Vec<usize>)| {
        let anchored = anchor.map_or(DAffine3::IDENTITY, &mut place);
        let origin = DAffine3::from_translation(anchored.translation);
        let placed = |&index: &usize| Placed::new(stage, index, origin.inverse() * place(index));
        let family: Vec<_> = members.iter().filter_map(placed).collect();
        let mut batches = Batches::default();
        family.iter().for_each(|placed| baker.add(&mut batches, placed, &family, anchor));
        Part { anchor, rest: anchored.inverse() * origin, meshes: batches.upload(meshes) }
    };
    families.into_iter().map(part).collect()
}

/// The most divisions along a side of each of a sphere's six faces.
fn finest_sphere(role: Role, spheres: usize) -> u32 {
    let affordable = (SPHERE_TRIANGLES / (12 * spheres.max(1))).isqrt() as u32;
    affordable.clamp(2, if role == Role::Model { 7 } else { 32 })
}

/// For each object, the nearest of itself and its ancestors that moves or hides of its own accord.
fn anchors(stage: &Stage, state: &State) -> Vec<Option<usize>> {
    const LIVELY: [&str; 6] = ["animation", "spin", "seesaw", "prop", "pickup", "bumper"];
    let is_anchor = |index: usize| {
        let object = &stage.objects[index];
        let hides = state.is_shown(stage, index) != object.parent.is_none_or(|parent| state.is_shown(stage, parent));
        hides || object.group.is_some() || LIVELY.iter().any(|key| object.get(key).is_some())
    };
    let own: Vec<_> = (0..stage.objects.len()).map(is_anchor).collect();
    (0..own.len()).map(|index| lineage(stage, index).find(|&member| own[member])).collect()
}

fn is_mirrored_by_its_keys(object: &Object) -> bool {
    let keys = object.get("animation").map_or(&[][..], |animation| animation.list("keys"));
    let volumes = || keys.iter().map(|key| key.vector("scale").element_product());
    volumes().any(|volume| volume < 0.0) && volumes().any(|volume| volume > 0.0)
}

/// An object, and then its ancestors.
pub fn lineage(stage: &Stage, object: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(object), |&child| stage.objects[child].parent)
}

pub fn bounds_of(shape: &Shape) -> Bounds {
    match shape {
        Shape::Built(mesh) => mesh.bounds(),
        Shape::Model(model) => model.mesh.bounds(),
        Shape::Sphere(radius) => Bounds::around(DVec3::ZERO, *radius),
    }
}

pub fn scale_of(place: &DAffine3) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| place.matrix3.col(axis).length()))
}

impl<'a> Placed<'a> {
    fn new(stage: &'a Stage, index: usize, place: DAffine3) -> Option<Self> {
        let object = &stage.objects[index];
        let shape = object.shape.as_ref()?;
        Some(Self { index, object, shape, place, bounds: bounds_of(shape).transformed(&place).grown(0.1) })
    }

    /// From its own frame in metres, as a [`Solid`] has it, to its part's.
    pub fn unscaled(&self) -> Affine3A {
        (self.place * DAffine3::from_scale(scale_of(&self.place).recip())).as_affine3a()
    }

    fn is_flush_with(&self, point: DVec3) -> bool {
        let Some(mesh) = self.shape.mesh().filter(|_| self.bounds.holds(Bounds::around(point, 0.0))) else {
            return false;
        };
        let reach = f64::from(trim::FLUSH);
        mesh.nearest(self.place.inverse().transform_point3(point), reach / scale_of(&self.place).min_element())
            .is_some_and(|near| self.place.transform_point3(near).distance(point) <= reach)
    }
}

struct Baker<'a> {
    stage: &'a Stage,
    role: Role,
    palette: &'a Palette,
    badges: Badges,
    textures: Textures<'a>,
    finest: u32,
    /// For each object, whether it turns into its mirror image during a run.
    flips: Vec<bool>,
    trimmed: usize,
    filled: usize,
}

impl Baker<'_> {
    fn add(&mut self, batches: &mut Batches, placed: &Placed, family: &[Placed], anchor: Option<usize>) {
        let (look, scale) = (Look::of(self.stage, placed.index), scale_of(&placed.place).as_vec3());
        let site = Site { object: placed.object, look: &look, size: bounds_of(placed.shape).size().as_vec3() * scale };
        let group =
            anchor.and_then(|anchor| lineage(self.stage, anchor).find_map(|member| self.stage.objects[member].group));
        if placed.object.body == BodyKind::Trigger && self.filled < MOST_FILLED_VOLUMES {
            self.filled += 1;
            volumes::fill(batches, placed);
        }
        let flips = lineage(self.stage, placed.index).any(|member| self.flips[member]);
        for (mut solid, piece) in self.solids(placed, scale) {
            // A mirror swaps a triangle's sides, so neither may be left out.
            solid.is_closed &= !flips;
            let outfit = self.outfit(&site, group, piece.as_ref());
            for (finish, zones) in &outfit.coats {
                solid.paint(batches, placed.unscaled(), finish, |zone| zones.contains(&zone));
            }
            if let Some(finish) = &outfit.trim {
                // Through glass, the trim of the far side shows too.
                let is_opaque = outfit.coats.iter().all(|(finish, _)| finish.coat.layer != Layer::Clear);
                solid.is_closed &= is_opaque;
                self.trim(batches, &solid, placed, family, finish);
            }
        }
    }

    fn solids(&self, placed: &Placed, scale: Vec3) -> Vec<(Solid, Option<Piece>)> {
        match placed.shape {
            Shape::Built(mesh) => vec![(Solid::built(mesh, scale), None)],
            Shape::Model(model) => {
                model.pieces().into_iter().map(|piece| (Solid::piece(&piece, scale), Some(piece))).collect()
            }
            Shape::Sphere(radius) => {
                let radius = *radius as f32 * scale.x;
                vec![(Solid::sphere(radius, ((radius.sqrt() * 8.0) as u32).max(4).min(self.finest)), None)]
            }
        }
    }

    fn outfit(&mut self, site: &Site, group: Option<usize>, piece: Option<&Piece>) -> Outfit {
        let is_model = self.role == Role::Model || site.object.part_of.is_some();
        let body = if is_model { BodyKind::None } else { site.object.body };
        let signs = signs::of(site, self.badges.of(site.object, group));
        if body == BodyKind::Trigger {
            let veils = signs.into_iter().map(|sign| (sign.finish.on(Layer::Clear), ALL_ROUND));
            return Outfit { coats: veils.collect(), trim: None };
        }
        let own = piece.and_then(own_colour);
        let mut outfit = Outfit::new(site.look, self.palette, body, own, site.size.max_element());
        if let Some(material) =
            piece.and_then(|piece| piece.material.as_ref()).filter(|_| site.look.pattern().is_none())
        {
            self.dress_as_modelled(&mut outfit, material, site.look);
        }
        outfit.with_signs(signs)
    }

    fn dress_as_modelled(&mut self, outfit: &mut Outfit, material: &Material, look: &Look) {
        let glow = if material.unlit { 1.0 } else { Vec3::from(material.emissive).max_element().min(1.0) };
        let texture = material.texture.as_ref().map(|texture| self.textures.of(texture));
        let paper = outfit.coats[0].0.paper;
        for (finish, _) in &mut outfit.coats {
            finish.glow = look.number("glow").unwrap_or(glow);
            finish.gloss = look.number("gloss").unwrap_or((1.0 - material.roughness).powi(2).max(0.1));
            if let Some(texture) = &texture {
                (finish.coat.pattern, finish.coat.texture) = (Pattern::Texture, texture.clone());
                (finish.size, finish.paper) = (1.0, paper);
            }
            if material.blends {
                finish.coat.layer = Layer::Clear;
                (finish.paper.alpha, finish.ink.alpha) = (material.colour[3], material.colour[3]);
            }
        }
        outfit.trim.take_if(|_| texture.is_some() && look.colour("trim").is_none());
    }

    fn trim(&mut self, batches: &mut Batches, solid: &Solid, placed: &Placed, family: &[Placed], finish: &Finish) {
        self.trimmed += solid.triangles.len();
        if self.trimmed > MOST_TRIMMED_TRIANGLES || family.len() > MOST_TRIMMED_OBJECTS {
            return;
        }
        let is_near = |other: &&Placed| other.object.body == BodyKind::Hard && other.bounds.meets(placed.bounds);
        let (neighbours, place): (Vec<_>, _) = (family.iter().filter(is_near).collect(), placed.unscaled());
        let is_flush = |point: Vec3| {
            let point = place.transform_point3(point).as_dvec3();
            neighbours.iter().any(|other| other.is_flush_with(point))
        };
        let strips = trim::strips(&solid.positions, &solid.triangles, is_flush);
        trim::paint(&strips, batches.of(&solid.coat(finish)), place, finish);
    }
}

/// Nothing for a piece that its maker left unpainted.
fn own_colour(piece: &Piece) -> Option<Srgba> {
    let colour =
        piece.material.as_ref().map(|material| material.colour).or((!piece.colours.is_empty()).then_some([1.0; 4]));
    colour.map(|colour| Srgba::from(LinearRgba::from_f32_array(colour)).with_alpha(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_many_spheres_there_are_they_fit_the_limit_of_triangles() {
        assert_eq!(finest_sphere(Role::Stage, 100), 32);
        for spheres in [200, 5000, 100_000] {
            assert!(Solid::sphere(1.0, finest_sphere(Role::Stage, spheres)).triangles.len() * spheres <= 5_000_000);
        }
    }
}
