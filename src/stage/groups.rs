//! The keys that put objects in groups and send them actions.

use std::collections::BTreeMap;

use super::MAX_TIME;
use super::expand::Expansion;
use super::work::{self, Count};
use crate::mechanics::{GroupAction, Rule, When};
use crate::scene::TICK_RATE;
use crate::source::{Field, Kind, Problems, Reader, Span, Value};

pub(super) fn fields() -> [Field; 4] {
    let rule = vec![
        Field::required("when", Kind::named(&When::NAMES), "The start of the run, or an event of this object."),
        Field::required("action", Kind::named(&GroupAction::NAMES), "What each member of the group does."),
        Field::required("group", Kind::Name, "Which group."),
        Field::defaulted("delay", Kind::number(0.0, MAX_TIME, "s"), 0.0, "It is rounded to ticks."),
    ];
    let touch = [
        Field::required("group", Kind::Name, "The group that it is in."),
        Field::defaulted("triggers", Kind::Flag, true, "Whether touching it plays the group."),
    ];
    [
        Field::optional("group", Kind::Name, "A member's clock waits at 0 until the group is played."),
        Field::defaulted("hidden", Kind::Flag, false, "At the start neither it nor its children are there."),
        Field::optional("on", Kind::list(Kind::Table(rule)), "Rules, which send actions to groups."),
        Field::table("touch", "Short for a touch platform: a `group`, and a rule that plays it on a touch.", touch),
    ]
}

/// Groups are numbered by their first member.
pub(super) struct StageGroups {
    /// For each object.
    pub groups: Vec<Option<usize>>,
    pub count: usize,
    pub rules: Vec<Rule>,
}

pub(super) fn read(expansion: &Expansion, reader: &mut Reader) -> Result<StageGroups, Problems> {
    let mut written = Count::of(&work::RULES);
    for (entry, uses) in expansion.entries.iter().zip(&expansion.uses) {
        let is_switch = entry.keys.get("touch").is_some_and(|touch| touch.flag("triggers"));
        let rules = entry.keys.list("on").len() as u64 + u64::from(is_switch);
        written.add(rules * uses, span_of_rules(&entry.keys), reader)?;
    }
    let mut numbers = BTreeMap::new();
    let mut sizes = Vec::new();
    let mut groups = Vec::with_capacity(expansion.objects.len());
    for (object, expanded) in expansion.objects.iter().enumerate() {
        let Some(name) = group_of(expansion.keys(object), reader) else {
            groups.push(None);
            continue;
        };
        let group = *numbers.entry((expanded.scope, name)).or_insert(sizes.len());
        sizes.resize(numbers.len(), 0u64);
        sizes[group] += 1;
        groups.push(Some(group));
    }
    let mut rules = Vec::new();
    let mut actions = Count::of(&work::ACTIONS);
    for (object, expanded) in expansion.objects.iter().enumerate() {
        let keys = expansion.keys(object);
        let first = rules.len();
        let touch = keys.get("touch").filter(|touch| touch.flag("triggers")).and(groups[object]);
        let touch = touch.map(|group| Rule { object, when: When::Touch, action: GroupAction::Play, group, delay: 0 });
        let touch_is_first = keys.span_of("touch") < keys.span_of("on");
        if touch_is_first {
            rules.extend(touch);
        }
        for written in keys.list("on") {
            let Some(name) = written.given_text("group") else { continue };
            let Some(&group) = numbers.get(&(expanded.scope, name)) else {
                let known = numbers.range((expanded.scope, "")..(expanded.scope + 1, "")).map(|((_, name), _)| *name);
                reader.unknown(written.span_of("group"), format!("the group `{name}` has no members"), name, known);
                continue;
            };
            let delay = (written.number("delay") * f64::from(TICK_RATE)).round() as u32;
            if let Some(when) = written.chosen("when", &When::NAMES)
                && let Some(action) = written.chosen("action", &GroupAction::NAMES)
            {
                rules.push(Rule { object, when, action, group, delay });
            }
        }
        if !touch_is_first {
            rules.extend(touch);
        }
        actions.add(rules[first..].iter().map(|rule| sizes[rule.group]).sum(), span_of_rules(keys), reader)?;
    }
    Ok(StageGroups { groups, count: sizes.len(), rules })
}

fn span_of_rules(keys: &Value) -> Span {
    keys.span_of(if keys.has("on") { "on" } else { "touch" })
}

fn group_of<'a>(keys: &'a Value, reader: &mut Reader) -> Option<&'a str> {
    let own = keys.given_text("group");
    let by_touch = keys.get("touch").and_then(|touch| touch.given_text("group"));
    if own.zip(by_touch).is_some_and(|(own, by_touch)| own != by_touch) {
        let help = "keep `group`, and play the other with a rule in `on`";
        reader.error_with(keys.span_of("touch"), "an object can be in only one group", help);
    }
    own.or(by_touch)
}
