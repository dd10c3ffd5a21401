//! The events that are looked for only where a rule waits for them: a release, and those of a clock.

use super::{Rule, When};
use crate::mechanics::{EventKind, TickContext};
use crate::scene::{Laps, Scene, Timeline};

/// How many clocks are looked at for one unit of work.
const CLOCKS_A_UNIT: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Watches {
    /// The objects that have a rule for `release`, in order.
    pub(super) releasable: Vec<usize>,
    /// In order of object.
    clocks: Vec<ClockWatch>,
}

/// An object that has a rule for `end` or `rewound`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockWatch {
    object: usize,
    /// Into the timeline's clocks. Without one it follows the timeline's own.
    pub clock: Option<usize>,
    pub laps: Option<Laps>,
}

impl Watches {
    /// `rules` are in order of object.
    pub(super) fn of(rules: &[Rule], scene: &Scene) -> Self {
        let objects_with = |is_wanted: fn(When) -> bool| {
            let mut objects: Vec<_> =
                rules.iter().filter(|rule| is_wanted(rule.when)).map(|rule| rule.object).collect();
            objects.dedup();
            objects
        };
        let watch = |object: usize| {
            let motion = scene.nodes[object].motion.as_deref().filter(|motion| motion.is_driven())?;
            Some(ClockWatch { object, clock: motion.clock, laps: motion.laps() })
        };
        let clocks = objects_with(When::is_of_clock).into_iter().filter_map(watch).collect();
        Self { releasable: objects_with(|when| when == When::Release), clocks }
    }

    pub fn of_object(&self, object: usize) -> Option<&ClockWatch> {
        let index = self.clocks.binary_search_by_key(&object, |watch| watch.object).ok()?;
        Some(&self.clocks[index])
    }

    /// Remembers the contacts that the ball has begun, for their releases.
    #[inline]
    pub fn note_presses(&self, context: &mut TickContext) {
        if self.releasable.is_empty() {
            return;
        }
        let touches = context.events.iter().filter(|event| event.kind == EventKind::Touch);
        for touch in touches.filter(|touch| self.releasable.binary_search(&touch.object).is_ok()) {
            let pressed = &mut context.world.rule_memory.pressed;
            context.meter.charge(pressed.len() / 16);
            if !pressed.contains(&touch.object) {
                pressed.push(touch.object);
            }
        }
    }

    /// Announces each object that no ball touches any more. `source_of` gives the object that a body's events name, and
    /// `by_others` the bodies that any other balls are touching.
    #[inline]
    pub fn announce_releases(
        &self,
        context: &mut TickContext,
        by_others: impl Iterator<Item = usize> + Clone,
        source_of: impl Fn(usize) -> usize,
    ) {
        if self.releasable.is_empty() {
            return;
        }
        let touching = context.ball.body.touching().chain(by_others.clone()).count();
        for index in (0..context.world.rule_memory.pressed.len()).rev() {
            context.meter.charge(touching / 16);
            if context.meter.is_exhausted() {
                return;
            }
            let object = context.world.rule_memory.pressed[index];
            if !context.ball.body.touching().chain(by_others.clone()).any(|body| source_of(body) == object) {
                context.world.rule_memory.pressed.remove(index);
                context.object = object;
                context.announce(EventKind::Release);
            }
        }
    }

    /// Announces each animation that has ended in the latest tick, and each clock that has got back to 0.
    #[inline]
    pub fn announce_clocks(&self, context: &mut TickContext) {
        context.meter.charge(self.clocks.len() / CLOCKS_A_UNIT);
        for watch in &self.clocks {
            let Some(kind) = watch.event(&context.world.timeline) else { continue };
            context.meter.charge(1 + context.scene.hidden_flags(watch.object).count());
            if context.meter.is_exhausted() {
                return;
            }
            if context.scene.is_shown(watch.object, &context.world.timeline) {
                context.announce_at(watch.object, kind);
            }
        }
    }

    /// Whether a rule waits on a group's clock that is running.
    pub fn is_awaiting(&self, timeline: &Timeline) -> bool {
        let mut clocks = self.clocks.iter().filter_map(|watch| watch.clock);
        clocks.any(|clock| timeline.clocks[clock].is_moving(timeline.tick.into()))
    }
}

impl ClockWatch {
    fn event(&self, timeline: &Timeline) -> Option<EventKind> {
        let clock = self.clock.map(|clock| &timeline.clocks[clock]);
        let moments = [timeline.moment(0.0), timeline.moment(1.0)];
        let [before, after] = moments.map(|moment| clock.map_or(moment, |clock| clock.read(moment)));
        let has_stopped = clock.is_some_and(|clock| !clock.is_moving(moments[1]));
        if before != 0.0 && after == 0.0 && has_stopped {
            return Some(EventKind::Rewound);
        }
        self.laps?.one_ends_between(before, after).then_some(EventKind::AnimationEnd)
    }
}
