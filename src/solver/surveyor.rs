//! Asking where the bodies are in a search's states.

use crate::physics::{Meter, Space};
use crate::scene::Poses;
use crate::sim::State;
use crate::stage::Stage;

/// It does the job of a `Layout`, which would copy and compare every group member's clock for each new state.
pub(super) struct Surveyor {
    poses: Poses,
    meter: Meter,
}

impl Surveyor {
    pub fn new(stage: &Stage) -> Self {
        Self { poses: Poses::new(&stage.scene), meter: Meter::UNLIMITED }
    }

    pub fn space<'a>(&'a mut self, stage: &'a Stage, state: &'a State) -> Space<'a> {
        self.poses.invalidate();
        Space {
            service: &stage.service,
            scene: &stage.scene,
            timeline: &state.world.timeline,
            poses: &mut self.poses,
            meter: &mut self.meter,
            sunk: state.down() * state.sunk(),
        }
    }
}
