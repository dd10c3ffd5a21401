//! How much memory a state takes, for a search that keeps many.

use super::State;
use crate::mechanics::World;

impl State {
    /// About the bytes that a clone allocates.
    pub(crate) fn heap_bytes(&self) -> usize {
        let heap_bytes = |world: &World| world.size() * size_of::<f64>();
        let at_checkpoint = self.at_checkpoint.as_ref().map_or(0, |world| size_of::<World>() + heap_bytes(world));
        heap_bytes(&self.world) + at_checkpoint + size_of_val(&self.events[..])
    }
}
