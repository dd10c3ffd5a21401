//! Turns a stage into as few meshes as it can: one group for all that is still, and one for each thing that moves.
//!
//! It is slow for a large stage, and touches nothing of Bevy's world, so it runs in the background.

use std::collections::BTreeMap;

use bevy::math::DAffine3;
use bevy::prelude::*;
use tiltway::camera::is_avoided;
use tiltway::pausing::pause;
use tiltway::sim::{Layout, State};
use tiltway::stage::{BodyKind, Object, Shape, Stage, Submesh};

use super::appearance::MechanicAppearance;
use super::asset_buffer::AssetBuffer;
use super::badges::Badges;
use super::batch::{Batches, Finish, Meshes};
use super::fittings::{Fitting, MeshAnimation, WormholePairs};
use super::floor_colour::floor_colour;
use super::markings::Marking;
use super::material::{DrawLayer, Role};
use super::occlusion::OcclusionBaker;
use super::placed::{PlacedShape, Subject};
use super::solid::Solid;
use super::style::{BaseStyle, Coat, ShapeStyle};
use super::textures::TextureCache;
use super::worlds::Palette;
use super::{gltf_style, trim};

/// Past these, a stage is drawn without trim, so that it still loads quickly.
const MOST_TRIMMED_OBJECTS: usize = 5_000;
const MOST_TRIMMED_TRIANGLES: usize = 300_000;
/// Spheres and streaks count for no triangles in a stage's limit, so the picture keeps them in bounds itself.
const SPHERE_TRIANGLES: usize = 2_000_000;
const MOST_FILLED_VOLUMES: usize = 1000;

/// Meshes that move and hide as one.
pub struct MeshGroup {
    /// The object that they follow, or `None` for all that is still.
    pub anchor: Option<usize>,
    /// Where they are in that object's frame.
    pub rest: DAffine3,
    pub animation: MeshAnimation,
    pub meshes: Meshes,
}

/// What a stage file is being used for.
#[derive(Clone, Copy, PartialEq)]
pub enum BakePurpose {
    Stage,
    /// A fitting: nothing in it is a floor.
    Model,
    /// A model of a world's far scenery.
    Scenery,
    /// A model that is in the ball, and so never fades.
    Runner,
}

/// Where a bake puts its meshes and images.
pub struct NewAssets {
    pub meshes: AssetBuffer<Mesh>,
    pub images: AssetBuffer<Image>,
}

pub struct BakedStage {
    pub groups: Vec<MeshGroup>,
    /// Each with its object.
    pub fittings: Vec<(usize, Fitting)>,
    /// For each object.
    pub floor_colours: Vec<Srgba>,
}

pub async fn bake(
    stage: &Stage,
    purpose: BakePurpose,
    palette: &Palette,
    mut occlusion: Option<OcclusionBaker>,
    new_assets: &mut NewAssets,
) -> BakedStage {
    let state = State::new(stage);
    let mut layout = Layout::new(stage);
    let places: Vec<_> = (0..stage.objects.len()).map(|index| layout.frame(stage, &state, index, 1.0).place).collect();

    let wormholes = WormholePairs::new(stage);
    let mut appearances = Vec::with_capacity(places.len());
    let mut fittings = Vec::new();
    let mut drawn_shapes = Vec::new();
    for (index, place) in places.iter().enumerate() {
        pause().await;
        let subject = Subject::new(stage, index, place);
        let mut appearance = MechanicAppearance::of(&subject, &wormholes);
        let own_fittings = std::mem::take(&mut appearance.fittings);
        if !subject.object.is_invisible() {
            fittings.extend(own_fittings.into_iter().map(|fitting| (index, fitting)));
            if subject.object.shape.is_some() {
                drawn_shapes.push(index);
            }
        }
        appearances.push(appearance);
    }

    let anchors = anchors(stage, &state, &appearances);
    let mut members_by_anchor = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for index in drawn_shapes {
        members_by_anchor.entry(anchors[index]).or_default().push(index);
    }

    let spheres = stage.objects.iter().filter(|object| matches!(object.shape, Some(Shape::Sphere(_)))).count();
    let mut painter = ShapePainter {
        stage,
        purpose,
        palette,
        appearances: &appearances,
        badges: Badges::new(stage),
        textures: TextureCache::new(&mut new_assets.images),
        finest_sphere: finest_sphere(purpose, spheres),
        flips: stage.objects.iter().map(is_mirrored_by_its_animation).collect(),
        model_colours: vec![None; stage.objects.len()],
        trimmed_triangles: 0,
        filled_volumes: 0,
    };
    let mut groups = Vec::new();
    for (anchor, members) in members_by_anchor {
        let anchor_place = anchor.map_or(DAffine3::IDENTITY, |anchor| places[anchor]);
        let origin = DAffine3::from_translation(anchor_place.translation);
        let place = |&index: &usize| PlacedShape::new(stage, index, origin.inverse() * places[index]);
        let members: Vec<_> = members.iter().filter_map(place).collect();
        let mut batches = Batches::default();
        for member in &members {
            painter.paint(&mut batches, member, &members, anchor).await;
        }
        if let Some(occlusion) = &mut occlusion {
            occlusion.darken(&mut batches).await;
        }
        pause().await;
        groups.push(MeshGroup {
            anchor,
            rest: anchor_place.inverse() * origin,
            animation: anchor.and_then(|anchor| appearances[anchor].own_animation).unwrap_or(MeshAnimation::None),
            meshes: batches.into_meshes(|mesh| new_assets.meshes.add(mesh)),
        });
    }
    let colour_of =
        |index: usize| floor_colour(stage, index, &appearances[index].markings, painter.model_colours[index]);
    let floor_colours = (0..stage.objects.len()).map(colour_of).collect();
    BakedStage { groups, fittings, floor_colours }
}

/// The most divisions along a side of each of a sphere's six faces.
fn finest_sphere(purpose: BakePurpose, spheres: usize) -> u32 {
    let affordable = (SPHERE_TRIANGLES / (12 * spheres.max(1))).isqrt() as u32;
    affordable.clamp(2, if purpose != BakePurpose::Stage { 7 } else { 32 })
}

/// For each object, the nearest of itself and its ancestors that moves or hides of its own accord.
fn anchors(stage: &Stage, state: &State, appearances: &[MechanicAppearance]) -> Vec<Option<usize>> {
    let is_anchor = |index: usize| {
        let object = &stage.objects[index];
        let hides = state.is_shown(stage, index) != object.parent.is_none_or(|parent| state.is_shown(stage, parent));
        hides || object.has_own_motion() || object.group.is_some() || appearances[index].own_animation.is_some()
    };
    let is_anchor: Vec<_> = (0..stage.objects.len()).map(is_anchor).collect();
    (0..stage.objects.len()).map(|index| lineage(stage, index).find(|&member| is_anchor[member])).collect()
}

fn is_mirrored_by_its_animation(object: &Object) -> bool {
    let keys = object.get("animation").map_or(&[][..], |animation| animation.list("keys"));
    let volumes = || keys.iter().map(|key| key.vector("scale").element_product());
    volumes().any(|volume| volume < 0.0) && volumes().any(|volume| volume > 0.0)
}

/// An object, and then its ancestors.
pub fn lineage(stage: &Stage, object: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(object), |&child| stage.objects[child].parent)
}

/// Adds the triangles of one stage's shapes to batches.
struct ShapePainter<'a> {
    stage: &'a Stage,
    purpose: BakePurpose,
    palette: &'a Palette,
    /// For each object.
    appearances: &'a [MechanicAppearance],
    badges: Badges,
    textures: TextureCache<'a>,
    finest_sphere: u32,
    /// For each object, whether it turns into its mirror image during a run.
    flips: Vec<bool>,
    /// For each object that has been painted, the colour of its model's first submesh.
    model_colours: Vec<Option<Srgba>>,
    trimmed_triangles: usize,
    filled_volumes: usize,
}

impl ShapePainter<'_> {
    /// `members` are all the shapes that follow `anchor`.
    async fn paint(
        &mut self,
        batches: &mut Batches,
        placed: &PlacedShape<'_>,
        members: &[PlacedShape<'_>],
        anchor: Option<usize>,
    ) {
        pause().await;
        let stage = self.stage;
        let subject = Subject::new(stage, placed.index, &placed.place);
        let appearance = &self.appearances[placed.index];
        batches.fades = match self.purpose {
            BakePurpose::Stage => !is_avoided(placed.object),
            BakePurpose::Model | BakePurpose::Scenery => true,
            BakePurpose::Runner => false,
        };
        batches.role = match self.purpose {
            BakePurpose::Stage | BakePurpose::Model => Role::Stage,
            BakePurpose::Scenery => Role::Scenery,
            BakePurpose::Runner => Role::Runner,
        };
        if placed.object.body == BodyKind::Trigger && self.filled_volumes < MOST_FILLED_VOLUMES {
            self.filled_volumes += 1;
            for flow in &appearance.flows {
                flow.fill(batches, placed);
            }
        }
        let carriers = anchor.into_iter().flat_map(|anchor| lineage(stage, anchor));
        let groups = carriers.map(|member| stage.objects[member].groups()).find(|groups| !groups.is_empty());
        let mut markings = appearance.markings.clone();
        markings.extend(self.badges.marking(&subject, groups.unwrap_or_default()));
        let flips = lineage(stage, placed.index).any(|member| self.flips[member]);
        let solids = self.solids(placed.shape, subject.scale.as_vec3());
        let first_submesh = solids.first().and_then(|(_, submesh)| submesh.as_ref());
        self.model_colours[placed.index] = first_submesh.and_then(model_colour);
        for (mut solid, submesh) in solids {
            // A mirror swaps a triangle's sides, so neither may be left out.
            solid.is_closed &= !flips;
            let style = self.style(&subject, &markings, submesh.as_ref());
            for Coat { finish, zones } in &style.coats {
                pause().await;
                solid.paint(batches, placed.unscaled(), finish, |zone| zones.contains(&zone));
            }
            if let Some(finish) = &style.trim {
                // Through glass, the trim of the far side shows too.
                solid.is_closed &= style.coats.iter().all(|coat| coat.finish.material.layer != DrawLayer::Clear);
                self.paint_trim(batches, &solid, placed, members, finish).await;
            }
        }
    }

    /// A model gives a solid for each of its submeshes, and any other shape gives one.
    fn solids(&self, shape: &Shape, scale: Vec3) -> Vec<(Solid, Option<Submesh>)> {
        match shape {
            Shape::Built(mesh) => vec![(Solid::built(mesh, scale), None)],
            Shape::Model(model) => {
                model.submeshes().into_iter().map(|submesh| (Solid::submesh(&submesh, scale), Some(submesh))).collect()
            }
            Shape::Sphere(radius) => {
                let radius = *radius as f32 * scale.x;
                let divisions = ((radius.sqrt() * 8.0) as u32).max(4).min(self.finest_sphere);
                vec![(Solid::sphere(radius, divisions), None)]
            }
        }
    }

    fn style(&mut self, subject: &Subject, markings: &[Marking], submesh: Option<&Submesh>) -> ShapeStyle {
        let is_model = self.purpose != BakePurpose::Stage || subject.object.part_of.is_some();
        let body = if is_model { BodyKind::None } else { subject.object.body };
        if body == BodyKind::Trigger {
            return ShapeStyle::of_trigger(markings);
        }
        let breadth = subject.size().max_element();
        let mut style = BaseStyle::new(&subject.look, self.palette, body, submesh.and_then(model_colour), breadth);
        if let Some(material) = submesh.and_then(|submesh| submesh.material.as_ref())
            && subject.look.pattern().is_none()
        {
            gltf_style::apply(&mut style, material, &subject.look, &mut self.textures);
        }
        style.with_markings(markings)
    }

    async fn paint_trim(
        &mut self,
        batches: &mut Batches,
        solid: &Solid,
        placed: &PlacedShape<'_>,
        members: &[PlacedShape<'_>],
        finish: &Finish,
    ) {
        self.trimmed_triangles += solid.triangles.len();
        if self.trimmed_triangles > MOST_TRIMMED_TRIANGLES || members.len() > MOST_TRIMMED_OBJECTS {
            return;
        }
        let is_neighbour =
            |other: &&PlacedShape| other.object.body == BodyKind::Hard && other.bounds.meets(placed.bounds);
        let neighbours: Vec<_> = members.iter().filter(is_neighbour).collect();
        for neighbour in &neighbours {
            if let Some(mesh) = neighbour.shape.mesh() {
                mesh.prepare_queries().await;
            }
        }
        pause().await;
        let place = placed.unscaled();
        let is_flush = |point: Vec3| {
            let point = place.transform_point3(point).as_dvec3();
            neighbours.iter().any(|other| other.is_near(point, trim::FLUSH.into()))
        };
        let strips = trim::strips(&solid.positions, &solid.triangles, is_flush).await;
        pause().await;
        trim::paint(&strips, batches.of(&solid.material(finish)), place, finish);
    }
}

/// Nothing for a submesh that its maker left unpainted.
pub fn model_colour(submesh: &Submesh) -> Option<Srgba> {
    let colour = match &submesh.material {
        Some(material) => material.colour,
        None if submesh.colours.is_empty() => return None,
        None => [1.0; 4],
    };
    Some(Srgba::from(LinearRgba::from_f32_array(colour)).with_alpha(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_many_spheres_there_are_they_fit_the_limit_of_triangles() {
        assert_eq!(finest_sphere(BakePurpose::Stage, 100), 32);
        for spheres in [200, 5000, 100_000] {
            let sphere = Solid::sphere(1.0, finest_sphere(BakePurpose::Stage, spheres));
            assert!(sphere.triangles.len() * spheres <= 5_000_000);
        }
    }
}
