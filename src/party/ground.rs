//! Where an arena still has a floor.

use super::Match;
use crate::math::DVec3;
use crate::physics::Space;
use crate::stage::{Stage, Start};

/// A returning ball is tried at this many places on the way from its start to the middle.
const PLACES: u32 = 8;
/// Metres of floor that it should have on its outer side, and metres down that it looks for them.
const MARGIN: f64 = 1.5;
const FLOOR_REACH: f64 = 3.0;

impl Match {
    /// A start, moved towards the middle of the arena until it has a floor round it.
    pub(super) fn on_what_is_left(&mut self, stage: &Stage, start: Start) -> Start {
        let middle = middle_of(stage).with_y(start.position.y);
        let outwards = (start.position - middle).normalize_or_zero() * MARGIN;
        let position = self.crowd.survey(stage, |space| {
            let places = (0..=PLACES).map(|step| start.position.lerp(middle, f64::from(step) / f64::from(PLACES)));
            let roomy = places.clone().find(|&place| has_floor(space, place) && has_floor(space, place + outwards));
            roomy.or_else(|| places.clone().find(|&place| has_floor(space, place)))
        });
        Start { position: position.unwrap_or(start.position), ..start }
    }
}

/// The mean of a stage's starts.
pub(super) fn middle_of(stage: &Stage) -> DVec3 {
    let starts = &stage.party.starts;
    let sum: DVec3 = starts.iter().map(|start| start.position).sum();
    if starts.is_empty() { stage.start.position } else { sum / starts.len() as f64 }
}

pub(super) fn has_floor(space: &mut Space, centre: DVec3) -> bool {
    space.cast_ray(1.0, centre, DVec3::NEG_Y * FLOOR_REACH, |_| true).is_some()
}
