//! The places on a stage's targets that are worth aiming at.

use super::level;
use crate::math::{DVec3, sin_cos};
use crate::mechanics::Target;
use crate::party::Skill;
use crate::physics::{Meter, Space};
use crate::scene::Poses;
use crate::sim::State;
use crate::stage::Stage;

const MOST_TARGETS: usize = 64;
const MOST_WORK: u64 = 20_000_000;
/// Each target is sampled at this many points each way from its middle.
const SAMPLES: i32 = 3;
/// Metres by which a bot of each skill expects to miss.
const MISSES: [f64; 3] = [7.0, 3.8, 1.3];
/// Metres above and below a spot within which a miss lands.
const DEPTH: f64 = 3.0;
/// Metres that a ball rolls between touching down and stopping.
const RUN_IN: f64 = 1.5;

pub(super) struct LandingSpot {
    object: usize,
    /// In the object's frame.
    point: DVec3,
    /// For each skill, the score that a ball which is aimed here can expect.
    worth: [f64; 3],
    /// The rolling drag there, per second.
    pub drag: f64,
}

impl LandingSpot {
    pub fn all_of(stage: &Stage) -> Vec<Self> {
        let start = State::new(stage);
        let mut poses = Poses::new(&stage.scene);
        let mut meter = Meter::allowing(MOST_WORK);
        let mut space = stage.space(&start.world.timeline, &mut poses, &mut meter);
        let bodies = stage.service.bodies.iter().enumerate();
        let targets = bodies.filter(|(_, body)| body.is_hard() && stage.objects[body.owner].has::<Target>());
        let mut spots = Vec::new();
        for (index, body) in targets.take(MOST_TARGETS) {
            let place = space.frame(body.owner, 1.0).place;
            let bounds = body.collider.bounds_in(&place).grown(0.1);
            let line = DVec3::NEG_Y * bounds.size().y;
            let drag = -libm::log(stage.service.surface(index).keep) / crate::scene::TICK;
            for [x, z] in (-SAMPLES..=SAMPLES).flat_map(|x| (-SAMPLES..=SAMPLES).map(move |z| [x, z])) {
                let across = DVec3::new(x.into(), 0.0, z.into()) / f64::from(2 * SAMPLES + 1);
                let top = (bounds.centre() + bounds.size() * across).with_y(bounds.max.y);
                let Some(hit) = space.cast_ray(1.0, top, line, |other| other == index) else { continue };
                let point = top + line * hit.along;
                let worth = MISSES.map(|miss| expected_score(stage, &mut space, point, miss));
                spots.push(Self { object: body.owner, point: place.inverse().transform_point3(point), worth, drag });
            }
        }
        spots
    }

    pub fn worth_to(&self, skill: Skill) -> f64 {
        self.worth[skill as usize]
    }

    /// Where it will be in so many seconds, if it goes on as it is going.
    pub fn position_in(&self, space: &mut Space, seconds: f64) -> DVec3 {
        let now = space.frame(self.object, 1.0).place.transform_point3(self.point);
        now + space.velocity_at(self.object, now, 1.0) * seconds
    }
}

/// The mean over a point and two rings round it. A ball scores nothing unless it can also touch down short of there.
fn expected_score(stage: &Stage, space: &mut Space, point: DVec3, miss: f64) -> f64 {
    const POINTS: u32 = 12;
    let offsets = (0..POINTS).map(|index| {
        let (sin, cos) = sin_cos(360.0 * f64::from(index) / f64::from(POINTS));
        DVec3::new(sin, 0.0, cos) * if index % 2 == 0 { miss } else { miss / 2.0 }
    });
    let mut score_at = |offset: DVec3| {
        let hit = space.cast_ray(1.0, point + offset + DVec3::Y * DEPTH, DVec3::NEG_Y * 2.0 * DEPTH, |_| true)?;
        stage.objects[stage.service.bodies[hit.body].owner].mechanic::<Target>().map(|target| f64::from(target.score))
    };
    let run_in = level(stage.start.position - point).normalize_or_zero() * RUN_IN;
    let total: f64 =
        offsets.chain([DVec3::ZERO]).filter_map(|offset| score_at(offset + run_in).and(score_at(offset))).sum();
    total / f64::from(POINTS + 1)
}
