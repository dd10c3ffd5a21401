//! Groups, and the rules that send actions to them. That is all the logic a stage has.

use super::{Event, EventKind, TickContext, World};
use crate::math::Hasher;
use crate::scene::Timeline;

/// A queue is made with room for at most this many actions. It grows if a run needs more.
const MOST_RESERVED: usize = 8192;
/// The work of queueing an action, and later of taking it out.
const QUEUE_WORK: usize = 4;
/// The work of showing or hiding a member, which is an event that the game answers.
const SHOW_WORK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    Start,
    Touch,
    Enter,
    Exit,
    Collect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        let needs = self.rules.iter().take(MOST_RESERVED).map(|rule| 4 + rule.delay.min(1024) as usize / 8);
        needs.sum::<usize>().min(MOST_RESERVED)
    }

    /// Queues the actions that the tick's events call for.
    #[inline]
    pub fn send(&self, context: &mut TickContext) {
        for index in 0..context.events.len() {
            let event = context.events[index];
            let Some(when) = When::of(event.kind) else { continue };
            if context.meter.is_exhausted() {
                return;
            }
            let first = self.rules.partition_point(|rule| rule.object < event.object);
            let count = self.rules[first..].partition_point(|rule| rule.object == event.object);
            context.meter.charge(count / 8);
            let mut sent = false;
            for rule in self.rules[first..first + count].iter().filter(|rule| rule.when == when) {
                context.meter.charge(QUEUE_WORK);
                context.world.queue.push(context.world.timeline.tick + rule.delay, rule.group, rule.action);
                sent = true;
            }
            if sent {
                context.events.push(Event { kind: EventKind::Switch, ..event });
            }
        }
    }

    /// Sends the `start` rules, and applies those that have no delay. They make no events.
    pub fn start(&self, world: &mut World) {
        for rule in self.rules.iter().filter(|rule| rule.when == When::Start) {
            world.queue.push(rule.delay, rule.group, rule.action);
        }
        while let Some(queued) = world.queue.pop_due(0) {
            for member in &self.groups[queued.group] {
                member.apply(queued.action, &mut world.timeline);
            }
        }
    }

    /// Applies the actions that are due, between two ticks.
    #[inline]
    pub fn apply(&self, context: &mut TickContext) {
        let now = context.world.timeline.tick;
        while !context.meter.is_exhausted()
            && let Some(queued) = context.world.queue.pop_due(now)
        {
            let members = &self.groups[queued.group];
            context.meter.charge(1 + members.len() / 4);
            for member in members {
                if let Some(kind) = member.apply(queued.action, &mut context.world.timeline) {
                    context.meter.charge(SHOW_WORK);
                    context.announce_at(member.object, kind);
                }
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
    /// Gives the event, if it was shown or hidden.
    fn apply(&self, action: GroupAction, timeline: &mut Timeline) -> Option<EventKind> {
        match action {
            GroupAction::Play => self.run_clock(1.0, timeline),
            GroupAction::Pause => self.run_clock(0.0, timeline),
            GroupAction::Reverse => self.run_clock(-1.0, timeline),
            GroupAction::Reset => self.reset_clock(timeline),
            GroupAction::Show => return self.set_shown(true, timeline).then_some(EventKind::Show),
            GroupAction::Hide => return self.set_shown(false, timeline).then_some(EventKind::Hide),
        }
        None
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

    /// Gives whether that changed anything.
    fn set_shown(&self, is_shown: bool, timeline: &mut Timeline) -> bool {
        let Some(hidden_flag) = self.hidden_flag else { return false };
        let was_shown = !timeline.hidden[hidden_flag];
        if was_shown == is_shown {
            return false;
        }
        timeline.hidden[hidden_flag] = !is_shown;
        timeline.shown_on[hidden_flag] = is_shown.then_some(timeline.tick + 1);
        timeline.jolted |= self.affects_play && is_shown;
        true
    }
}
