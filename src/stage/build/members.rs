//! What the rules can do to each object: whether it needs a clock or a hidden flag, and how fast that clock can run.

use crate::mechanics::{GroupAction, GroupMember, Rules};
use crate::scene::Scene;
use crate::stage::groups::StageGroups;

/// All that the rules send to one group, or to any of an object's groups.
#[derive(Clone, Copy)]
pub(super) struct Received {
    is_hidden: bool,
    is_toggled: bool,
    /// The fastest that a clock is run, and never less than 1.
    pub top_rate: f64,
}

impl Received {
    const NOTHING: Self = Self { is_hidden: false, is_toggled: false, top_rate: 1.0 };

    /// For each object.
    pub fn of_objects(grouping: &StageGroups) -> Vec<Self> {
        let mut by_group = vec![Self::NOTHING; grouping.count];
        for rule in &grouping.rules {
            by_group[rule.group] = by_group[rule.group].and(Self {
                is_hidden: rule.action == GroupAction::Hide,
                is_toggled: rule.action == GroupAction::Toggle,
                top_rate: rule.speed.abs(),
            });
        }
        let of_groups =
            |groups: &Vec<usize>| groups.iter().map(|&group| by_group[group]).fold(Self::NOTHING, Self::and);
        grouping.groups.iter().map(of_groups).collect()
    }

    /// A toggle hides only what no clock moves.
    pub fn can_hide(&self, is_driven: bool) -> bool {
        self.is_hidden || self.is_toggled && !is_driven
    }

    fn and(self, other: Self) -> Self {
        Self {
            is_hidden: self.is_hidden || other.is_hidden,
            is_toggled: self.is_toggled || other.is_toggled,
            top_rate: self.top_rate.max(other.top_rate),
        }
    }
}

/// The objects whose state a rule reads. Even scenery then affects play.
pub(super) fn read_by_rules(grouping: &StageGroups) -> Vec<usize> {
    let mut is_asked_about = vec![false; grouping.count];
    for condition in &grouping.conditions {
        is_asked_about[condition.group] = true;
    }
    let is_read = |object: &usize| grouping.groups[*object].iter().any(|&group| is_asked_about[group]);
    let timed_by = grouping.rules.iter().filter(|rule| rule.when.is_of_clock()).map(|rule| rule.object);
    (0..grouping.groups.len()).filter(is_read).chain(timed_by).collect()
}

/// The rules, with the members of their groups as the scene has placed them.
pub(super) fn rules(grouping: StageGroups, scene: &Scene, affects_play: &[bool]) -> Rules {
    let mut groups = vec![Vec::new(); grouping.count];
    for (object, node) in scene.nodes.iter().enumerate() {
        let motion = node.motion.as_deref();
        let member = GroupMember {
            object,
            clock: motion.and_then(|motion| motion.clock),
            is_driven: motion.is_some_and(|motion| motion.is_driven()),
            hidden_flag: node.hidden_flag,
            affects_play: affects_play[object],
        };
        for &group in &grouping.groups[object] {
            groups[group].push(member);
        }
    }
    Rules::new(grouping.rules, grouping.conditions, groups, scene)
}
