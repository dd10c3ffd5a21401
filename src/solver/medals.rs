//! The rule that sets a stage's medal times from what simulated players did on it.

/// The steps to which a time is rounded when it must fit under a bar, from the roundest.
const FINE_STEPS: [u64; 3] = [100, 10, 1];

/// The times, in seconds, from which medals are set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Yardsticks {
    /// The quickest run that is known.
    pub best: f64,
    /// The quickest careful run, which keeps to the route.
    pub brisk: f64,
    /// A careful run at the steady pace.
    pub steady: f64,
    /// The quickest run that must not earn gold, such as a novice's.
    pub gold_bar: Option<f64>,
    /// The quickest run that must earn neither gold nor silver, such as a held key's.
    pub silver_bar: Option<f64>,
    pub time_limit: Option<f64>,
}

/// The slowest time that earns each medal, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SuggestedMedals {
    pub author: f64,
    pub gold: f64,
    pub silver: f64,
    pub bronze: f64,
}

impl Yardsticks {
    /// With no bars and no time limit.
    pub fn new(best: f64, brisk: f64, steady: f64) -> Self {
        Self { best, brisk, steady, gold_bar: None, silver_bar: None, time_limit: None }
    }

    /// Some known run earns each of them. So a bar that is as quick as the best run earns gold, but does not beat it.
    pub fn medals(&self) -> SuggestedMedals {
        let silver_bar = self.silver_bar.map_or(u64::MAX, milliseconds);
        let gold_bar = self.gold_bar.map_or(u64::MAX, milliseconds).min(silver_bar);
        let best = milliseconds(self.best).min(gold_bar).max(1);
        let [brisk, steady] = [self.brisk, self.steady].map(milliseconds);
        let limit = self.time_limit.map_or(u64::MAX, milliseconds);

        let author = (best * 102 / 100).next_multiple_of(100);
        // The best run may take a short cut that gold should not need.
        let gold = author.midpoint(brisk).max(brisk * 90 / 100).max(author * 105 / 100).next_multiple_of(500);
        let silver = steady.clamp(gold * 115 / 100, gold * 175 / 100).next_multiple_of(1000);
        let bronze = (steady * 150 / 100).max(silver * 125 / 100).next_multiple_of(5000);

        let silver = under(silver_bar, silver, best);
        let gold = under(gold_bar, gold, best);
        // Where a bar has pushed a medal down, the one above it makes room.
        let gold = under(best + (silver - best) * 3 / 4, gold, best);
        let author = under(gold, author, best);
        let [author, gold, silver, bronze] = [author, gold, silver, bronze].map(|time| time.min(limit) as f64 / 1000.0);
        SuggestedMedals { author, gold, silver, bronze }
    }
}

fn milliseconds(seconds: f64) -> u64 {
    // No run lasts for a million seconds, and the rule's sums must not overflow.
    (seconds.clamp(0.0, 1e6) * 1000.0).round() as u64
}

/// `time` if it is under `bar`, or else the roundest time just under `bar`. It is never less than `least`.
fn under(bar: u64, time: u64, least: u64) -> u64 {
    if time < bar {
        return time;
    }
    let mut rounded = FINE_STEPS.into_iter().map(|step| bar.saturating_sub(1) / step * step);
    rounded.find(|&time| time >= least).unwrap_or(least)
}
