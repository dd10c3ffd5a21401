//! Sparks at speed, a puff on landing, and a pop for all that pays off.

use bevy::math::Affine3A;
use bevy::prelude::*;
use tiltway::math::Random;
use tiltway::sim::EventKind;

use super::ball::RADIUS;
use super::batch::{Finish, Meshes};
use super::build::Picture;
use super::signs::rgb;
use super::solid::Solid;
use super::workshop::{Canvas, Places, Workshop, put};
use super::{Comfort, Quality, View};

/// In m/s.
const SPARKING_SPEED: f32 = 14.0;
const PUFFING_IMPACT: f64 = 4.5;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Spark,
    Puff,
    Gold,
    Magic,
}

/// The colour, the facets and the metres across of each kind, in order.
const KINDS: [(u32, u32, Vec3); 4] = [
    (0xfff0a0, 1, Vec3::new(0.022, 0.022, 0.16)),
    (0xffffff, 3, Vec3::splat(0.17)),
    (0xffd21f, 1, Vec3::new(0.06, 0.06, 0.2)),
    (0x9df3ff, 1, Vec3::new(0.05, 0.05, 0.28)),
];

#[derive(Component)]
pub struct Particles {
    meshes: [Meshes; 4],
    live: Vec<Particle>,
    random: Random,
    /// The part of a spark that is owed.
    owed: f32,
}

struct Particle {
    entity: Option<Entity>,
    kind: Kind,
    position: Vec3,
    velocity: Vec3,
    /// From 0 to 1.
    age: f32,
    lifetime: f32,
}

impl Particles {
    pub fn new(shop: &mut Workshop, canvas: &mut Canvas) -> Self {
        let meshes = KINDS.map(|(colour, divisions, size)| {
            let finish = Finish::plain(rgb(colour)).glowing(0.75);
            shop.paint(canvas, &finish.coat);
            shop.meshes(|batches| {
                Solid::sphere(1.0, divisions).paint(batches, Affine3A::from_scale(size), &finish, |_| true)
            })
        });
        Self { meshes, live: Vec::new(), random: Random::new(1), owed: 0.0 }
    }

    fn burst(&mut self, kind: Kind, count: u32, position: Vec3, drift: Vec3, spread: impl Fn(Vec3) -> Vec3) {
        for _ in 0..count {
            let [x, y, z, luck] = [(); 4].map(|()| self.random.between(-1.0, 1.0) as f32);
            let velocity = drift + spread(Vec3::new(x, y, z).normalize_or(Vec3::Y));
            let lifetime = if kind == Kind::Spark { 0.22 } else { 0.45 } * (1.0 + 0.3 * luck);
            self.live.push(Particle { entity: None, kind, position, velocity, age: 0.0, lifetime });
        }
    }

    fn answer_events(&mut self, view: &View) {
        let (ball, velocity) = (view.state.position().as_vec3(), view.state.velocity().as_vec3());
        for event in &view.events {
            let at = event.position.as_vec3();
            let up = (ball - at).normalize_or(-view.state.down().as_vec3());
            let ring =
                |speed: f32| move |way: Vec3| way.reject_from_normalized(up).normalize_or_zero() * speed + up * 0.8;
            match event.kind {
                EventKind::Impact { speed } if speed > PUFFING_IMPACT => {
                    let drift = velocity.reject_from_normalized(up) * 0.4;
                    self.burst(Kind::Puff, 9, at, drift, ring((speed as f32 * 0.4).clamp(3.0, 7.0)));
                }
                EventKind::Collect => self.burst(Kind::Gold, 14, at, velocity, |way| way * 7.0),
                EventKind::Launch | EventKind::Switch => self.burst(Kind::Gold, 10, at, up * 2.0, ring(7.0)),
                EventKind::Checkpoint | EventKind::Unlock => {
                    self.burst(Kind::Gold, 24, at + up, velocity * 0.5, |way| way * 11.0)
                }
                EventKind::Warp | EventKind::Return | EventKind::Gravity => {
                    self.burst(Kind::Magic, 16, ball, velocity, |way| way * 8.0);
                }
                EventKind::Show | EventKind::Hide if self.live.len() < 60 => {
                    self.burst(Kind::Puff, 6, at, Vec3::ZERO, |way| way * 7.0)
                }
                _ => {}
            }
        }
    }

    fn trail(&mut self, view: &View, seconds: f32, rate: f32) {
        let Some(contact) = view.state.contact() else { return };
        let (velocity, normal) =
            ((view.state.velocity() - contact.surface_velocity).as_vec3(), contact.normal.as_vec3());
        self.owed += (velocity.length() - SPARKING_SPEED).clamp(0.0, 8.0) * rate * seconds;
        let (count, foot) = (self.owed as u32, view.state.position_at(view.share).as_vec3() - normal * RADIUS);
        self.owed = self.owed.fract();
        self.burst(Kind::Spark, count, foot, view.state.velocity().as_vec3() - velocity * 0.25 + normal * 2.0, |way| {
            way * 2.6
        });
    }
}

pub fn fly(
    mut views: Query<(&View, &Picture, &mut Particles, &mut Canvas)>,
    mut shop: Workshop,
    mut places: Places,
    (comfort, quality): (Res<Comfort>, Res<Quality>),
) {
    for (view, picture, mut particles, mut canvas) in &mut views {
        for particle in &mut particles.live {
            particle.age += if view.restarted { 1.0 } else { picture.elapsed / particle.lifetime };
            particle.position += particle.velocity * picture.elapsed;
            particle.velocity *= (if particle.kind == Kind::Spark { -0.5 } else { -3.5 } * picture.elapsed).exp();
        }
        let spent = particles.live.extract_if(.., |particle| particle.age >= 1.0);
        spent.filter_map(|particle| particle.entity).for_each(|entity| shop.commands.entity(entity).despawn());
        if view.shows_ball && !comfort.reduced_motion {
            particles.answer_events(view);
            particles.trail(view, picture.elapsed, if *quality == Quality::High { 12.0 } else { 5.0 });
        }
        let (Particles { meshes, live, .. }, root) = (&mut *particles, canvas.root);
        for particle in live {
            let size = ((1.0 - particle.age) * 1.6).min(0.6 + particle.age * 4.0).min(1.0);
            let place = Transform::from_translation(particle.position).looking_to(particle.velocity, Vec3::Y);
            let place = place.with_scale(Vec3::splat(size));
            let entity = particle
                .entity
                .get_or_insert_with(|| shop.hang(&mut canvas, root, &meshes[particle.kind as usize], place));
            put(&mut places, *entity, Some(place));
        }
    }
}
