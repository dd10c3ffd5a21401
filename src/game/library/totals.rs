//! What the player has won over a world, or over all of them.

use std::sync::Arc;

use tiltway::save::{Medal, Records};

use super::entry::StageEntry;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub stages: usize,
    pub cleared: usize,
    /// Each medal counts the easier ones of its stage too.
    pub medals: usize,
    pub medals_on_offer: usize,
    /// How many stages have had all their coins taken to the goal.
    pub all_coins: usize,
    /// The sum of the best times, in seconds.
    pub time: f64,
    /// How many stages have a time in that sum. An old time is not in it, nor that of a stage that is still loading.
    pub timed: usize,
}

impl Totals {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Arc<StageEntry>>, records: &Records) -> Self {
        let mut totals = Self::default();
        for entry in entries {
            let progress = records.progress(&entry.key);
            let medals = progress.medal.map_or(0, Medal::count);
            totals.stages += 1;
            totals.cleared += usize::from(records.is_cleared(&entry.key));
            totals.medals += medals;
            // A medal stays won even if its stage no longer offers it.
            totals.medals_on_offer += entry.medal_count.max(medals);
            totals.all_coins += usize::from(progress.all_coins);
            if let Some(best) = entry.present_best(records) {
                totals.time += best.time;
                totals.timed += 1;
            }
        }
        totals
    }
}
