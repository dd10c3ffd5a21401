//! What stays hidden whatever the ball does, and what is then out of reach.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::can_happen;
use crate::mechanics::{Checkpoint, Definition, Goal, GroupAction, Pickup, Rule, When, Wormhole};
use crate::source::Reader;
use crate::stage::{Object, Stage};

/// In characters. A longer id is cut, since a parent's may be written out for each of its children.
const LONGEST_NAME: usize = 200;

pub(super) fn warn(stage: &Stage, reader: &mut Reader) {
    if !stage.objects.iter().any(|object| object.can_hide) {
        return;
    }
    let mut visibility = Visibility::of(stage);
    visibility.settle();
    warn_of_objects(&visibility, reader);
    warn_of_exits(&visibility, reader);
    warn_of_scores(&visibility, reader);
}

/// Finds the objects that can ever be there. A hidden object has no events, so its own rules may never be sent.
struct Visibility<'a> {
    stage: &'a Stage,
    children: Vec<Vec<usize>>,
    /// For each object: whether it begins hidden, and nothing found so far shows its group.
    stays_hidden: Vec<bool>,
    /// For each object: whether it and all its ancestors can be shown.
    can_appear: Vec<bool>,
    /// The groups that have been sent `show` or `toggle`.
    sent: BTreeSet<(usize, GroupAction)>,
    /// Objects to look at again.
    waiting: Vec<usize>,
}

impl<'a> Visibility<'a> {
    fn of(stage: &'a Stage) -> Self {
        let objects = &stage.objects;
        let mut children = vec![Vec::new(); objects.len()];
        for (index, object) in objects.iter().enumerate() {
            if let Some(parent) = object.parent {
                children[parent].push(index);
            }
        }
        let mut is_hidden_at_once = vec![false; stage.rules.groups.len()];
        for rule in &stage.rules.rules {
            is_hidden_at_once[rule.group] |= (rule.when, rule.action, rule.delay)
                == (When::Start, GroupAction::Hide, 0)
                && rule.conditions.is_empty();
        }
        let begins_hidden = |object: &Object| {
            object.keys.flag("hidden") || object.groups().iter().any(|&group| is_hidden_at_once[group])
        };
        Self {
            stage,
            children,
            stays_hidden: objects.iter().map(begins_hidden).collect(),
            can_appear: vec![false; objects.len()],
            sent: BTreeSet::new(),
            waiting: (0..objects.len()).collect(),
        }
    }

    fn settle(&mut self) {
        let stage = self.stage;
        let can_show = |rule: &&Rule| matches!(rule.action, GroupAction::Show | GroupAction::Toggle);
        let shows: Vec<_> = stage.rules.rules.iter().filter(can_show).collect();
        for rule in shows.iter().filter(|rule| rule.when == When::Start) {
            self.show(rule);
        }
        while let Some(index) = self.waiting.pop() {
            let object = &stage.objects[index];
            if self.can_appear[index] || self.stays_hidden[index] || !self.can_parent_appear(object) {
                continue;
            }
            self.can_appear[index] = true;
            self.waiting.extend(&self.children[index]);
            let own = shows[shows.partition_point(|rule| rule.object < index)..].iter();
            for rule in own.take_while(|rule| rule.object == index).filter(|rule| can_happen(stage, rule.when, index)) {
                self.show(rule);
            }
        }
    }

    fn show(&mut self, rule: &Rule) {
        if !self.sent.insert((rule.group, rule.action)) {
            return;
        }
        // A toggle runs the clock of a member that moves, and does not show it.
        let members = self.stage.rules.groups[rule.group].iter();
        for member in members.filter(|member| rule.action == GroupAction::Show || !member.is_driven) {
            self.stays_hidden[member.object] = false;
            self.waiting.push(member.object);
        }
    }

    fn can_parent_appear(&self, object: &Object) -> bool {
        object.parent.is_none_or(|parent| self.can_appear[parent])
    }
}

/// Warns once for all the copies of an entry.
fn warn_of_objects(visibility: &Visibility, reader: &mut Reader) {
    let mut warned = BTreeSet::new();
    for (index, object) in visibility.stage.objects.iter().enumerate() {
        if visibility.can_appear[index] {
            continue;
        }
        let is_cause = visibility.stays_hidden[index];
        // The plain children of a hidden object go without saying.
        let is_worth_naming = is_cause || object.keys.flag("hidden") || is_sought(object);
        if !is_worth_naming || !warned.insert(Arc::as_ptr(&object.keys)) {
            continue;
        }
        let name = name_of(object);
        if is_cause {
            let span = object.keys.span_of(if object.keys.flag("hidden") { "hidden" } else { "group" });
            let help = "put it in a `group`, and send that `show` from a rule of an object that is there";
            reader.warn(span, format!("{name} is hidden, and nothing ever shows it"), help);
        } else {
            let parent = object.parent.map(|parent| name_of(&visibility.stage.objects[parent])).unwrap_or_default();
            let message = format!("{name} is never shown, because its parent, {parent}, never is");
            reader.warn(object.keys.span_of("parent"), message, "show the parent too, or take this out of it");
        }
    }
}

fn warn_of_exits(visibility: &Visibility, reader: &mut Reader) {
    let objects = &visibility.stage.objects;
    let mut warned = BTreeSet::new();
    for &(entrance, exit) in visibility.stage.links() {
        let keys = &objects[entrance].keys;
        if visibility.can_appear[entrance] && !visibility.can_appear[exit] && warned.insert(Arc::as_ptr(keys)) {
            let [entrance, exit] = [entrance, exit].map(|object| name_of(&objects[object]));
            let message = format!("{entrance} leads nowhere, because its exit, {exit}, is never shown");
            reader.warn(keys.table(Wormhole::KEY).span_of("to"), message, "show the exit with a rule");
        }
    }
}

fn warn_of_scores(visibility: &Visibility, reader: &mut Reader) {
    let objects = &visibility.stage.objects;
    let shown = objects.iter().zip(&visibility.can_appear).filter(|(_, can_appear)| **can_appear);
    let pickups = shown.filter_map(|(object, _)| object.mechanic::<Pickup>());
    let top: u64 = pickups.map(|pickup| u64::from(pickup.value)).sum();
    for lock in visibility.stage.installed.locks.iter().filter(|lock| u64::from(lock.score) > top) {
        let span = objects[lock.goal].keys.table(Goal::KEY).span_of("score");
        let message = format!("this goal needs a score of {}, but the pickups that appear add up to {top}", lock.score);
        reader.warn(span, message, "show the hidden pickups with a rule, or lower `score`");
    }
}

/// Whether a player is meant to reach it.
fn is_sought(object: &Object) -> bool {
    object.has::<Goal>() || object.has::<Pickup>() || object.has::<Wormhole>() || object.has::<Checkpoint>()
}

fn name_of(object: &Object) -> String {
    object.id.as_ref().map_or("an object with no id".into(), |id| format!("`{id:.LONGEST_NAME$}`"))
}
