//! Groups, and the rules that send actions to them. That is all the logic a stage has.

use super::{Context, EventKind, World};
use crate::math::Hasher;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    Start,
    Touch,
    Enter,
    Exit,
    Collect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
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
    pub action: Action,
    pub group: usize,
    /// In ticks.
    pub delay: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub object: usize,
    pub clock: Option<usize>,
    pub veil: Option<usize>,
    /// Whether it or a descendant is more than scenery.
    pub affects_play: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Queued {
    due: u32,
    group: usize,
    action: Action,
}

#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// In order of object, and then as written.
    pub rules: Vec<Rule>,
    pub groups: Vec<Vec<Member>>,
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

impl Action {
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
    pub fn room(&self) -> usize {
        self.rules.iter().map(|rule| 4 + rule.delay.min(1024) as usize / 8).sum()
    }

    pub fn send_start(&self, world: &mut World) {
        let starts = self.rules.iter().rev().filter(|rule| rule.when == When::Start);
        world.queue.extend(starts.map(|rule| Queued { due: rule.delay, group: rule.group, action: rule.action }));
        world.queue.sort_by_key(|queued| std::cmp::Reverse(queued.due));
    }

    /// Queues the actions that the tick's events call for.
    #[inline]
    pub fn send(&self, context: &mut Context) {
        for index in 0..context.events.len() {
            let event = context.events[index];
            let Some(when) = When::of(event.kind) else { continue };
            let own = self.rules[self.rules.partition_point(|rule| rule.object < event.object)..].iter();
            let mut sent = false;
            for rule in own.take_while(|rule| rule.object == event.object).filter(|rule| rule.when == when) {
                let (queue, due) = (&mut context.world.queue, context.world.timeline.tick + rule.delay);
                let place = queue.partition_point(|queued| queued.due > due);
                queue.insert(place, Queued { due, group: rule.group, action: rule.action });
                sent = true;
            }
            if sent {
                context.events.push(super::Event { kind: EventKind::Switch, ..event });
            }
        }
    }

    /// Applies the actions that are due, between two ticks.
    #[inline]
    pub fn apply(&self, context: &mut Context) {
        let now = context.world.timeline.tick;
        while let Some(queued) = context.world.queue.pop_if(|queued| queued.due <= now) {
            self.groups[queued.group].iter().for_each(|member| member.obey(queued.action, context));
        }
    }

    /// Hashes what the rules have done to the members that affect play: which run, which way, and which are hidden.
    pub fn hash_members(&self, world: &World, hasher: &mut Hasher) {
        for member in self.groups.iter().flatten().filter(|member| member.affects_play) {
            member.clock.iter().for_each(|&clock| hasher.number(world.timeline.clocks[clock].rate));
            member.veil.iter().for_each(|&veil| hasher.word(world.timeline.hidden[veil].into()));
        }
    }
}

impl Member {
    fn obey(&self, action: Action, context: &mut Context) {
        let timeline = &mut context.world.timeline;
        let now = f64::from(timeline.tick);
        match (action, self.clock.map(|clock| &mut timeline.clocks[clock]), self.veil) {
            (Action::Play, Some(clock), _) => clock.run(1.0, now),
            (Action::Pause, Some(clock), _) => clock.run(0.0, now),
            (Action::Reverse, Some(clock), _) => clock.run(-1.0, now),
            (Action::Reset, Some(clock), _) => {
                clock.reset(timeline.tick);
                timeline.jolted |= self.affects_play;
            }
            (Action::Show | Action::Hide, _, Some(veil)) if timeline.hidden[veil] != (action == Action::Hide) => {
                timeline.hidden[veil] = action == Action::Hide;
                timeline.shown_on[veil] = (action == Action::Show).then_some(timeline.tick + 1);
                timeline.jolted |= self.affects_play && action == Action::Show;
                context
                    .announce_at(self.object, if action == Action::Hide { EventKind::Hide } else { EventKind::Show });
            }
            _ => {}
        }
    }
}
