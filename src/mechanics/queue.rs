//! The actions that rules have sent, and that wait for their delays to pass.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

/// They are ordered by their fields: by when they are due, and then as they were sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct QueuedAction {
    /// The tick after which it applies.
    pub due: u32,
    /// How many were sent before it.
    order: u64,
    /// Into the stage's rules.
    pub rule: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ActionQueue {
    waiting: BinaryHeap<Reverse<QueuedAction>>,
    sent: u64,
}

impl ActionQueue {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { waiting: BinaryHeap::with_capacity(capacity), sent: 0 }
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn push(&mut self, due: u32, rule: usize) {
        self.waiting.push(Reverse(QueuedAction { due, order: self.sent, rule }));
        self.sent += 1;
    }

    /// Whether any action applies after the tick `now`.
    #[inline]
    pub fn has_due(&self, now: u32) -> bool {
        self.waiting.peek().is_some_and(|Reverse(next)| next.due <= now)
    }

    pub(super) fn pop_due(&mut self, now: u32) -> Option<QueuedAction> {
        if self.has_due(now) { self.waiting.pop().map(|Reverse(next)| next) } else { None }
    }

    /// In the order in which they will apply.
    pub(super) fn sorted(&self) -> Vec<QueuedAction> {
        let mut actions: Vec<_> = self.waiting.iter().map(|Reverse(action)| *action).collect();
        actions.sort_unstable();
        actions
    }

    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.waiting.clone_from(&other.waiting);
        self.sent = other.sent;
    }
}

impl PartialEq for ActionQueue {
    fn eq(&self, other: &Self) -> bool {
        self.sent == other.sent && self.waiting.as_slice() == other.waiting.as_slice()
    }
}
