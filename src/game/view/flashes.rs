//! The flash where two balls meet, and the beam of light where a cluster of coins appears.

use std::f32::consts::TAU;

use bevy::prelude::*;
use tiltway::party::MatchEvent;

use super::colour::rgb;
use super::wisps::{Knot, Wisps};
use crate::game::play::hit_strength;

const HIT_SECONDS: f32 = 0.28;
const HIT_RAYS: u32 = 9;
const BEAM_SECONDS: f32 = 2.5;
const BEAM_HEIGHT: f32 = 16.0;

#[derive(Default)]
pub struct Flashes(Vec<Flash>);

struct Flash {
    kind: FlashKind,
    position: Vec3,
    /// From 0 to 1.
    age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FlashKind {
    Hit { strength: f32 },
    Beam,
}

impl Flashes {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn fade(&mut self, seconds: f32) {
        for flash in &mut self.0 {
            flash.age += seconds / if flash.kind == FlashKind::Beam { BEAM_SECONDS } else { HIT_SECONDS };
        }
        self.0.retain(|flash| flash.age < 1.0);
    }

    /// Reduced motion keeps the beams, which stand still and say where to go.
    pub fn light(&mut self, events: &[MatchEvent], is_motion_reduced: bool) {
        let mut add = |kind, position| self.0.push(Flash { kind, position, age: 0.0 });
        for event in events {
            match *event {
                MatchEvent::Hit { position, speed, .. } if !is_motion_reduced => {
                    add(FlashKind::Hit { strength: hit_strength(speed) }, position.as_vec3());
                }
                MatchEvent::Cluster { position } => add(FlashKind::Beam, position.as_vec3()),
                _ => {}
            }
        }
    }

    pub fn paint(&self, wisps: &mut Wisps, eye: &Transform, up: Vec3) {
        for flash in &self.0 {
            match flash.kind {
                FlashKind::Hit { strength } => flash.paint_star(wisps, eye, strength),
                FlashKind::Beam => flash.paint_beam(wisps, up),
            }
        }
    }
}

impl Flash {
    /// A glow, and rays that fly out of it.
    fn paint_star(&self, wisps: &mut Wisps, eye: &Transform, strength: f32) {
        let radius = (0.8 + 1.2 * strength) * (0.7 + 0.5 * self.age.sqrt());
        let opacity = (1.0 - self.age * self.age) * (0.55 + 0.45 * strength);
        let glow = rgb(0xfffbe0).with_alpha(opacity * (1.0 - self.age));
        wisps.puff(self.position, radius * 0.6, glow, eye.up().into(), 0.0);
        for ray in 0..HIT_RAYS {
            let turn = Quat::from_rotation_z(self.position.x + TAU * ray as f32 / HIT_RAYS as f32);
            let line = eye.rotation * turn * Vec3::Y * radius * if ray.is_multiple_of(2) { 1.0 } else { 0.75 };
            // White alone would be lost against a pale floor.
            let stops = [(0.0, 0.0, 0xffffff), (0.35, 1.0, 0xffe24a), (1.0, 0.0, 0xff6a1a)];
            wisps.band(&stops.map(|(along, fullness, colour)| Knot {
                position: self.position + line * (0.2 + 0.6 * self.age).lerp(1.0, along),
                half_width: (0.05 + 0.08 * strength) * fullness,
                colour: rgb(colour).with_alpha(opacity),
            }));
        }
    }

    fn paint_beam(&self, wisps: &mut Wisps, up: Vec3) {
        let opacity = (8.0 * self.age).min(1.0) * (1.0 - self.age * self.age);
        for (half_width, colour) in [(1.5, 0xff8a00), (0.9, 0xffc21f), (0.35, 0xfffbe0)] {
            let stops = [(-0.03, 0.0), (0.02, 1.0), (0.4, 0.8), (1.0, 0.0)];
            wisps.ribbon(&stops.map(|(along, fullness)| Knot {
                position: self.position + up * along * BEAM_HEIGHT,
                half_width,
                colour: rgb(colour).with_alpha(opacity * fullness),
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec3;

    use super::*;

    #[test]
    fn a_hit_flashes_briefly_unless_motion_is_reduced_and_a_cluster_always_has_its_beam() {
        let events = [
            MatchEvent::Hit { players: [0, 1], position: DVec3::ZERO, speed: 40.0 },
            MatchEvent::Cluster { position: DVec3::X },
        ];
        let kinds_after = |seconds, is_motion_reduced| {
            let mut flashes = Flashes::default();
            flashes.light(&events, is_motion_reduced);
            flashes.fade(seconds);
            Vec::from_iter(flashes.0.iter().map(|flash| flash.kind))
        };
        assert_eq!(kinds_after(0.1, false), [FlashKind::Hit { strength: 1.0 }, FlashKind::Beam]);
        assert_eq!(kinds_after(0.1, true), [FlashKind::Beam]);
        assert_eq!(kinds_after(1.0, false), [FlashKind::Beam]);
        assert_eq!(kinds_after(3.0, false), []);
    }
}
