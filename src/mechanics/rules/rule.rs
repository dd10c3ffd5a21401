//! What a rule says: its event, its action and its group.

use std::ops::Range;

use crate::mechanics::EventKind;

/// Fingerprints store a variant's place, so add only at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    Start,
    Touch,
    Enter,
    Exit,
    Collect,
    Release,
    End,
    Rewound,
}

/// Fingerprints store a variant's place, so add only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GroupAction {
    Play,
    Pause,
    Reverse,
    Reset,
    Show,
    Hide,
    Toggle,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub object: usize,
    /// Its place in the object's `on`. The rule that `touch` stands for has none.
    pub written: Option<usize>,
    pub when: When,
    pub action: GroupAction,
    pub group: usize,
    /// In ticks.
    pub delay: u32,
    /// The rate at which its action runs a clock.
    pub speed: f64,
    /// Into the stage's conditions. All must hold when the action is due.
    pub conditions: Range<usize>,
    /// For a rule that acts only once: its stamp in the run's memory.
    pub once: Option<usize>,
    /// For a rule whose delay starts again: its stamp in the run's memory.
    pub timer: Option<usize>,
}

impl When {
    pub const NAMES: [(&str, Self); 8] = [
        ("start", Self::Start),
        ("touch", Self::Touch),
        ("release", Self::Release),
        ("enter", Self::Enter),
        ("exit", Self::Exit),
        ("collect", Self::Collect),
        ("end", Self::End),
        ("rewound", Self::Rewound),
    ];

    pub fn of(kind: EventKind) -> Option<Self> {
        match kind {
            EventKind::Touch => Some(Self::Touch),
            EventKind::Release => Some(Self::Release),
            EventKind::Enter => Some(Self::Enter),
            EventKind::Exit => Some(Self::Exit),
            EventKind::Collect => Some(Self::Collect),
            EventKind::AnimationEnd => Some(Self::End),
            EventKind::Rewound => Some(Self::Rewound),
            _ => None,
        }
    }

    /// Whether it is an event of the object's clock, in which the ball has no part.
    pub fn is_of_clock(self) -> bool {
        matches!(self, Self::End | Self::Rewound)
    }
}

impl GroupAction {
    pub const NAMES: [(&str, Self); 7] = [
        ("play", Self::Play),
        ("pause", Self::Pause),
        ("reverse", Self::Reverse),
        ("reset", Self::Reset),
        ("show", Self::Show),
        ("hide", Self::Hide),
        ("toggle", Self::Toggle),
    ];

    /// Whether it sets a clock going.
    pub fn has_speed(self) -> bool {
        matches!(self, Self::Play | Self::Reverse | Self::Toggle)
    }
}

impl Rule {
    pub fn is_for_release_of(&self, object: usize) -> bool {
        self.object == object && self.when == When::Release
    }

    /// A rule that acts every time, at once, and at a clock's usual speed.
    pub fn plain(object: usize, when: When, action: GroupAction, group: usize) -> Self {
        Self {
            object,
            written: None,
            when,
            action,
            group,
            delay: 0,
            speed: 1.0,
            conditions: 0..0,
            once: None,
            timer: None,
        }
    }

    /// Whether its event, action, group and delay say all that it does.
    pub fn is_basic(&self) -> bool {
        let has_memory = self.once.is_some() || self.timer.is_some();
        self.speed == 1.0 && self.conditions.is_empty() && !has_memory && !self.when.is_of_clock()
    }
}
