//! Wires a switch to what it moves, by writing the group and the rules.

use super::action::{Action, Contact, Needs, is_for_start, rule};
use super::target::{OwnMotion, Target, groups_of, owner};
use crate::mechanics::Pickup;
use crate::stage::edit::{Address, Data, Document, Edited, Refusal};
use crate::stage::{BodyKind, Object, Stage};

/// An `[[object]]` that the ball can set off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    pub entry: usize,
    contact: Contact,
}

/// All the rules of a switch that go to one group.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub group: String,
    /// `None` if the rules are none of the choices.
    pub action: Option<Action>,
}

impl Switch {
    /// Gives `None` for an object that the ball cannot touch, enter or collect.
    pub fn new(object: &Object) -> Option<Self> {
        let contact = match object.body {
            _ if object.has::<Pickup>() => Contact::Collect,
            BodyKind::Hard => Contact::Touch,
            BodyKind::Trigger => Contact::Enter,
            BodyKind::None => return None,
        };
        Some(Self { entry: object.entry, contact })
    }

    /// What its wires can do. A pickup is never let go of.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        Action::ALL.into_iter().filter(|&action| action != Action::WhilePressed || self.contact != Contact::Collect)
    }

    /// In the order of their first rules.
    pub fn links(&self, document: &Document) -> Vec<Link> {
        let mut links = Vec::<Link>::new();
        for group in self.rules(document).iter().filter_map(group_of) {
            if links.iter().all(|link| link.group != group) {
                links.push(Link { group: group.into(), action: Action::of(&self.rules_to(document, group)) });
            }
        }
        links
    }

    /// The group by which it is wired to a target, if it is.
    pub fn group_to(&self, document: &Document, target: &Target) -> Option<String> {
        self.links(document).into_iter().map(|link| link.group).find(|group| target.groups.contains(group))
    }

    /// Sends an action to a target's group, and gives the group's name. A target that is in none is put in a new one.
    pub fn wire(&self, document: &mut Document, stage: &Stage, target: &Target, action: Action) -> Edited<String> {
        document.attempt(|document| {
            let group = match target.groups.first() {
                Some(group) => group.clone(),
                None => {
                    let group = unused_group(stage, &target.name(document));
                    let table = target.open_table(document)?;
                    document.set(&table.key("group"), &group.as_str().into())?;
                    group
                }
            };
            self.set_action(document, &group, std::slice::from_ref(target), action)?;
            Ok(group)
        })
    }

    /// Replaces the rules that it sends to a group, unless they are that action already. What was written by hand in
    /// them is kept, where the action can use it.
    pub fn set_action(&self, document: &mut Document, group: &str, members: &[Target], action: Action) -> Edited {
        let old = self.rules_to(document, group);
        if Action::of(&old) == Some(action) {
            return Ok(());
        }
        let rules = action.rules_replacing(&old, self.contact, group);
        let start = rule("start", "play", group, None);
        document.attempt(|document| {
            self.remove_rules(document, group, members, |rule| !is_for_start(rule) || *rule == start)?;
            // A group waits until it is played, and so would stop a thing that used to move by itself.
            let runs = |member: &Target| match member.motion {
                OwnMotion::None | OwnMotion::Once => action.needs() == Needs::RunningMotion,
                OwnMotion::Endless => action.needs() != Needs::Motion,
            };
            if members.iter().any(runs) && !is_sent(document, group, &["play", "toggle"]) {
                document.push_line(&self.address(), &start)?;
            }
            for rule in rules {
                document.push_line(&self.address(), &rule)?;
            }
            members.iter().try_for_each(|member| member.prepare(document, action.needs()))
        })
    }

    /// Removes the rules that it sends to a group. If nothing else names the group, the members leave it. But one with
    /// a `once` animation stays, since it would otherwise play as the run starts.
    pub fn unwire(&self, document: &mut Document, group: &str, members: &[Target]) -> Edited {
        if self.links(document).iter().all(|link| link.group != group) {
            return Err(Refusal::Missing);
        }
        document.attempt(|document| {
            self.remove_rules(document, group, members, |_| true)?;
            let is_named = is_named(document, group);
            for member in members.iter().filter(|member| !is_named && member.motion != OwnMotion::Once) {
                let Some(key) = member.table(document).map(|table| table.key("group")) else { continue };
                if document.data().at(&key).and_then(Data::as_text) == Some(group) {
                    document.remove(&key)?;
                }
            }
            Ok(())
        })
    }

    /// Removes each rule to a group that `goes`. Members that only these rules showed are no longer hidden.
    fn remove_rules(
        &self,
        document: &mut Document,
        group: &str,
        members: &[Target],
        goes: impl Fn(&Data) -> bool,
    ) -> Edited {
        let was_shown = is_sent(document, group, &["show"]);
        while let Some(index) =
            self.rules(document).iter().rposition(|rule| group_of(rule) == Some(group) && goes(rule))
        {
            let is_only = self.rules(document).len() == 1;
            document.remove(&if is_only { self.address() } else { self.address().item(index) })?;
        }
        if was_shown && !is_sent(document, group, &["show"]) {
            let tables: Vec<_> = members.iter().filter_map(|member| member.table(document)).collect();
            for table in tables {
                document.remove(&table.key("hidden"))?;
            }
        }
        Ok(())
    }

    fn rules_to<'a>(&self, document: &'a Document, group: &str) -> Vec<&'a Data> {
        self.rules(document).iter().filter(|rule| group_of(rule) == Some(group)).collect()
    }

    fn rules<'a>(&self, document: &'a Document) -> &'a [Data] {
        document.data().at(&self.address()).map_or(&[], Data::items)
    }

    fn address(&self) -> Address {
        Address::object(self.entry).key("on")
    }
}

impl Link {
    /// The objects and the tiles that are in its group. Those inside parts have groups of their own.
    pub fn members<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = usize> + 'a {
        let is_member = |&object: &usize| groups_of(&stage.objects[object]).contains(&self.group.as_str());
        (0..stage.objects.len()).filter(is_member).filter(|&object| owner(stage, object) == object)
    }
}

fn group_of(rule: &Data) -> Option<&str> {
    rule.get("group")?.as_text()
}

/// Those of the file's objects, of their maps' legends and of their changed tiles and copies.
fn all_rules(document: &Document) -> impl Iterator<Item = &Data> {
    let mut waiting: Vec<_> = document.objects().iter().collect();
    let tables = std::iter::from_fn(move || {
        let data = waiting.pop()?;
        waiting.extend(data.items());
        waiting.extend(data.entries().iter().map(|(_, inner)| inner));
        Some(data)
    });
    tables.flat_map(|table| table.list("on"))
}

/// Whether any rule sends one of these actions to a group.
fn is_sent(document: &Document, group: &str, actions: &[&str]) -> bool {
    let has_action = |rule: &Data| rule.get("action").and_then(Data::as_text).is_some_and(|own| actions.contains(&own));
    all_rules(document).any(|rule| group_of(rule) == Some(group) && has_action(rule))
}

/// Whether any rule needs a group to have a member.
pub(super) fn is_named(document: &Document, group: &str) -> bool {
    all_rules(document).any(|rule| mentions(rule, group))
}

/// Whether a rule acts on a group, or asks about it.
fn mentions(rule: &Data, group: &str) -> bool {
    let asked = rule.get("if").map_or(&[][..], Data::entries).iter().map(|(_, names)| names);
    let mut asked = asked.flat_map(|names| names.items().iter().chain([names]));
    group_of(rule) == Some(group) || asked.any(|name| name.as_text() == Some(group))
}

fn unused_group(stage: &Stage, name: &str) -> String {
    let taken: Vec<_> = stage.objects.iter().flat_map(groups_of).collect();
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
}
