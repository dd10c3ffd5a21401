//! The keys that put objects in groups and send them actions.

use std::collections::BTreeMap;

use super::MAX_TIME;
use super::expand::Expansion;
use super::work::{self, Count};
use crate::mechanics::{Condition, GroupAction, GroupState, Rule, When};
use crate::scene::TICK_RATE;
use crate::source::{Field, Kind, Problems, Reader, Span, Value};

/// The fastest that a rule can run a clock.
const MAX_CLOCK_SPEED: f64 = 100.0;

/// The keys of a rule's `if`.
const STATES: [(&str, GroupState, &str); 6] = [
    ("at_start", GroupState::AtStart, "Every member's clock is at 0."),
    ("at_end", GroupState::AtEnd, "Every member's `once` animation is at its end."),
    ("moving", GroupState::Moving, "A member's clock is running."),
    ("stopped", GroupState::Stopped, "No member's clock is running."),
    ("shown", GroupState::Shown, "No member is hidden."),
    ("hidden", GroupState::Hidden, "Every member is hidden."),
];

pub(super) fn fields() -> [Field; 4] {
    let names = || Kind::Either(vec![Kind::Name, Kind::list(Kind::Name)]);
    let rule = vec![
        Field::required("when", Kind::named(&When::NAMES), "The start of the run, or an event of this object."),
        Field::required("action", Kind::named(&GroupAction::NAMES), "What each member of the group does."),
        Field::required("group", Kind::Name, "Which group."),
        Field::defaulted("delay", Kind::number(0.0, MAX_TIME, "s"), 0.0, "It is rounded to ticks."),
        Field::defaulted(
            "speed",
            Kind::number(-MAX_CLOCK_SPEED, MAX_CLOCK_SPEED, ""),
            1.0,
            "How fast `play`, `reverse` or `toggle` runs a clock. Below 0, `play` runs a loop or a spin backwards for ever.",
        ),
        Field::defaulted("once", Kind::Flag, false, "It acts only one time in a run."),
        Field::defaulted(
            "restart",
            Kind::Flag,
            false,
            "Sending it again starts its `delay` again, and drops the action that was waiting.",
        ),
        Field::table(
            "if",
            "It acts only if all these groups are in these states when its delay is over.",
            STATES.map(|(key, _, help)| Field::optional(key, names(), help)),
        ),
    ];
    let touch = [
        Field::required("group", Kind::Name, "The group that it is in."),
        Field::defaulted("triggers", Kind::Flag, true, "Whether touching it plays the group."),
    ];
    [
        Field::optional("group", names(), "One group or several. A member's clock waits at 0 until one is played."),
        Field::defaulted("hidden", Kind::Flag, false, "At the start neither it nor its children are there."),
        Field::optional("on", Kind::list(Kind::Table(rule)), "Rules, which send actions to groups."),
        Field::table("touch", "Short for a touch platform: a `group`, and a rule that plays it on a touch.", touch),
    ]
}

/// Groups are numbered by their first member.
pub(super) struct StageGroups {
    /// For each object, its groups in the order of [`memberships`].
    pub groups: Vec<Vec<usize>>,
    pub count: usize,
    /// Their stamps are not yet numbered.
    pub rules: Vec<Rule>,
    pub conditions: Vec<Condition>,
}

/// The groups that have members.
#[derive(Default)]
struct GroupNames<'a> {
    /// By scope and name.
    numbers: BTreeMap<(usize, &'a str), usize>,
    sizes: Vec<u64>,
    /// Of the groups of every scope.
    names: std::collections::BTreeSet<&'a str>,
}

pub(super) fn read(expansion: &Expansion, reader: &mut Reader) -> Result<StageGroups, Problems> {
    count_written(expansion, reader)?;
    let mut names = GroupNames::default();
    let mut groups = Vec::with_capacity(expansion.objects.len());
    for (object, expanded) in expansion.objects.iter().enumerate() {
        let written = memberships(expansion.keys(object));
        groups.push(written.into_iter().map(|(name, _)| names.join(expanded.scope, name)).collect());
    }
    let mut read = StageGroups { groups, count: names.sizes.len(), rules: Vec::new(), conditions: Vec::new() };
    let mut actions = Count::of(&work::ACTIONS);
    for (object, expanded) in expansion.objects.iter().enumerate() {
        let keys = expansion.keys(object);
        let first_rule = read.rules.len();
        let first_condition = read.conditions.len();
        read.add_rules(object, keys, &mut |name| names.find(expanded.scope, name, reader));
        let acted_on = read.rules[first_rule..].iter().map(|rule| rule.group);
        let asked_about = read.conditions[first_condition..].iter().map(|condition| condition.group);
        actions.add(acted_on.chain(asked_about).map(|group| names.sizes[group]).sum(), span_of_rules(keys), reader)?;
    }
    Ok(read)
}

/// Counts the rules and the memberships before any is made, and checks each rule once for all its copies.
fn count_written(expansion: &Expansion, reader: &mut Reader) -> Result<(), Problems> {
    let mut rules = Count::of(&work::RULES);
    let mut members = Count::of(&work::MEMBERSHIPS);
    for (entry, uses) in expansion.entries.iter().zip(&expansion.uses) {
        let keys = &entry.keys;
        let is_switch = keys.get("touch").is_some_and(|touch| touch.flag("triggers"));
        let written: usize = keys.list("on").iter().map(|rule| 1 + conditions_in(rule).count()).sum();
        rules.add((written as u64 + u64::from(is_switch)) * uses, span_of_rules(keys), reader)?;
        members.add(names_in(keys, "group").len() as u64 * uses, keys.span_of("group"), reader)?;
        for rule in keys.list("on").iter().filter(|rule| rule.text("action") == "reverse" && rule.number("speed") < 0.0)
        {
            let help = "write a `speed` above 0. To run backwards for ever, `play` with one below 0";
            reader.error_with(rule.span_of("speed"), "`reverse` already runs backwards", help);
        }
    }
    Ok(())
}

impl StageGroups {
    /// `find` gives the group that a name means, and reports one that has no members.
    fn add_rules(&mut self, object: usize, keys: &Value, find: &mut impl FnMut(&Value) -> Option<usize>) {
        let touch = keys.get("touch").filter(|touch| touch.flag("triggers"));
        let touched_group = touch.and_then(|touch| find(touch.get("group")?));
        let mut touch = touched_group.map(|group| Rule::plain(object, When::Touch, GroupAction::Play, group));
        if keys.span_of("touch") < keys.span_of("on") {
            self.rules.extend(touch.take());
        }
        for (index, written) in keys.list("on").iter().enumerate() {
            let first = self.conditions.len();
            for (state, name) in conditions_in(written) {
                self.conditions.extend(find(name).map(|group| Condition { group, state }));
            }
            if let Some(group) = written.get("group").and_then(&mut *find)
                && let Some(when) = written.chosen("when", &When::NAMES)
                && let Some(action) = written.chosen("action", &GroupAction::NAMES)
            {
                self.rules.push(Rule {
                    written: Some(index),
                    delay: (written.number("delay") * f64::from(TICK_RATE)).round() as u32,
                    speed: if action.has_speed() { written.number("speed") } else { 1.0 },
                    conditions: first..self.conditions.len(),
                    once: written.flag("once").then_some(0),
                    timer: written.flag("restart").then_some(0),
                    ..Rule::plain(object, when, action, group)
                });
            }
        }
        self.rules.extend(touch);
    }
}

impl<'a> GroupNames<'a> {
    /// Adds a member to a group, and gives the group's number.
    fn join(&mut self, scope: usize, name: &'a str) -> usize {
        let group = *self.numbers.entry((scope, name)).or_insert(self.sizes.len());
        self.sizes.resize(self.numbers.len(), 0);
        self.sizes[group] += 1;
        self.names.insert(name);
        group
    }

    fn find(&self, scope: usize, written: &Value, reader: &mut Reader) -> Option<usize> {
        let name = written.as_text()?;
        let group = self.numbers.get(&(scope, name)).copied();
        let message = || format!("the group `{name}` has no members");
        if group.is_none() && self.names.contains(name) {
            let help =
                "a part's groups are private, so put a switch and what it moves both in the part, or both outside it";
            reader.error_with(written.span, message(), help);
        } else if group.is_none() {
            let known = self.numbers.range((scope, "")..(scope + 1, "")).map(|((_, name), _)| *name);
            reader.unknown(written.span, message(), name, known);
        }
        group
    }
}

/// The names of an object's groups, each once, and where they are written. Those of `group` are before `touch`'s.
pub(super) fn memberships(keys: &Value) -> Vec<(&str, Span)> {
    let by_touch = keys.get("touch").and_then(|touch| touch.get("group"));
    let written = names_in(keys, "group").iter().chain(by_touch);
    let mut seen = std::collections::BTreeSet::new();
    written.filter_map(|name| Some((name.as_text()?, name.span))).filter(|(name, _)| seen.insert(*name)).collect()
}

/// Each state that a rule's `if` asks for, with the name of a group. Their order in the file does not matter.
pub(super) fn conditions_in(rule: &Value) -> impl Iterator<Item = (GroupState, &Value)> {
    let asked =
        rule.get("if").into_iter().flat_map(|table| STATES.map(|(key, state, _)| (state, names_in(table, key))));
    asked.flat_map(|(state, names)| names.iter().map(move |name| (state, name)))
}

/// The names under a key that takes one name or a list of them.
fn names_in<'a>(table: &'a Value, key: &str) -> &'a [Value] {
    match table.get(key) {
        Some(name) if name.as_text().is_some() => std::slice::from_ref(name),
        _ => table.list(key),
    }
}

fn span_of_rules(keys: &Value) -> Span {
    keys.span_of(if keys.has("on") { "on" } else { "touch" })
}
