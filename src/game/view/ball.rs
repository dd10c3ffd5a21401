//! The ball, its runner, its shadow, and the ghosts.

use bevy::math::{Affine3A, DVec3};
use bevy::prelude::*;
use tiltway::sim::Outcome;

use super::View;
use super::batch::{Batches, Finish, Meshes};
use super::build::Picture;
use super::material::{Layer, Lighting};
use super::pattern::{Pattern, Wrap};
use super::pieces::Pieces;
use super::puppet::Puppet;
use super::solid::Solid;
use super::workshop::{Canvas, Places, Workshop, put};
use super::worlds::{self, WORLDS};

pub const RADIUS: f32 = 0.5;
/// Metres below the ball that a floor can have its shadow.
const SHADOW_REACH: f64 = 80.0;
/// Radians a second. A faster spin would only flicker.
const FASTEST_SPIN: f32 = 26.0;

#[derive(Component)]
pub struct Roller {
    shell: Entity,
    runner: Puppet,
    turned: Quat,
    /// Radians a second, which it keeps in the air.
    spin: Vec3,
    facing: Quat,
    ghosts: Vec<(Color, Entity)>,
}

impl Roller {
    pub fn new(shop: &mut Workshop, canvas: &mut Canvas, view: &View) -> Self {
        let world = view.ball.and_then(|ball| WORLDS.get(ball)).unwrap_or(worlds::of(&view.stage));
        let meshes = shop.meshes(|batches| shell(batches, world.ball.colour.0));
        Self {
            shell: shop.hang(canvas, canvas.root, &meshes, default()),
            runner: Puppet::new(shop, canvas, &format!("runners/{}", world.name)),
            turned: Quat::from_rotation_y((view.stage.start.yaw as f32).to_radians()) * Quat::from_rotation_z(2.6),
            spin: Vec3::ZERO,
            facing: standing(view, view.state.forward().as_vec3()),
            ghosts: Vec::new(),
        }
    }

    fn roll(&mut self, view: &View, seconds: f32) {
        if let Some(contact) = view.state.contact() {
            let velocity = (view.state.velocity() - contact.surface_velocity).as_vec3();
            self.spin = (contact.normal.as_vec3().cross(velocity) / RADIUS).clamp_length_max(FASTEST_SPIN);
        } else if view.restarted {
            self.spin = Vec3::ZERO;
        }
        self.turned = (Quat::from_scaled_axis(self.spin * seconds) * self.turned).normalize();
        let travel = self.spin.cross(-view.state.down().as_vec3());
        let has_won = view.state.ending().is_some_and(|ending| ending.outcome == Outcome::Goal);
        let way = match () {
            _ if view.restarted => view.state.forward().as_vec3(),
            _ if has_won => (view.eye.position - view.state.position()).as_vec3(),
            _ if travel.length() > 0.6 => travel,
            _ => self.facing * Vec3::NEG_Z,
        };
        let share = if view.restarted { 1.0 } else { 1.0 - (-12.0 * seconds).exp() };
        self.facing = self.facing.slerp(standing(view, way), share);
    }
}

/// Upright against the tilted gravity, and facing `way`.
fn standing(view: &View, way: Vec3) -> Quat {
    let up = -(view.state.down() + view.state.lean() * 0.6).as_vec3().normalize_or(Vec3::NEG_Y);
    Transform::IDENTITY
        .looking_to(way.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector()), up)
        .rotation
}

/// Half is tinted and half is clear. The far side is the stronger, so that the runner always shows.
fn shell(batches: &mut Batches, colour: Srgba) {
    let sphere = Solid::sphere(RADIUS, 10);
    for (layer, tinted, clear) in [(Layer::ShellInside, 0.92, 0.22), (Layer::ShellOutside, 0.42, 0.03)] {
        let halves = Finish::of(Pattern::Shell, Srgba::WHITE.with_alpha(clear), colour.with_alpha(tinted));
        let gloss = if layer == Layer::ShellOutside { 1.0 } else { 0.0 };
        let finish = Finish { wrap: Wrap::Height, size: RADIUS, gloss, ..halves.on(layer).glowing(0.55) };
        sphere.paint(batches, Affine3A::IDENTITY, &finish, |_| true);
    }
}

fn ghost(shop: &mut Workshop, tint: Color) -> Meshes {
    let colour = tint.to_srgba().with_alpha(0.3);
    let finish =
        Finish { gloss: 0.6, ..Finish::of(Pattern::Shell, colour, colour).on(Layer::ShellOutside).glowing(0.8) };
    let finish = Finish { wrap: Wrap::Height, size: RADIUS, ..finish };
    shop.meshes(|batches| Solid::sphere(RADIUS * 0.98, 8).paint(batches, Affine3A::IDENTITY, &finish, |_| true))
}

pub fn roll(mut views: Query<(&View, &Picture, &mut Roller, &mut Pieces, &mut Lighting)>, mut places: Places) {
    for (view, picture, mut roller, mut pieces, mut lighting) in &mut views {
        roller.roll(view, picture.elapsed);
        let (centre, down) = (view.state.position_at(view.share), view.state.down());
        let is_crushed = view.state.ending().is_some_and(|ending| ending.outcome == Outcome::Crushed);
        let place = (view.shows_ball && !is_crushed).then(|| Transform::from_translation(centre.as_vec3()));
        put(&mut places, roller.shell, place.map(|place| place.with_rotation(roller.turned)));
        // A runner's file has one stride a second.
        let strides = (roller.spin.length() * 0.5).min(1.5 + roller.spin.length() * 0.12) * picture.elapsed;
        let standing = place.map(|place| place.with_rotation(roller.facing));
        roller.runner.play(strides.into(), standing, &mut places);

        let floor = pieces.layout.cast_ray(&view.stage, &view.state, centre, down * SHADOW_REACH);
        let reach = floor.map_or(SHADOW_REACH, |floor| floor.point.distance(centre) + 2.0);
        let surroundings = &mut lighting.surroundings;
        (surroundings.ball, surroundings.down) = (centre.as_vec3(), down.as_vec3());
        surroundings.shadow_reach = place.map_or(0.0, |_| reach as f32);
    }
}

pub fn haunt(mut views: Query<(&View, &mut Roller, &mut Canvas)>, mut shop: Workshop, mut places: Places) {
    for (view, mut roller, mut canvas) in &mut views {
        let kept = roller.ghosts.iter().zip(&view.ghosts).take_while(|((tint, _), ghost)| *tint == ghost.tint).count();
        roller.ghosts.drain(kept..).for_each(|(_, entity)| shop.commands.entity(entity).despawn());
        let at = |position: DVec3| Transform::from_translation(position.as_vec3());
        for new in &view.ghosts[kept..] {
            let (meshes, root) = (ghost(&mut shop, new.tint), canvas.root);
            roller.ghosts.push((new.tint, shop.hang(&mut canvas, root, &meshes, at(new.position))));
        }
        for ((_, entity), ghost) in roller.ghosts.iter().zip(&view.ghosts) {
            let is_in_the_way = ghost.position.distance(view.eye.position) < 1.5;
            put(&mut places, *entity, (!is_in_the_way).then(|| at(ghost.position)));
        }
    }
}
