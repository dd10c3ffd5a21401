//! What puts scenery on the ground: a stand under each object that asks for one, and a shadow round every foot.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy::math::{Affine3A, DVec3};
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;
use tiltway::stage::world::{Stand as StandStyle, World};

use super::backdrop::placement;
use super::batch::{Batches, Finish, Vertex};
use super::cache::StageAssets;
use super::colour::{companion, dimmed};
use super::followers::{Followers, moves_in_play};
use super::lens;
use super::look::InheritedLook;
use super::material::Role;
use super::pattern::Pattern;
use super::picture::Picture;
use super::placed::{bounds_of, scale_of};
use super::soft::{self, SoftPoint};
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::worlds::srgb;
use crate::game::settings::Comfort;

/// Each is drawn apart, so any more would slow the game.
const MOST_STANDS: usize = 100;
/// In metres. An object that is nearer to the ground needs no stand.
const SHORTEST_STAND: f32 = 1.0;
/// Far scenery that comes within this many metres of the ground darkens it.
const SHADING_HEIGHT: f64 = 10.0;
const SHADOW_OPACITY: f32 = 0.68;
/// A shadow's radius, in those of the foot that casts it.
const SHADOW_SPREAD: f32 = 1.7;
/// A stand with more sides is shaded as round.
const MOST_FACETS: u32 = 8;

#[derive(Component)]
pub struct Footings {
    /// From the world's file to the stage.
    ground: Transform,
    /// Those of the far scenery.
    shadows: Entity,
    stands: Vec<(Stand, Entity)>,
}

#[derive(Clone, Copy, Debug)]
struct Stand {
    object: usize,
    /// Where it meets its object, in that object's frame.
    joint: DVec3,
    /// The same at the start of a run, in the stage.
    top: Vec3,
    radius: f32,
    height: f32,
    moves_in_play: bool,
}

impl Footings {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage, assets: &StageAssets) -> Self {
        let world = stage.world();
        let shadows = spawner.meshes(|batches| {
            batches.role = Role::Scenery;
            for foot in assets.scenery.iter().flat_map(|scenery| feet(&scenery.stage)) {
                paint_shadow(batches, foot, world);
            }
        });
        let shadows = spawner.spawn(target, &shadows, default());
        let spawn_stand = |stand: Stand| {
            let meshes = spawner.meshes(|batches| stand.paint(batches, stage, world));
            (stand, spawner.spawn(target, &meshes, default()))
        };
        Self { ground: placement(stage), shadows, stands: stands(stage).into_iter().map(spawn_stand).collect() }
    }
}

fn stands(stage: &Stage) -> Vec<Stand> {
    let state = State::new(stage);
    let mut layout = Layout::new(stage);
    let ground = placement(stage).translation.y;
    let moves_in_play = moves_in_play(stage);
    let stand = |index: usize| {
        let object = &stage.objects[index];
        let radius = object.get("look").filter(|look| look.has("stand"))?.number("stand");
        let place = layout.frame(stage, &state, index, 1.0).place;
        let underside = object.shape.as_ref().map_or(0.0, |shape| bounds_of(shape).min.y);
        let joint = DVec3::Y * underside;
        let top = place.transform_point3(joint).as_vec3();
        let stand = Stand {
            object: index,
            joint,
            top,
            moves_in_play: moves_in_play[index],
            radius: (radius * scale_of(&place).x) as f32,
            height: top.y - ground,
        };
        let is_drawn = !stage.objects[index].is_invisible();
        (is_drawn && stand.height > SHORTEST_STAND).then_some(stand)
    };
    (0..stage.objects.len()).filter_map(stand).take(MOST_STANDS).collect()
}

impl Stand {
    /// Its top is at the origin.
    fn paint(&self, batches: &mut Batches, stage: &Stage, world: &World) {
        let style = &world.stand;
        let profile = self.profile(style);
        batches.fades = true;
        paint_lathe(batches, &profile, style.sides, &self.finish(stage, style));
        let foot = Affine3A::from_translation(Vec3::NEG_Y * self.height);
        let foot_radius = profile.first().map_or(self.radius, |point| point.x);
        batches.fades = false;
        batches.role = Role::Scenery;
        paint_shadow(batches, foot * Affine3A::from_scale(Vec3::splat(foot_radius)), world);
    }

    /// Each point's radius and height, from the ground up.
    fn profile(&self, style: &StandStyle) -> Vec<Vec2> {
        let length = |points: &[Vec2]| points.iter().map(|point| point.y).fold(0.0, f32::max);
        // The two ends of a short stand are squashed, so that they never meet.
        let most_scale = 0.8 * self.height / (length(&style.foot) + length(&style.neck));
        let scale = Vec2::new(self.radius, self.radius.min(most_scale));
        let foot = style.foot.iter().map(|&point| point * scale - Vec2::Y * self.height);
        let neck = style.neck.iter().rev().map(|&point| point * scale * Vec2::new(1.0, -1.0));
        // It reaches into the object, so that no gap opens when it swings.
        foot.chain(neck).chain([Vec2::Y * 0.1 * self.radius]).collect()
    }

    /// Under a shape it has that shape's colours.
    fn finish(&self, stage: &Stage, style: &StandStyle) -> Finish {
        let look = InheritedLook::of(stage, self.object);
        let usual = Finish::of(Pattern::Stripes, srgb(style.colour), srgb(style.accent));
        let usual = Finish { size: style.band, gloss: style.gloss, ..usual };
        match look.colour("colour").filter(|_| stage.objects[self.object].shape.is_some()) {
            Some(paper) => {
                let ink = look.colour("accent").unwrap_or(companion(paper));
                Finish { paper, ink, size: look.number("size").unwrap_or(style.band), ..usual }
            }
            None => usual,
        }
    }

    /// The ground is drawn turned against the stage by `tilt`. The stand swings and stretches to stay on both.
    fn place(&self, top: Vec3, tilt: Transform) -> Transform {
        let line = tilt * top.with_y(self.top.y - self.height) - top;
        Transform {
            translation: top,
            rotation: Quat::from_rotation_arc(Vec3::NEG_Y, line.normalize_or(Vec3::NEG_Y)),
            scale: Vec3::ONE.with_y(line.length() / self.height),
        }
    }
}

/// `profile` has each point's radius and height, from the bottom up.
fn paint_lathe(batches: &mut Batches, profile: &[Vec2], sides: u32, finish: &Finish) {
    let batch = batches.of(&finish.material);
    let outwards = |side: f32| Quat::from_rotation_y(side / sides as f32 * TAU) * Vec3::X;
    for pair in profile.windows(2) {
        let slope = (pair[1] - pair[0]).normalize_or(Vec2::Y);
        for side in (0..sides).map(|side| side as f32) {
            let corners = [(pair[0], side), (pair[0], side + 1.0), (pair[1], side + 1.0), (pair[1], side)];
            let [a, b, c, d] = corners.map(|(point, edge)| {
                let facing = outwards(if sides > MOST_FACETS { edge } else { side + 0.5 });
                let vertex = Vertex {
                    position: outwards(edge) * point.x + Vec3::Y * point.y,
                    normal: facing * slope.y - Vec3::Y * slope.x,
                    uv: Vec2::Y * point.y / finish.size,
                };
                batch.vertex(vertex, finish, finish.colours())
            });
            batch.indices.extend([a, b, c, a, c, d]);
        }
    }
}

/// For each still piece of a world's scenery that is on the ground: from a circle of radius 1 to its footprint.
fn feet(scenery: &Stage) -> Vec<Affine3A> {
    let state = State::new(scenery);
    let mut layout = Layout::new(scenery);
    let mut place_of = |object| layout.frame(scenery, &state, object, 1.0).place;
    let mut footprints = BTreeMap::<usize, Bounds>::new();
    for (index, object) in scenery.objects.iter().enumerate().filter(|(_, object)| !object.moves) {
        let Some(bounds) = object.shape.as_ref().map(bounds_of) else { continue };
        let piece = std::iter::successors(Some(index), |&child| scenery.objects[child].parent).last().unwrap_or(index);
        let place = place_of(index);
        if bounds.transformed(&place).min.y < SHADING_HEIGHT {
            let footprint = footprints.entry(piece).or_insert(Bounds::EMPTY);
            *footprint = footprint.join(bounds.transformed(&(place_of(piece).inverse() * place)));
        }
    }
    let foot = |(piece, footprint): (usize, Bounds)| {
        let own = Affine3A::from_translation(footprint.centre().as_vec3());
        let own = own * Affine3A::from_scale(footprint.size().as_vec3() / 2.0);
        Affine3A::from_scale(Vec3::ONE.with_y(0.0)) * place_of(piece).as_affine3a() * own
    };
    footprints.into_iter().map(foot).collect()
}

/// `foot` takes a level circle of radius 1 to the footprint.
fn paint_shadow(batches: &mut Batches, foot: Affine3A, world: &World) {
    let colour = dimmed(srgb(world.ground.colour).mix(&srgb(world.light.shade), 0.2), 0.3);
    let point = |spot: Vec2, opacity: f32| SoftPoint {
        position: foot.transform_point3(Vec3::new(spot.x, 0.0, -spot.y) * SHADOW_SPREAD),
        colour: colour.with_alpha(SHADOW_OPACITY * opacity),
    };
    soft::disc(batches, 20, point);
}

pub fn place_footings(
    mut pictures: Query<(&Picture, &Footings, &mut Followers)>,
    mut placements: Placements,
    comfort: Res<Comfort>,
) {
    for (Picture { view, .. }, footings, mut followers) in &mut pictures {
        let tilt = lens::tilt(view, &comfort);
        placements.put(footings.shadows, Some(tilt * footings.ground));
        for (stand, entity) in &footings.stands {
            let top = if comfort.reduced_motion && !stand.moves_in_play {
                stand.top
            } else {
                let frame = followers.layout.frame(&view.stage, &view.state, stand.object, view.fraction);
                frame.place.transform_point3(stand.joint).as_vec3()
            };
            placements.put(*entity, view.state.is_shown(&view.stage, stand.object).then(|| stand.place(top, tilt)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::view_of;
    use super::*;
    use crate::shipped::{STAGES, stage_paths};

    #[test]
    fn a_stand_joins_its_object_to_the_ground_however_that_is_tilted() {
        let object = "position = [30, 4, -20]\nscale = [2, 2, 2]\nshape.box = [1, 3, 1]\nlook.stand = 0.5";
        let stage = view_of(&format!("[[object]]\n{object}")).stage;
        let [stand] = stands(&stage)[..] else { panic!("it has one stand") };
        assert_eq!(stand.radius, 1.0);
        let foot = Vec3::new(30.0, placement(&stage).translation.y, -20.0);
        for tilt in [0.0, 0.3].map(|angle| Transform::from_rotation(Quat::from_rotation_z(angle))) {
            assert!((stand.place(stand.top, tilt) * Vec3::ZERO).abs_diff_eq(Vec3::new(30.0, 1.0, -20.0), 1e-3));
            assert!((stand.place(stand.top, tilt) * (Vec3::NEG_Y * stand.height)).abs_diff_eq(tilt * foot, 1e-3));
        }
    }

    #[test]
    fn no_stand_of_a_built_in_stage_passes_through_a_floor() {
        let mut count = 0;
        let mut faults = Vec::new();
        for path in stage_paths() {
            let stage = Stage::load(&STAGES, &path).unwrap();
            let state = State::new(&stage);
            let mut layout = Layout::new(&stage);
            for stand in stands(&stage) {
                count += 1;
                let points = (2..stand.height as u32).map(|depth| stand.top.as_dvec3() - DVec3::Y * f64::from(depth));
                let reach = f64::from(stand.radius).max(0.6);
                if points.into_iter().any(|point| layout.nearest(&stage, &state, point, reach).is_some()) {
                    faults.push(format!("{} at {}", stage.name, stand.top));
                }
            }
        }
        assert!(count > 100 && faults.is_empty(), "of {count}: {faults:#?}");
    }
}
