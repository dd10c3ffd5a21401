//! How much memory a state takes, for a search that keeps many.

use super::State;
use crate::mechanics::World;

impl State {
    /// The bytes that a clone allocates.
    pub(crate) fn heap_bytes(&self) -> usize {
        let at_checkpoint = self.at_checkpoint.as_ref().map_or(0, |world| size_of::<World>() + heap_bytes(world));
        heap_bytes(&self.world) + at_checkpoint + size_of_val(&self.events[..])
    }
}

fn heap_bytes(world: &World) -> usize {
    let timeline = &world.timeline;
    world.ball.heap_bytes()
        + size_of_val(&world.collected[..])
        + size_of_val(&world.queue[..])
        + size_of_val(&timeline.clocks[..])
        + size_of_val(&timeline.hinges[..])
        + size_of_val(&timeline.hidden[..])
        + size_of_val(&timeline.shown_on[..])
}
