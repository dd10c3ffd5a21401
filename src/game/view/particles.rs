//! Sparks at speed, and a burst for pickups, launches, warps, hits and the like.

use bevy::math::Affine3A;
use bevy::prelude::*;
use tiltway::math::Random;
use tiltway::party::MatchEvent;
use tiltway::sim::{EventKind, Layout};

use super::ball::BALL_RADIUS;
use super::batch::{Finish, Meshes};
use super::colour::rgb;
use super::component::View;
use super::followers::Followers;
use super::picture::Picture;
use super::solid::Solid;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::taken_pickups::TakenPickups;
use crate::game::play::hit_strength;
use crate::game::settings::{Comfort, Quality};

/// In m/s.
const SPARKING_SPEED: f32 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum ParticleKind {
    Spark,
    Gold,
    Magic,
}

impl ParticleKind {
    const ALL: [Self; 3] = [Self::Spark, Self::Gold, Self::Magic];

    fn colour(self) -> Srgba {
        rgb(match self {
            Self::Spark => 0xfff0a0,
            Self::Gold => 0xffd21f,
            Self::Magic => 0x9df3ff,
        })
    }

    /// In metres. It flies along Z.
    fn radii(self) -> Vec3 {
        match self {
            Self::Spark => Vec3::new(0.022, 0.022, 0.16),
            Self::Gold => Vec3::new(0.06, 0.06, 0.2),
            Self::Magic => Vec3::new(0.05, 0.05, 0.28),
        }
    }
}

#[derive(Component)]
pub struct Particles {
    /// For each kind.
    meshes: [Meshes; 3],
    live: Vec<Particle>,
    random: Random,
    /// The fraction of a spark that is carried over to the next frame.
    spark_remainder: f32,
    taken_pickups: TakenPickups,
}

struct Particle {
    entity: Option<Entity>,
    kind: ParticleKind,
    position: Vec3,
    velocity: Vec3,
    /// From 0 to 1.
    age: f32,
    lifetime: f32,
}

impl Particles {
    pub fn new(spawner: &mut MeshSpawner, target: &mut DrawTarget, view: &View) -> Self {
        let meshes = ParticleKind::ALL.map(|kind| {
            let finish = Finish::plain(kind.colour()).glowing(0.75);
            // Making the material now has its shader compiled before the first particle.
            spawner.material(target, &finish.material);
            let sphere = Solid::sphere(1.0, 1);
            spawner.meshes(|batches| sphere.paint(batches, Affine3A::from_scale(kind.radii()), &finish, |_| true))
        });
        Self {
            meshes,
            live: Vec::new(),
            random: Random::new(1),
            spark_remainder: 0.0,
            taken_pickups: TakenPickups::new(view),
        }
    }

    /// Each particle's velocity is `drift`, and what `spread` makes of a random direction.
    fn burst(&mut self, kind: ParticleKind, count: u32, position: Vec3, drift: Vec3, spread: impl Fn(Vec3) -> Vec3) {
        for _ in 0..count {
            let [x, y, z, jitter] = std::array::from_fn(|_| self.random.between(-1.0, 1.0) as f32);
            let velocity = drift + spread(Vec3::new(x, y, z).normalize_or(Vec3::Y));
            let lifetime = if kind == ParticleKind::Spark { 0.22 } else { 0.45 } * (1.0 + 0.3 * jitter);
            self.live.push(Particle { entity: None, kind, position, velocity, age: 0.0, lifetime });
        }
    }

    fn burst_for_events(&mut self, view: &View) {
        let ball = view.state.position().as_vec3();
        let velocity = view.state.velocity().as_vec3();
        for event in &view.events {
            let at = event.position.as_vec3();
            let up = (ball - at).normalize_or(-view.state.down().as_vec3());
            let sphere = |speed: f32| move |direction: Vec3| direction * speed;
            let ring = |speed: f32| {
                move |direction: Vec3| direction.reject_from_normalized(up).normalize_or_zero() * speed + up * 0.8
            };
            match event.kind {
                EventKind::Collect => self.burst(ParticleKind::Gold, 14, at, velocity, sphere(7.0)),
                EventKind::Launch | EventKind::Switch => self.burst(ParticleKind::Gold, 10, at, up * 2.0, ring(7.0)),
                EventKind::Checkpoint | EventKind::Unlock => {
                    self.burst(ParticleKind::Gold, 24, at + up, velocity * 0.5, sphere(11.0));
                }
                EventKind::Warp | EventKind::Return | EventKind::Gravity => {
                    self.burst(ParticleKind::Magic, 16, ball, velocity, sphere(8.0));
                }
                _ => {}
            }
        }
    }

    /// `most_sparks` fly from the hardest hit.
    fn burst_for_match(&mut self, view: &View, layout: &mut Layout, seconds: f32, most_sparks: f32) {
        let Some(party) = &view.party else { return };
        for position in self.taken_pickups.since_last_frame(view, layout, seconds) {
            self.burst(ParticleKind::Gold, 8, position, Vec3::ZERO, |direction| direction * 7.0);
        }
        for event in &party.events {
            match *event {
                MatchEvent::Hit { players, position, speed } => {
                    let strength = hit_strength(speed);
                    let [one, other] = players.map(|player| party.balls[player]);
                    let drift = one.velocity.midpoint(other.velocity).as_vec3();
                    // Sparks leave by the gap between the two.
                    let line = (other.position - one.position).as_vec3().normalize_or(Vec3::X);
                    let spread = |direction: Vec3| direction.reject_from_normalized(line) * (5.0 + 11.0 * strength);
                    self.burst(ParticleKind::Spark, (most_sparks * strength) as u32, position.as_vec3(), drift, spread);
                }
                MatchEvent::Cluster { position } => {
                    let rise = -party.own_ball().down.as_vec3() * 6.0;
                    self.burst(ParticleKind::Gold, 24, position.as_vec3(), rise, |direction| direction * 11.0);
                }
                MatchEvent::Landed { player, score: 1.. } => {
                    let ball = party.balls[player];
                    let rise = -ball.down.as_vec3() * 7.0;
                    self.burst(ParticleKind::Gold, 16, ball.position.as_vec3(), rise, |direction| direction * 6.0);
                }
                _ => {}
            }
        }
    }

    /// `rate` is sparks a second, for each m/s over [`SPARKING_SPEED`].
    fn trail_sparks(&mut self, view: &View, seconds: f32, rate: f32) {
        let Some(contact) = view.state.contact() else { return };
        let sliding = (view.state.velocity() - contact.surface_velocity).as_vec3();
        let normal = contact.normal.as_vec3();
        let sparks = self.spark_remainder + (sliding.length() - SPARKING_SPEED).clamp(0.0, 8.0) * rate * seconds;
        self.spark_remainder = sparks.fract();
        let foot = view.state.position_at(view.fraction).as_vec3() - normal * BALL_RADIUS;
        let drift = view.state.velocity().as_vec3() - sliding * 0.25 + normal * 2.0;
        self.burst(ParticleKind::Spark, sparks as u32, foot, drift, |direction| direction * 2.6);
    }
}

pub fn move_particles(
    mut pictures: Query<(&Picture, &mut Particles, &mut Followers, &mut DrawTarget)>,
    mut spawner: MeshSpawner,
    mut placements: Placements,
    comfort: Res<Comfort>,
    quality: Res<Quality>,
) {
    for (Picture { view, elapsed }, mut particles, mut followers, mut target) in &mut pictures {
        for particle in &mut particles.live {
            particle.age += if view.restarted { 1.0 } else { elapsed / particle.lifetime };
            particle.position += particle.velocity * elapsed;
            let drag: f32 = if particle.kind == ParticleKind::Spark { 0.5 } else { 3.5 };
            particle.velocity *= (-drag * elapsed).exp();
        }
        let dead = particles.live.extract_if(.., |particle| particle.age >= 1.0);
        for entity in dead.filter_map(|particle| particle.entity) {
            spawner.commands.entity(entity).despawn();
        }
        if view.shows_ball && !comfort.reduced_motion {
            let is_high = *quality == Quality::High;
            particles.burst_for_events(view);
            particles.burst_for_match(view, &mut followers.layout, *elapsed, if is_high { 32.0 } else { 16.0 });
            particles.trail_sparks(view, *elapsed, if is_high { 12.0 } else { 5.0 });
        }
        let Particles { meshes, live, .. } = &mut *particles;
        for particle in live {
            let size = ((1.0 - particle.age) * 1.6).min(0.6 + particle.age * 4.0).min(1.0);
            let place = Transform::from_translation(particle.position).looking_to(particle.velocity, Vec3::Y);
            let place = place.with_scale(Vec3::splat(size));
            let spawn = || spawner.spawn(&mut target, &meshes[particle.kind as usize], place);
            placements.put(*particle.entity.get_or_insert_with(spawn), Some(place));
        }
    }
}
