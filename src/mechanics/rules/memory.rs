//! What a run remembers for its rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::math::Hasher;

/// The ball is seldom on more objects than this at once. The list grows if it is.
const MOST_PRESSED: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RuleMemory {
    /// The tick after which each `once` rule acted, and the tick in which each timer was last started.
    pub(super) stamps: Vec<Option<u32>>,
    /// How many of the stamps, from the first, are of rules that affect play.
    in_play: usize,
    /// The objects that the ball is touching, and that have a rule for its release.
    pub(super) pressed: Vec<usize>,
}

/// How many stamps a stage's rules need.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StampCount {
    all: usize,
    in_play: usize,
}

impl StampCount {
    /// Gives each `once` and each `timer` its stamp. Timers that send one action to one group share theirs.
    ///
    /// Those that affect play come first, so that a rule for scenery changes no other's number.
    pub fn assign(rules: &mut [Rule], affects_play: &[bool]) -> Self {
        let mut count = 0;
        let mut timers = BTreeMap::new();
        let mut number = |is_in_play: bool| {
            for rule in rules.iter_mut().filter(|rule| affects_play[rule.group] == is_in_play) {
                let mut next = || {
                    count += 1;
                    count - 1
                };
                if let Some(once) = &mut rule.once {
                    *once = next();
                }
                if let Some(timer) = &mut rule.timer {
                    *timer = *timers.entry((rule.group, rule.action)).or_insert_with(next);
                }
            }
            count
        };
        let in_play = number(true);
        let all = number(false);
        Self { all, in_play }
    }
}

impl RuleMemory {
    pub(super) fn new(stamps: StampCount, releasable: usize) -> Self {
        let pressed = Vec::with_capacity(releasable.min(MOST_PRESSED));
        Self { stamps: vec![None; stamps.all], in_play: stamps.in_play, pressed }
    }

    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        self.stamps.len() == other.stamps.len() && self.in_play == other.in_play
    }

    /// Whether a rule acts only once, and has done so.
    pub(super) fn is_spent(&self, rule: &Rule) -> bool {
        rule.once.is_some_and(|once| self.stamps[once].is_some())
    }

    /// Like `clone_from`, but it keeps its memory.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.stamps.clone_from(&other.stamps);
        self.in_play = other.in_play;
        self.pressed.clone_from(&other.pressed);
    }

    /// About how many numbers it holds.
    pub fn size(&self) -> usize {
        self.stamps.len() + self.pressed.len()
    }

    /// It adds nothing for a stage that has no `once` rule and no timer.
    pub fn hash(&self, hasher: &mut Hasher) {
        for (index, stamp) in self.stamps[..self.in_play].iter().enumerate() {
            if let Some(tick) = *stamp {
                hasher.word(index as u64);
                hasher.word(tick.into());
            }
        }
    }
}
