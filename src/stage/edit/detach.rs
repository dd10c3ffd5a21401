//! Takes objects away from the rest of the stage: as text that stands by itself, or as a part.

use std::collections::BTreeSet;

use super::objects::topmost;
use super::paste::names;
use super::texts::{NamingText, Role, naming_texts};
use super::{Address, Data, Document, Edited, Refusal, Survey};
use crate::math::DVec3;
use crate::scene::Frame;

/// A new part is called this, if the object that it is made from has no id.
const PLAIN_NAME: &str = "part";

impl Survey<'_> {
    /// Like [`Document::clipping`], but an object whose parent or support is left behind is placed in the world.
    pub fn detached_clipping(&self, document: &Document, entries: &[usize]) -> Edited<String> {
        let mut scratch = Document::from_bytes(document.text().as_bytes())?;
        let members = document.families(entries);
        document.check_size_of_edit(members.len())?;
        for &entry in &members {
            self.cut_loose(&mut scratch, entry, &members, Frame::IDENTITY)?;
        }
        scratch.clipping(&members)
    }

    /// Moves the entries and their descendants into a new part, and gives the entry of an object that uses it in their
    /// place. The part's origin is that of the last of the entries.
    pub fn make_part(&self, document: &mut Document, entries: &[usize]) -> Edited<usize> {
        let members = document.families(entries);
        document.check_size_of_edit(members.len())?;
        let roots = topmost(entries, &document.parents());
        let main = *roots.last().ok_or(Refusal::Missing)?;
        if is_entangled(document, &members) {
            return Err(Refusal::Entangled);
        }
        for &root in &roots {
            if document.parents()[root].is_some() && self.grip(root)?.follows_parent(document) {
                return Err(Refusal::FollowsParent);
            }
        }
        let name = unused_name(document, &members, document.id(main).unwrap_or(PLAIN_NAME));
        let (placing, frame) = self.placing(document, &roots, main)?;
        let keys =
            [("id", Data::Text(name.clone()))].into_iter().chain(placing).chain([("use", Data::Text(name.clone()))]);
        let user = Data::table(keys);
        let mut scratch = Document::from_bytes(document.text().as_bytes())?;
        for &entry in &members {
            self.cut_loose(&mut scratch, entry, &members, frame)?;
        }
        let items: Vec<_> = members.iter().map(|&entry| Address::object(entry)).collect();
        let waypoints =
            waypoints_among(document, &members).into_iter().map(|address| (address, name.clone())).collect();
        document.attempt(|document| {
            document.set_texts(waypoints)?;
            self.free_start(document, &members.iter().copied().collect())?;
            document.push(&Address::TOP.key("object"), &user)?;
            document.remove_entries(&members)?;
            document.insert_from(&Address::TOP.key("part").key(&name), None, &scratch, &items)?;
            Ok(document.objects().len() - 1)
        })
    }

    /// The keys that put a part's user at the main entry's origin, and the frame that they give it. If all the roots have
    /// one parent, it has that too, and the main entry's place on a track.
    fn placing(&self, document: &Document, roots: &[usize], main: usize) -> Edited<(Vec<(&'static str, Data)>, Frame)> {
        // A ring of copies turns about the world's origin, so the part must have the same.
        if roots
            .iter()
            .any(|&root| document.objects()[root].get("repeat").is_some_and(|repeat| repeat.get("turn").is_some()))
        {
            return Ok((Vec::new(), Frame::IDENTITY));
        }
        let written = &document.objects()[main];
        let has_same_parent = |&root: &usize| document.objects()[root].get("parent") == written.get("parent");
        let is_attached = roots.iter().all(has_same_parent) && written.get("against").is_none();
        let mut keys = Vec::new();
        let mut base = Frame::IDENTITY;
        if is_attached {
            keys.extend(["parent", "at", "level"].into_iter().filter_map(|key| Some((key, written.get(key)?.clone()))));
            base = self.grip(main)?.parent_frame;
        }
        let position = super::grip::rounded(DVec3::ZERO, base.place.inverse().transform_point3(self.origin(main)?));
        if position != DVec3::ZERO {
            keys.push(("position", position.into()));
        }
        Ok((keys, base * Frame::rigid(Frame::IDENTITY.turn, position)))
    }

    /// Frees an entry from a parent or a support that is not among `members`. With no parent, it is written in `frame`.
    fn cut_loose(&self, document: &mut Document, entry: usize, members: &[usize], frame: Frame) -> Edited {
        let is_member = |entry: &usize| members.binary_search(entry).is_ok();
        let parent = document.parents()[entry].filter(is_member);
        let support = document.supports()[entry];
        let has_against = document.objects()[entry].get("against").is_some();
        match (parent, support.filter(is_member)) {
            (Some(_), Some(_)) => Ok(()),
            (None, Some(_)) if has_against => document.remove(&Address::object(entry).key("parent")),
            (Some(parent), None) => {
                self.grip(entry)?.reparent(document, Some((parent, self.frames[self.first_object(parent)?])))
            }
            (None, _) => self.grip(entry)?.cut_loose(document, frame),
        }
    }
}

/// Whether an id or a group is named both inside and outside some entries. A part's are private to it.
fn is_entangled(document: &Document, members: &[usize]) -> bool {
    let texts = naming_texts(document.data());
    let is_inside =
        |found: &NamingText| found.address.entry().is_some_and(|entry| members.binary_search(&entry).is_ok());
    let is_group = |found: &NamingText| matches!(found.role, Role::Membership | Role::RuleGroup);
    let groups = names(&texts, |found| is_group(found) && is_inside(found));
    let ids = names(&texts, |found| found.role == Role::Id && is_inside(found));
    let crosses = |found: &NamingText| {
        let is_placing = found.address.keys().nth(1).is_some_and(|key| key == "parent" || key == "against");
        match found.role {
            Role::Reference if found.address.entry().is_none() => false,
            Role::Reference if is_inside(found) => !is_placing && !names_one_of(found, &ids),
            Role::Reference => names_one_of(found, &ids),
            _ => is_group(found) && found.part().is_none() && !is_inside(found) && groups.contains(found.text),
        }
    };
    texts.iter().any(crosses)
}

fn names_one_of(reference: &NamingText, ids: &BTreeSet<&str>) -> bool {
    ids.iter().any(|id| reference.tail_after(id).is_some())
}

fn waypoints_among(document: &Document, members: &[usize]) -> Vec<Address> {
    let ids = members.iter().filter_map(|&entry| document.id(entry)).collect();
    let mut texts = naming_texts(document.data());
    texts.retain(|found| found.is_waypoint() && names_one_of(found, &ids));
    texts.into_iter().map(|found| found.address).collect()
}

/// A name that no part has, and no object that is to stay outside the part.
fn unused_name(document: &Document, members: &[usize], like: &str) -> String {
    // In `use`, a `#` would end the name of a kit.
    let like = like.replace('#', "-");
    let outside = (0..document.objects().len()).filter(|entry| members.binary_search(entry).is_err());
    let ids: BTreeSet<_> = outside.filter_map(|entry| document.id(entry)).collect();
    let is_unused = |name: &String| {
        !ids.contains(name.as_str()) && document.data().at(&Address::TOP.key("part").key(name)).is_none()
    };
    [like.clone()].into_iter().chain((2..).map(|number| format!("{like}-{number}"))).find(is_unused).unwrap_or_default()
}
