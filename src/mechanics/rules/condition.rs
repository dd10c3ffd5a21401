//! What a rule can ask about a group before it acts.

use super::GroupMember;
use crate::scene::Timeline;

/// Fingerprints store a variant's place, so add only at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GroupState {
    AtStart,
    AtEnd,
    Moving,
    Stopped,
    Shown,
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Condition {
    pub group: usize,
    pub state: GroupState,
}

impl GroupState {
    /// Whether a group is in this state, between the timeline's latest tick and the next.
    pub(super) fn holds(self, members: &[GroupMember], timeline: &Timeline) -> bool {
        let now = f64::from(timeline.tick);
        let mut clocks = members.iter().filter_map(|member| member.driving_clock(timeline));
        match self {
            Self::AtStart => clocks.all(|clock| clock.read(now) == 0.0),
            Self::AtEnd => clocks.filter(|clock| clock.has_end()).all(|clock| clock.is_at_end(now)),
            Self::Moving => clocks.any(|clock| clock.is_moving(now)),
            Self::Stopped => !clocks.any(|clock| clock.is_moving(now)),
            Self::Shown => !members.iter().any(|member| member.is_hidden(timeline)),
            Self::Hidden => members.iter().all(|member| member.is_hidden(timeline)),
        }
    }
}
