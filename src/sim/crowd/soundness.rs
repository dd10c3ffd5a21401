//! What lets two machines agree on a crowd: a hash of all of it, and a check of one that was read from bytes.

use super::{Bearing, Crowd, CrowdBall};
use crate::math::{DVec3, Hasher};
use crate::sim::state::new_world;
use crate::stage::Stage;

/// It is beyond where a ball can be, and how fast it can go or gain speed.
const LONGEST_VECTOR: f64 = 1e10;

impl Crowd {
    /// Hashes all that can affect a later tick, but for the count of work. No label, look or scenery changes it.
    pub fn hash(&self, stage: &Stage, hasher: &mut Hasher) {
        let world = &self.world;
        hasher.data(&(world.timeline.tick, &world.timeline.hinges, world.score, &world.collected, self.work.passed));
        stage.rules.hash_whole(world, hasher, |object| stage.rank_of(object));
        for ball in &self.balls {
            hasher.data(&ball.with_objects_ranked(stage));
        }
    }

    /// Whether it could be a crowd on this stage, so that stepping it cannot look for something that is not there.
    pub fn fits(&self, stage: &Stage) -> bool {
        let fresh = new_world(stage);
        let world = &self.world;
        world.timeline.fits(&fresh.timeline)
            && world.collected.len() == fresh.collected.len()
            && stage.rules.fit(world, stage.objects.len())
            && self.work.is_sound()
            && self.balls.iter().all(|ball| ball.fits(stage))
    }
}

impl CrowdBall {
    /// A copy that names each object by its place among those that affect play.
    fn with_objects_ranked(&self, stage: &Stage) -> Self {
        let mut copy = self.clone();
        for object in copy.objects() {
            *object = stage.rank_of(*object) as usize;
        }
        copy
    }

    fn objects(&mut self) -> impl Iterator<Item = &mut usize> {
        let objects = [
            self.state.checkpoint.as_mut(),
            self.state.edge_turn.as_mut().map(|turn| &mut turn.object),
            self.contact.as_mut().map(|contact| &mut contact.object),
            self.ending.as_mut().and_then(|ending| ending.goal.as_mut()),
        ];
        objects.into_iter().flatten()
    }

    fn fits(&self, stage: &Stage) -> bool {
        let state = &self.state;
        let Bearing { down, forward, .. } = self.bearing_at_checkpoint;
        let at_checkpoint = state.checkpoint.map_or([state.down, state.forward], |_| [down, forward]);
        let mut directions = [state.down, state.forward, state.level_down()].into_iter().chain(at_checkpoint);
        let body = &state.body;
        let vectors = [body.position, body.velocity, self.previous_position, state.lean, state.field_acceleration];
        body.fits(&stage.service.bodies)
            && directions.all(DVec3::is_normalized)
            && vectors.iter().all(|vector| vector.length() < LONGEST_VECTOR)
            && (0.0..LONGEST_VECTOR).contains(&state.sunk)
            && self.clone().objects().all(|object| *object < stage.objects.len())
    }
}
