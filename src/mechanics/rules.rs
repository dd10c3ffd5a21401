//! Groups, and the rules that send actions to them. That is all the logic a stage has.

use super::{Event, EventKind, TickContext, World};
use crate::math::Hasher;
use crate::scene::Timeline;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    Start,
    Touch,
    Enter,
    Exit,
    Collect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GroupAction {
    Play,
    Pause,
    Reverse,
    Reset,
    Show,
    Hide,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub object: usize,
    pub when: When,
    pub action: GroupAction,
    pub group: usize,
    /// In ticks.
    pub delay: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupMember {
    pub object: usize,
    /// Into the timeline's clocks, if it moves.
    pub clock: Option<usize>,
    /// Into the timeline's hidden flags, if it can be hidden.
    pub hidden_flag: Option<usize>,
    /// Whether it or a descendant is more than scenery.
    pub affects_play: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QueuedAction {
    /// The tick after which it applies.
    due: u32,
    group: usize,
    action: GroupAction,
}

#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// In order of object, and then as written.
    pub rules: Vec<Rule>,
    pub groups: Vec<Vec<GroupMember>>,
}

impl When {
    pub const NAMES: [(&str, Self); 5] = [
        ("start", Self::Start),
        ("touch", Self::Touch),
        ("enter", Self::Enter),
        ("exit", Self::Exit),
        ("collect", Self::Collect),
    ];

    pub fn of(kind: EventKind) -> Option<Self> {
        match kind {
            EventKind::Touch => Some(Self::Touch),
            EventKind::Enter => Some(Self::Enter),
            EventKind::Exit => Some(Self::Exit),
            EventKind::Collect => Some(Self::Collect),
            _ => None,
        }
    }
}

impl GroupAction {
    pub const NAMES: [(&str, Self); 6] = [
        ("play", Self::Play),
        ("pause", Self::Pause),
        ("reverse", Self::Reverse),
        ("reset", Self::Reset),
        ("show", Self::Show),
        ("hide", Self::Hide),
    ];
}

impl Rules {
    /// How many actions the queue should have room for. A rule can be sent again and again during its delay.
    pub fn queue_capacity(&self) -> usize {
        self.rules.iter().map(|rule| 4 + rule.delay.min(1024) as usize / 8).sum()
    }

    pub fn send_start(&self, world: &mut World) {
        let starts = self.rules.iter().rev().filter(|rule| rule.when == When::Start);
        world.queue.extend(starts.map(|rule| QueuedAction { due: rule.delay, group: rule.group, action: rule.action }));
        world.queue.sort_by_key(|queued| std::cmp::Reverse(queued.due));
    }

    /// Queues the actions that the tick's events call for.
    #[inline]
    pub fn send(&self, context: &mut TickContext) {
        for index in 0..context.events.len() {
            let event = context.events[index];
            let Some(when) = When::of(event.kind) else { continue };
            let own = self.rules[self.rules.partition_point(|rule| rule.object < event.object)..].iter();
            let mut sent = false;
            for rule in own.take_while(|rule| rule.object == event.object).filter(|rule| rule.when == when) {
                let due = context.world.timeline.tick + rule.delay;
                let queue = &mut context.world.queue;
                let index = queue.partition_point(|queued| queued.due > due);
                queue.insert(index, QueuedAction { due, group: rule.group, action: rule.action });
                sent = true;
            }
            if sent {
                context.events.push(Event { kind: EventKind::Switch, ..event });
            }
        }
    }

    /// Applies the actions that are due, between two ticks.
    #[inline]
    pub fn apply(&self, context: &mut TickContext) {
        let now = context.world.timeline.tick;
        while let Some(queued) = context.world.queue.pop_if(|queued| queued.due <= now) {
            for member in &self.groups[queued.group] {
                member.apply(queued.action, context);
            }
        }
    }

    /// Hashes what the rules have done to the members that affect play: which run, which way, and which are hidden.
    pub fn hash_members(&self, world: &World, hasher: &mut Hasher) {
        for member in self.groups.iter().flatten().filter(|member| member.affects_play) {
            if let Some(clock) = member.clock {
                hasher.number(world.timeline.clocks[clock].rate);
            }
            if let Some(hidden_flag) = member.hidden_flag {
                hasher.word(world.timeline.hidden[hidden_flag].into());
            }
        }
    }
}

impl GroupMember {
    fn apply(&self, action: GroupAction, context: &mut TickContext) {
        let timeline = &mut context.world.timeline;
        match action {
            GroupAction::Play => self.run_clock(1.0, timeline),
            GroupAction::Pause => self.run_clock(0.0, timeline),
            GroupAction::Reverse => self.run_clock(-1.0, timeline),
            GroupAction::Reset => self.reset_clock(timeline),
            GroupAction::Show => self.set_shown(true, context),
            GroupAction::Hide => self.set_shown(false, context),
        }
    }

    fn run_clock(&self, rate: f64, timeline: &mut Timeline) {
        if let Some(clock) = self.clock {
            timeline.clocks[clock].run(rate, f64::from(timeline.tick));
        }
    }

    fn reset_clock(&self, timeline: &mut Timeline) {
        if let Some(clock) = self.clock {
            timeline.clocks[clock].reset(timeline.tick);
            timeline.jolted |= self.affects_play;
        }
    }

    fn set_shown(&self, is_shown: bool, context: &mut TickContext) {
        let Some(hidden_flag) = self.hidden_flag else { return };
        let timeline = &mut context.world.timeline;
        let was_shown = !timeline.hidden[hidden_flag];
        if was_shown == is_shown {
            return;
        }
        timeline.hidden[hidden_flag] = !is_shown;
        timeline.shown_on[hidden_flag] = is_shown.then_some(timeline.tick + 1);
        timeline.jolted |= self.affects_play && is_shown;
        context.announce_at(self.object, if is_shown { EventKind::Show } else { EventKind::Hide });
    }
}
