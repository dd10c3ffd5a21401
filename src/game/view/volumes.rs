//! What drifts through a volume: streaks with the wind, and arrows towards a new *down*.

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::math::Random;

use super::bake::{Placed, bounds_of, scale_of};
use super::batch::{Batches, Finish};
use super::pattern::Pattern;
use super::signs::rgb;

const STREAK_LENGTH: f32 = 7.0;
/// Faster streaks than this, in m/s, would only flicker.
const FASTEST: f32 = 36.0;
const STEPS: usize = 24;

pub fn fill(batches: &mut Batches, placed: &Placed) {
    let faded =
        |pattern, colour: Srgba| Finish::of(pattern, colour.with_alpha(0.0), colour.with_alpha(0.9)).glowing(1.0);
    if let Some(wind) = placed.object.get("wind") {
        let velocity = wind.vector("velocity").as_vec3();
        // Two tones, so that they show against both cloud and night.
        for (seed, colour) in [Srgba::WHITE, rgb(0x0f7be0)].into_iter().enumerate() {
            let detail = velocity.length().min(FASTEST) / STREAK_LENGTH;
            let finish = Finish { detail, size: STREAK_LENGTH, ..faded(Pattern::Streaks, colour) };
            Flow { way: velocity, width: 0.17, spacing: 1.5, seed, finish }.thread(batches, placed);
        }
    }
    if let Some(volume) = placed.object.get("gravity_volume") {
        let finish = Finish { size: 0.8, ..faded(Pattern::Arrows, rgb(0xff6ae6)) };
        Flow { way: volume.vector("down").as_vec3(), width: 0.8, spacing: 2.6, seed: 2, finish }
            .thread(batches, placed);
    }
}

struct Flow {
    way: Vec3,
    width: f32,
    spacing: f32,
    seed: usize,
    finish: Finish,
}

impl Flow {
    /// Lays still ribbons through the volume. It is their pattern that moves.
    fn thread(&self, batches: &mut Batches, placed: &Placed) {
        let Some(way) = self.way.try_normalize() else { return };
        let (bounds, scale) = (bounds_of(placed.shape), scale_of(&placed.place).as_vec3());
        let (centre, size) = (bounds.centre().as_vec3() * scale, bounds.size().as_vec3() * scale);
        let (right, up) = way.any_orthonormal_pair();
        let [wide, high, long] = [right, up, way].map(|axis| size.dot(axis.abs()));
        let mut random = Random::new((placed.index * 3 + self.seed) as u64);
        let mut share = || random.between(-0.5, 0.5) as f32;
        for _ in 0..(wide * high / self.spacing.powi(2)).clamp(4.0, 70.0) as u32 {
            let (middle, phase) = (centre + right * wide * share() + up * high * share(), share() * 4.0);
            let point = |step: usize| middle + way * long * (step as f32 / STEPS as f32 - 0.5) * 0.999;
            let steps: Vec<_> =
                (0..=STEPS).map(|step| (step, is_inside(placed, (point(step) / scale).as_dvec3()))).collect();
            for run in steps.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() > 1) {
                let ends = [point(run[0].0), point(run[run.len() - 1].0)];
                [right, up].into_iter().for_each(|across| self.ribbon(batches, placed, ends, across, phase));
            }
        }
    }

    fn ribbon(&self, batches: &mut Batches, placed: &Placed, [from, to]: [Vec3; 2], across: Vec3, phase: f32) {
        let (place, end) = (placed.unscaled(), phase + from.distance(to) / self.finish.size);
        let corners = [(from, -0.5, phase), (from, 0.5, phase), (to, 0.5, end), (to, -0.5, end)];
        let corner = |(point, x, y): (Vec3, f32, f32)| {
            (place.transform_point3(point + across * x * self.width), Vec2::new(x, y))
        };
        batches.polygon(corners.map(corner), &self.finish);
    }
}

fn is_inside(placed: &Placed, point: DVec3) -> bool {
    placed.shape.mesh().map_or_else(|| point.length() < bounds_of(placed.shape).max.x, |mesh| mesh.contains(point))
}
