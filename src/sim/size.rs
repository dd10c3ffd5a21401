//! How much memory a state takes, for a search that keeps many.

use super::State;
use super::checkpoint::Snapshot;

impl State {
    /// About the bytes that a clone allocates.
    pub(crate) fn heap_bytes(&self) -> usize {
        let own = (self.world.size() + self.ball.body.size()) * size_of::<f64>();
        let saved_bytes = |saved: &Snapshot| size_of::<Snapshot>() + saved.size() * size_of::<f64>();
        own + self.at_checkpoint.as_deref().map_or(0, saved_bytes) + size_of_val(&self.events[..])
    }
}
