//! Edits the starts of a stage's `[party]`.

use super::grip::rounded;
use super::{Address, Data, Document, Edited, Refusal};
use crate::math::DVec3;
use crate::physics::MOST_BALLS;

impl Address {
    /// One `[[party.start]]`.
    pub fn party_start(index: usize) -> Self {
        party_starts().item(index)
    }
}

fn party_starts() -> Address {
    Address::TOP.key("party").key("start")
}

impl Document {
    /// How many `[[party.start]]` it has.
    pub fn party_start_count(&self) -> usize {
        self.data().at(&party_starts()).map_or(0, |starts| starts.items().len())
    }

    /// Adds a start after the others, with the ball's centre at `position`, and gives its index.
    pub fn add_party_start(&mut self, position: DVec3, yaw: f64) -> Edited<usize> {
        let index = self.party_start_count();
        if index >= MOST_BALLS {
            return Err(Refusal::TooManyStarts);
        }
        let position = ("position", rounded(DVec3::ZERO, position).into());
        let yaw = (yaw != 0.0).then(|| ("yaw", yaw.into()));
        self.push(&party_starts(), &Data::table([position].into_iter().chain(yaw)))?;
        Ok(index)
    }
}
