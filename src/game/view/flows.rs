//! What drifts through a volume: streaks with the wind, and arrows towards a new *down*.

use bevy::prelude::*;
use tiltway::math::{DVec3, Random};

use super::batch::{Batches, Finish};
use super::colour::rgb;
use super::pattern::Pattern;
use super::placed::{PlacedShape, bounds_of, scale_of};

const STREAK_LENGTH: f32 = 7.0;
/// Faster streaks than this, in m/s, would only flicker.
const FASTEST: f32 = 36.0;
/// The points along a ribbon that are tested for being inside the volume.
const STEPS: usize = 24;

/// Ribbons that lie still in a volume. It is their pattern that moves.
pub struct Flow {
    direction: Vec3,
    width: f32,
    /// Metres between ribbons, on average.
    spacing: f32,
    seed: usize,
    finish: Finish,
}

/// Two tones, so that they show against both cloud and night.
pub fn streaks(velocity: DVec3) -> [Flow; 2] {
    let velocity = velocity.as_vec3();
    let detail = velocity.length().min(FASTEST) / STREAK_LENGTH;
    let tone = |seed, colour| {
        let finish = Finish { detail, size: STREAK_LENGTH, ..ink_only(Pattern::Streaks, colour) };
        Flow { direction: velocity, width: 0.17, spacing: 1.5, seed, finish }
    };
    [tone(0, Srgba::WHITE), tone(1, rgb(0x0f7be0))]
}

pub fn arrows(direction: DVec3) -> Flow {
    let finish = Finish { size: 0.8, ..ink_only(Pattern::Arrows, rgb(0xff6ae6)) };
    Flow { direction: direction.as_vec3(), width: 0.8, spacing: 2.6, seed: 2, finish }
}

fn ink_only(pattern: Pattern, colour: Srgba) -> Finish {
    Finish::of(pattern, colour.with_alpha(0.0), colour.with_alpha(0.9)).glowing(1.0)
}

impl Flow {
    /// Lays ribbons along random lines through the volume.
    pub fn fill(&self, batches: &mut Batches, volume: &PlacedShape) {
        let Some(direction) = self.direction.try_normalize() else { return };
        let bounds = bounds_of(volume.shape);
        let scale = scale_of(&volume.place).as_vec3();
        let centre = bounds.centre().as_vec3() * scale;
        let size = bounds.size().as_vec3() * scale;
        let (right, up) = direction.any_orthonormal_pair();
        let [width, height, length] = [right, up, direction].map(|axis| size.dot(axis.abs()));
        let mut random = Random::new((volume.index * 3 + self.seed) as u64);
        let mut offset = || random.between(-0.5, 0.5) as f32;
        for _ in 0..(width * height / self.spacing.powi(2)).clamp(4.0, 70.0) as u32 {
            let middle = centre + right * width * offset() + up * height * offset();
            let phase = offset() * 4.0;
            let point = |step: usize| middle + direction * length * (step as f32 / STEPS as f32 - 0.5) * 0.999;
            let inside: Vec<_> =
                (0..=STEPS).filter(|&step| volume.contains((point(step) / scale).as_dvec3())).collect();
            for stretch in inside.chunk_by(|step, next| step + 1 == *next) {
                let &[first, .., last] = stretch else { continue };
                // Two crossed ribbons show from any side.
                for across in [right, up] {
                    self.ribbon(batches, volume, [point(first), point(last)], across, phase);
                }
            }
        }
    }

    fn ribbon(&self, batches: &mut Batches, volume: &PlacedShape, [from, to]: [Vec3; 2], across: Vec3, phase: f32) {
        let place = volume.unscaled();
        let end = phase + from.distance(to) / self.finish.size;
        let corner = |point: Vec3, x: f32, y: f32| {
            let position = place.transform_point3(point + across * x * self.width);
            (position, Vec2::new(x, y))
        };
        let corners =
            [corner(from, -0.5, phase), corner(from, 0.5, phase), corner(to, 0.5, end), corner(to, -0.5, end)];
        batches.polygon(corners, &self.finish);
    }
}
