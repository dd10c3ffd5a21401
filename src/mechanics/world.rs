use serde::{Deserialize, Serialize};

use super::RuleMemory;
use super::queue::ActionQueue;
use crate::scene::Timeline;

/// The stage's part of a run, which all its balls share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub timeline: Timeline,
    /// What every ball has collected, added up.
    pub score: u32,
    /// For each pickup, whether it has been collected.
    pub collected: Vec<bool>,
    pub queue: ActionQueue,
    pub rule_memory: RuleMemory,
}

impl World {
    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { timeline, score, collected, queue, rule_memory } = other;
        self.timeline.copy_from(timeline);
        self.collected.clone_from(collected);
        self.queue.copy_from(queue);
        self.rule_memory.copy_from(rule_memory);
        self.score = *score;
    }

    /// About how many numbers it holds, which is what a copy of it costs.
    pub fn size(&self) -> usize {
        let timeline = &self.timeline;
        let scene = 5 * timeline.clocks.len() + 3 * timeline.hinges.len() + timeline.hidden.len();
        scene + 3 * self.queue.len() + self.rule_memory.size() + self.collected.len() / 8
    }

    /// Marks the pickup of this index as collected, and adds its value to the score.
    pub fn collect(&mut self, index: usize, value: u32) {
        self.collected[index] = true;
        self.score = self.score.saturating_add(value);
    }
}
