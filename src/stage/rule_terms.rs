//! What a rule says beyond its event, action, group and delay, as words for the fingerprint and the digest.

use super::Stage;
use crate::mechanics::Rule;

/// Begins a rule's terms. No object's rank is as large, so the next rule cannot be taken for them.
const MARK: u64 = u64::MAX;

/// Nothing for a basic rule, whose hashes must stay as players' files have them. The last word is the number of the
/// rule's conditions, which the caller then hashes.
pub(super) fn words(stage: &Stage, rule: &Rule) -> Option<[u64; 7]> {
    if rule.is_basic() {
        return None;
    }
    // Adding zero makes −0 and 0 the same.
    let bits = |number: f64| (number + 0.0).to_bits();
    let watch = stage.rules.watches.of_object(rule.object).filter(|_| rule.when.is_of_clock());
    let laps = watch.and_then(|watch| watch.laps);
    Some([
        MARK,
        bits(rule.speed),
        rule.once.map_or(0, |stamp| stamp as u64 + 1),
        rule.timer.map_or(0, |stamp| stamp as u64 + 1),
        laps.map_or(0, |laps| bits(laps.end)),
        laps.and_then(|laps| laps.period).map_or(0, bits),
        rule.conditions.len() as u64,
    ])
}
