//! Groups, and the rules that send actions to them. That is all the logic a stage has.
//!
//! An event sends its rules at the end of its tick, and their actions apply before a later one. An action makes no
//! event that a rule can hear, so nothing cascades within a tick.

mod condition;
mod member;
mod memory;
mod rule;
mod watch;
mod whole;

pub(crate) use condition::{Condition, GroupState};
pub(crate) use member::GroupMember;
pub(crate) use memory::RuleMemory;
use memory::StampCount;
pub(crate) use rule::{GroupAction, Rule, When};
use watch::Watches;

use super::queue::QueuedAction;
use super::{Event, EventKind, TickContext, World};
use crate::math::Hasher;
use crate::scene::Scene;

/// A queue is made with room for at most this many actions. It grows if a run needs more.
const MOST_RESERVED: usize = 8192;
/// The work of queueing an action, and later of taking it out.
const QUEUE_WORK: usize = 4;
/// The work of showing or hiding a member, which is an event that the game answers.
const SHOW_WORK: usize = 8;
/// A search tells this many places apart at which an animation with an end can be paused.
const PAUSED_PLACES: f64 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// In order of object, and then as written.
    pub rules: Vec<Rule>,
    pub groups: Vec<Vec<GroupMember>>,
    pub watches: Watches,
    conditions: Vec<Condition>,
    stamps: StampCount,
    /// Whether any rule that affects play is more than [basic](Rule::is_basic).
    is_puzzle: bool,
}

impl Rules {
    pub fn new(mut rules: Vec<Rule>, conditions: Vec<Condition>, groups: Vec<Vec<GroupMember>>, scene: &Scene) -> Self {
        let affects_play: Vec<_> = groups.iter().map(|group| group.iter().any(|member| member.affects_play)).collect();
        let stamps = StampCount::assign(&mut rules, &affects_play);
        let is_puzzle = rules.iter().any(|rule| affects_play[rule.group] && !rule.is_basic());
        let watches = Watches::of(&rules, scene);
        Self { rules, groups, watches, conditions, stamps, is_puzzle }
    }

    pub fn conditions_of(&self, rule: &Rule) -> &[Condition] {
        &self.conditions[rule.conditions.clone()]
    }

    /// What a run remembers before its first tick.
    pub fn new_memory(&self) -> RuleMemory {
        RuleMemory::new(self.stamps, self.watches.releasable.len())
    }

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
            for rule in (first..first + count).filter(|&rule| self.rules[rule].when == when) {
                context.meter.charge(QUEUE_WORK);
                sent |= self.send_rule(rule, context.world);
            }
            if sent && !when.is_of_clock() {
                context.events.push(Event { kind: EventKind::Switch, ..event });
            }
        }
    }

    /// Sends the `start` rules, and applies those that have no delay. They make no events.
    pub fn start(&self, world: &mut World) {
        for rule in (0..self.rules.len()).filter(|&rule| self.rules[rule].when == When::Start) {
            self.send_rule(rule, world);
        }
        while let Some(queued) = world.queue.pop_due(0) {
            let Some(rule) = self.admit(queued, world) else { continue };
            for member in &self.groups[rule.group] {
                member.apply(rule, &mut world.timeline);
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
            for condition in self.conditions_of(&self.rules[queued.rule]) {
                context.meter.charge(self.work_of_visiting(condition.group));
            }
            let Some(rule) = self.admit(queued, context.world) else { continue };
            context.meter.charge(self.work_of_visiting(rule.group));
            for member in &self.groups[rule.group] {
                if let Some(kind) = member.apply(rule, &mut context.world.timeline) {
                    context.meter.charge(SHOW_WORK);
                    context.announce_at(member.object, kind);
                }
            }
        }
    }

    /// Hashes what the rules have done to the members that affect play: which run, which way, and which are hidden.
    /// It changes only when an action is applied.
    pub fn hash_members(&self, world: &World, hasher: &mut Hasher) {
        for member in self.groups.iter().flatten().filter(|member| member.affects_play) {
            if let Some(clock) = member.clock {
                hasher.number(world.timeline.clocks[clock].rate);
            }
            if let Some(hidden_flag) = member.hidden_flag {
                hasher.word(world.timeline.hidden[hidden_flag].into());
            }
        }
        if self.is_puzzle {
            self.hash_puzzle(world, hasher);
        }
    }

    /// Hashes which rules are spent, and roughly where each paused animation stands.
    fn hash_puzzle(&self, world: &World, hasher: &mut Hasher) {
        for rule in self.rules.iter().filter(|rule| rule.once.is_some()) {
            hasher.word(world.rule_memory.is_spent(rule).into());
        }
        let now = f64::from(world.timeline.tick);
        for clock in world.timeline.clocks.iter().filter(|clock| clock.rate == 0.0 && clock.has_end()) {
            hasher.word((clock.read(now) / clock.end * PAUSED_PLACES).ceil() as u64);
        }
    }

    /// Gives false for a rule that is spent.
    fn send_rule(&self, index: usize, world: &mut World) -> bool {
        let rule = &self.rules[index];
        if world.rule_memory.is_spent(rule) {
            return false;
        }
        let now = world.timeline.tick;
        if let Some(timer) = rule.timer {
            world.rule_memory.stamps[timer] = Some(now);
        }
        world.queue.push(now + rule.delay, index);
        true
    }

    /// The rule of an action that is due, unless its timer was started again, it is spent, or a condition fails.
    fn admit(&self, queued: QueuedAction, world: &mut World) -> Option<&Rule> {
        let rule = &self.rules[queued.rule];
        let memory = &mut world.rule_memory;
        let sent_on = queued.due - rule.delay;
        let is_overtaken = rule.timer.is_some_and(|timer| memory.stamps[timer] != Some(sent_on));
        let holds = |condition: &Condition| condition.state.holds(&self.groups[condition.group], &world.timeline);
        if is_overtaken || memory.is_spent(rule) || !self.conditions_of(rule).iter().all(holds) {
            return None;
        }
        if let Some(once) = rule.once {
            memory.stamps[once] = Some(queued.due);
        }
        Some(rule)
    }

    fn work_of_visiting(&self, group: usize) -> usize {
        1 + self.groups[group].len() / 4
    }
}
