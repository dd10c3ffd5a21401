//! Takes the keys that have errors out of a stage, so that the editor can draw the rest.

use std::path::Path;

use super::address::AddressPart;
use super::objects::with_all_below;
use super::{Address, Data, Document};
use crate::source::{Presence, Problems, Severity};
use crate::stage::fields;

/// Each removal parses the file, so no more than this many are made at once.
const MOST_REMOVALS: usize = 100;

/// A stage's text without each key that one of the problems is in. Every `[[object]]` keeps its entry. It gives nothing
/// if there is no such key. What is left may have errors of its own, such as a child that has lost its track.
/// Only the game needs this, and it may change in any release.
#[doc(hidden)]
pub fn without_errors(bytes: &[u8], path: &Path, problems: &Problems) -> Option<Vec<u8>> {
    let mut document = Document::from_bytes(bytes).ok()?;
    let errors = problems.0.iter().filter(|problem| problem.severity == Severity::Error && problem.file == path);
    let places = errors.filter_map(|error| document.address_at(error.line, error.column));
    let keys: Vec<_> = places.flat_map(|place| keys_to_remove(document.data(), &place)).take(MOST_REMOVALS).collect();
    for key in keys {
        document.remove(&key).ok()?;
    }
    (document.revision() > 0).then(|| document.to_bytes())
}

impl Document {
    /// Whether the text that [`without_errors`] left has all that places some entries, and all that they place. Only the
    /// game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn is_whole_in(&self, salvaged: &[u8], entries: &[usize]) -> bool {
        let Ok(salvaged) = Self::from_bytes(salvaged) else { return false };
        let parents = self.parents();
        let supports = self.supports();
        let mut related = &with_all_below(entries, &parents) | &with_all_below(entries, &supports);
        let mut waiting = Vec::from_iter(related.iter().copied());
        while let Some(entry) = waiting.pop() {
            let above = [parents[entry], supports[entry]].into_iter().flatten();
            waiting.extend(above.filter(|&above| related.insert(above)));
        }
        let related = Vec::from_iter(related);
        let parts = self.needs(&related).parts;
        let definitions =
            parts.iter().flat_map(|part| ["part", "parameters"].map(|top| Address::TOP.key(top).key(part)));
        let mut places = related.iter().map(|&entry| Address::object(entry)).chain(definitions);
        places.all(|place| self.data().at(&place) == salvaged.data().at(&place))
    }
}

fn keys_to_remove(stage: &Data, place: &Address) -> Vec<Address> {
    let Some(top) = place.0.first().and_then(AddressPart::as_key) else { return Vec::new() };
    let first = |count: usize| Address(place.0[..count.min(place.0.len())].to_vec());
    let depth_of_object = match top {
        "object" => 2,
        "part" => 3,
        "numbers" | "parameters" => return vec![first(2)],
        "start" if place.keys().nth(1).is_some_and(|key| key != "position") => return vec![first(2)],
        _ if fields().iter().any(|field| field.key == top && field.presence == Presence::Required) => {
            return Vec::new();
        }
        _ => return vec![first(1)],
    };
    if place.0.len() > depth_of_object {
        return vec![first(depth_of_object + 1)];
    }
    // The error is about the object as a whole. It keeps its id, so that its children keep their parent.
    let keys = stage.at(place).filter(|_| place.0.len() == depth_of_object).map_or(&[][..], Data::entries);
    keys.iter().filter(|(key, _)| key != "id").map(|(key, _)| place.key(key)).collect()
}
