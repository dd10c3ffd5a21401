//! Groups, and the keys of rules.

use super::findings::{Cause, Findings};
use super::objects::MOTIONS;
use crate::mechanics::{GroupAction, GroupState, Rule, When};
use crate::source::Value;
use crate::stage::groups::{conditions_in, memberships};
use crate::stage::{BodyKind, Stage};

const UNNAMED: Cause = Cause::new("no rule names this group", "send it an action from a rule in `on`, or take it out");
const NEVER_PLAYED: Cause = Cause::new(
    "a member of a group waits at 0, and no rule plays this one",
    "add on = [{ when = \"start\", action = \"play\", group = … }], or put the group on a parent",
);
const NO_CLOCK: Cause = Cause::new(
    "no member of the group moves",
    "a group does not reach a member's children, so put the object that has the `animation` or the `spin` in it",
);
const NEVER_STARTED: Cause = Cause::new("no rule plays a member of the group", "add a rule that plays the group");
const NEVER_HIDDEN: Cause =
    Cause::new("no member of the group is ever hidden", "give its members hidden = true, or hide them with a rule");
const NOT_HARD: Cause = Cause::new(
    "this object has no hard shape for the ball to touch",
    "write it beside a `shape`. For an object that only moves with the group, write `group`",
);
const NO_SPEED: Cause = Cause::new("only `play`, `reverse` and `toggle` run a clock", "take it out");
const NO_DELAY: Cause = Cause::new("this rule has no `delay`", "write it on the rule that waits");
const ONE_TIME: Cause = Cause::new("this event happens only once", "take it out");
const NO_CONDITION: Cause = Cause::new("it names no group", "add a state, such as at_end = [\"left\", \"right\"]");
const NO_END: Cause = Cause::new(
    "no member of the group has an animation that ends",
    "give one animation.play = \"once\", and no `spin`",
);

/// What a group's members have among them, and what the rules do with it.
#[derive(Clone, Copy, Default)]
struct GroupFacts {
    is_named: bool,
    /// Whether a rule sets its clocks going.
    is_played: bool,
    has_clock: bool,
    /// Whether a member's clock is set going, through any of that member's groups.
    has_running_clock: bool,
    has_end: bool,
    can_hide: bool,
}

pub(super) fn check<'a>(stage: &'a Stage, findings: &mut Findings<'a>) {
    let facts = facts(stage);
    for (index, object) in stage.objects.iter().enumerate() {
        let keys = &*object.keys;
        let is_named = object.groups().iter().any(|&group| facts[group].is_named);
        let is_driven = stage.scene.nodes[index].motion.as_ref().is_some_and(|motion| motion.is_driven());
        let is_stuck = is_driven && !object.groups().iter().any(|&group| facts[group].is_played);
        for (&group, (name, span)) in object.groups().iter().zip(memberships(keys)) {
            findings.note(span, name, UNNAMED.when(!facts[group].is_named));
        }
        for key in MOTIONS.into_iter().filter(|_| is_named) {
            findings.note_key(keys, key, NEVER_PLAYED.when(is_stuck));
        }
    }
    for rule in &stage.rules.rules {
        let object = &stage.objects[rule.object];
        match rule.written {
            Some(index) => check_rule(stage, rule, &object.keys.list("on")[index], &facts, findings),
            None => {
                let is_hard = object.body == BodyKind::Hard || object.goal_model.is_some();
                let cause = NOT_HARD.when(!is_hard).or(NO_CLOCK.when(!facts[rule.group].has_clock));
                findings.note_key(&object.keys, "touch", cause);
            }
        }
    }
}

fn facts(stage: &Stage) -> Vec<GroupFacts> {
    let mut facts = vec![GroupFacts::default(); stage.rules.groups.len()];
    for rule in &stage.rules.rules {
        facts[rule.group].is_named = true;
        facts[rule.group].is_played |= matches!(rule.action, GroupAction::Play | GroupAction::Toggle);
        for condition in stage.rules.conditions_of(rule) {
            facts[condition.group].is_named = true;
        }
    }
    let is_played = |groups: &[usize]| groups.iter().any(|&group| facts[group].is_played);
    let played: Vec<_> = stage.objects.iter().map(|object| is_played(object.groups())).collect();
    for (facts, members) in facts.iter_mut().zip(&stage.rules.groups) {
        for member in members {
            let clock = member.driving_clock(&stage.timeline);
            facts.has_clock |= clock.is_some();
            facts.has_running_clock |= clock.is_some() && played[member.object];
            facts.has_end |= clock.is_some_and(|clock| clock.has_end());
            facts.can_hide |= member.hidden_flag.is_some();
        }
    }
    facts
}

fn check_rule<'a>(stage: &Stage, rule: &Rule, written: &'a Value, facts: &[GroupFacts], findings: &mut Findings<'a>) {
    let group = facts[rule.group];
    let cause = match rule.action {
        GroupAction::Play | GroupAction::Pause | GroupAction::Reverse | GroupAction::Reset => {
            NO_CLOCK.when(!group.has_clock).or(NEVER_STARTED.when(!group.has_running_clock))
        }
        GroupAction::Show => NEVER_HIDDEN.when(!group.can_hide),
        GroupAction::Hide | GroupAction::Toggle => None,
    };
    findings.note(written.span_of("action"), written.text("action"), cause);
    let has_nothing_to_run = rule.action == GroupAction::Toggle && !group.has_clock;
    findings.note_key(written, "speed", NO_SPEED.when(!rule.action.has_speed()).or(NO_CLOCK.when(has_nothing_to_run)));
    findings.note_key(written, "once", ONE_TIME.when(matches!(rule.when, When::Start | When::Collect)));
    findings.note_key(written, "restart", NO_DELAY.when(rule.delay == 0));
    findings.note_key(written, "if", NO_CONDITION.when(rule.conditions.is_empty()));
    for (condition, (_, name)) in stage.rules.conditions_of(rule).iter().zip(conditions_in(written)) {
        let group = facts[condition.group];
        let cause = match condition.state {
            GroupState::AtEnd => NO_END.when(!group.has_end),
            GroupState::AtStart | GroupState::Moving | GroupState::Stopped => NO_CLOCK.when(!group.has_clock),
            GroupState::Shown | GroupState::Hidden => NEVER_HIDDEN.when(!group.can_hide),
        };
        findings.note(name.span, name.as_text().unwrap_or_default(), cause);
    }
}
