//! The keys that put objects in groups and send them actions.

use std::collections::BTreeMap;

use super::MAX_TIME;
use super::expand::Expansion;
use crate::mechanics::{Action, Rule, When};
use crate::scene::TICK_RATE;
use crate::source::{Field, Kind, Reader, Value};

/// Rules times the members that they act on, counting every copy. All of them can fall due in one tick.
const MAX_ORDERS: u64 = 10_000_000;
const MAX_RULES: usize = 1_000_000;

pub(super) fn fields() -> [Field; 4] {
    let rule = vec![
        Field::required("when", Kind::named(&When::NAMES), "The start of the run, or an event of this object."),
        Field::required("action", Kind::named(&Action::NAMES), "What each member of the group does."),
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
pub(super) struct Grouping {
    /// For each object.
    pub groups: Vec<Option<usize>>,
    pub count: usize,
    pub rules: Vec<Rule>,
}

pub(super) fn read(expansion: &Expansion, reader: &mut Reader) -> Grouping {
    let (mut numbers, mut sizes) = (BTreeMap::new(), Vec::new());
    let mut groups = Vec::with_capacity(expansion.drafts.len());
    for (object, draft) in expansion.drafts.iter().enumerate() {
        groups.push(group_of(expansion.keys(object), reader).map(|name| {
            let group = *numbers.entry((draft.scope, name)).or_insert(sizes.len());
            sizes.resize(numbers.len(), 0u64);
            sizes[group] += 1;
            group
        }));
    }
    let (mut rules, mut orders) = (Vec::new(), 0);
    for (object, draft) in expansion.drafts.iter().enumerate() {
        let (keys, first) = (expansion.keys(object), rules.len());
        let touch = keys.get("touch").filter(|touch| touch.flag("triggers")).and(groups[object]);
        let touch = touch.map(|group| Rule { object, when: When::Touch, action: Action::Play, group, delay: 0 });
        let touch_is_first = keys.place_of("touch") < keys.place_of("on");
        rules.extend(touch.filter(|_| touch_is_first));
        for written in keys.list("on") {
            let Some(name) = written.given_text("group") else { continue };
            let Some(&group) = numbers.get(&(draft.scope, name)) else {
                let known = numbers.range((draft.scope, "")..(draft.scope + 1, "")).map(|((_, name), _)| *name);
                reader.unknown(written.place_of("group"), format!("the group `{name}` has no members"), name, known);
                continue;
            };
            let delay = (written.number("delay") * f64::from(TICK_RATE)).round() as u32;
            let chosen = written.chosen("when", &When::NAMES).zip(written.chosen("action", &Action::NAMES));
            rules.extend(chosen.map(|(when, action)| Rule { object, when, action, group, delay }));
        }
        orders +=
            rules[first..].iter().filter(|rule| rule.when == When::Start).map(|rule| sizes[rule.group]).sum::<u64>();
        rules.extend(touch.filter(|_| !touch_is_first));
        if rules.len() > MAX_RULES || orders > MAX_ORDERS {
            let message = format!(
                "the stage goes past the limit of {MAX_RULES} rules, or of {MAX_ORDERS} actions on members from `start` rules"
            );
            reader.error(keys.place_of("on"), message);
            break;
        }
    }
    Grouping { groups, count: sizes.len(), rules }
}

fn group_of<'a>(keys: &'a Value, reader: &mut Reader) -> Option<&'a str> {
    let (own, by_touch) = (keys.given_text("group"), keys.get("touch").and_then(|touch| touch.given_text("group")));
    if own.zip(by_touch).is_some_and(|(own, by_touch)| own != by_touch) {
        let help = "keep `group`, and play the other with a rule in `on`";
        reader.error_with(keys.place_of("touch"), "an object can be in only one group", help);
    }
    own.or(by_touch)
}
