//! What an action does to one member of a group.

use super::{GroupAction, Rule};
use crate::mechanics::EventKind;
use crate::scene::{Clock, Timeline};

#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupMember {
    pub object: usize,
    /// Into the timeline's clocks, if it has a motion.
    pub clock: Option<usize>,
    /// Whether that clock moves it. A seesaw's does not.
    pub is_driven: bool,
    /// Into the timeline's hidden flags, if it can be hidden.
    pub hidden_flag: Option<usize>,
    /// Whether it or a descendant is more than scenery.
    pub affects_play: bool,
}

impl GroupMember {
    /// Gives the event, if it was shown or hidden.
    pub(super) fn apply(&self, rule: &Rule, timeline: &mut Timeline) -> Option<EventKind> {
        match rule.action {
            GroupAction::Play => self.change_clock(timeline, |clock, now| clock.run(rule.speed, now)),
            GroupAction::Pause => self.change_clock(timeline, |clock, now| clock.run(0.0, now)),
            GroupAction::Reverse => self.change_clock(timeline, |clock, now| clock.rewind(rule.speed, now)),
            GroupAction::Reset => self.reset_clock(timeline),
            GroupAction::Show => return self.set_shown(true, timeline),
            GroupAction::Hide => return self.set_shown(false, timeline),
            GroupAction::Toggle if self.is_driven => {
                self.change_clock(timeline, |clock, now| clock.toggle(rule.speed, now));
            }
            GroupAction::Toggle => return self.set_shown(self.is_hidden(timeline), timeline),
        }
        None
    }

    /// Whether it is hidden itself, whatever its parents are.
    pub fn is_hidden(&self, timeline: &Timeline) -> bool {
        self.hidden_flag.is_some_and(|hidden_flag| timeline.hidden[hidden_flag])
    }

    /// The clock that moves it.
    pub fn driving_clock<'a>(&self, timeline: &'a Timeline) -> Option<&'a Clock> {
        self.clock.filter(|_| self.is_driven).map(|clock| &timeline.clocks[clock])
    }

    fn change_clock(&self, timeline: &mut Timeline, change: impl FnOnce(&mut Clock, f64)) {
        if let Some(clock) = self.clock {
            change(&mut timeline.clocks[clock], f64::from(timeline.tick));
        }
    }

    fn reset_clock(&self, timeline: &mut Timeline) {
        if let Some(clock) = self.clock {
            timeline.clocks[clock].reset(timeline.tick);
            timeline.jolted |= self.affects_play;
        }
    }

    /// Gives the event, if that changed anything.
    fn set_shown(&self, is_shown: bool, timeline: &mut Timeline) -> Option<EventKind> {
        let hidden_flag = self.hidden_flag?;
        let was_shown = !timeline.hidden[hidden_flag];
        if was_shown == is_shown {
            return None;
        }
        timeline.hidden[hidden_flag] = !is_shown;
        timeline.shown_on[hidden_flag] = is_shown.then_some(timeline.tick + 1);
        timeline.jolted |= self.affects_play && is_shown;
        Some(if is_shown { EventKind::Show } else { EventKind::Hide })
    }
}
