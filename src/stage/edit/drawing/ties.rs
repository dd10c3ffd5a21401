//! Which tiles of a map the rest of the stage cannot do without, because it names their ids or their groups.

use std::collections::{BTreeMap, BTreeSet};

use super::growth::TileName;
use super::rows::Cell;
use super::target::{cell_of, groups_of, owner};
use super::tiles::find_change;
use super::wires::is_named;
use crate::stage::Stage;
use crate::stage::edit::{Data, Document};

#[derive(Clone, Debug, Default)]
pub(super) struct Ties {
    entry: usize,
    /// The ids that tiles are given in the legend or in their changes.
    ids: BTreeMap<Cell, Vec<String>>,
    groups: BTreeMap<Cell, Vec<String>>,
    /// How many objects of the whole stage are in each group.
    members: BTreeMap<String, usize>,
}

/// What is to become of some tiles.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Erased,
    /// They keep their changes. A tile with an id of its own has no `map.column.row`.
    Replaced {
        has_own_id: bool,
    },
}

impl Ties {
    pub fn new(stage: &Stage, entry: usize) -> Self {
        let mut ties = Self { entry, ..Self::default() };
        for (index, object) in stage.objects.iter().enumerate() {
            let cell = || if object.entry == entry { cell_of(stage, owner(stage, index)) } else { None };
            if let Some(id) = object.id.as_ref().filter(|id| object.keys.has("id") && !id.contains('/'))
                && let Some(cell) = cell()
            {
                ties.ids.entry(cell).or_default().push(id.clone());
            }
            for group in groups_of(object) {
                *ties.members.entry(group.into()).or_default() += 1;
                if let Some(cell) = cell() {
                    ties.groups.entry(cell).or_default().push(group.into());
                }
            }
        }
        ties
    }

    /// Of some cells that have tiles, those that must stay as they are. Of a group, that is its last member to go.
    pub fn spared(&self, document: &Document, names: &[TileName], cells: &[Cell], fate: Fate) -> BTreeSet<Cell> {
        let keeps_numbered_id = matches!(fate, Fate::Replaced { has_own_id: false });
        let broken = names.iter().filter(|name| !keeps_numbered_id || !name.tail.is_empty());
        let named: BTreeSet<_> = broken.map(|name| name.cell).collect();
        let mut members = self.members.clone();
        let mut seen = BTreeSet::new();
        let mut spared = BTreeSet::new();
        for &cell in cells.iter().filter(|&&cell| seen.insert(cell)) {
            let ids = self.lost(document, &self.ids, "id", cell, fate);
            let groups = self.lost(document, &self.groups, "group", cell, fate);
            let is_last = |group: &str| members[group] == groups.iter().filter(|&&own| own == group).count();
            let empties_group = groups.iter().any(|group| is_last(group) && is_named(document, group));
            if named.contains(&cell) || empties_group || ids.iter().any(|id| !document.mentions(id).is_empty()) {
                spared.insert(cell);
                continue;
            }
            for group in groups {
                members.entry(group.into()).and_modify(|count| *count -= 1);
            }
        }
        spared
    }

    /// A cell's ids or groups, but for those that stay because its change gives them by `key`.
    fn lost<'a>(
        &self,
        document: &Document,
        names: &'a BTreeMap<Cell, Vec<String>>,
        key: &str,
        cell: Cell,
        fate: Fate,
    ) -> Vec<&'a str> {
        let Some(names) = names.get(&cell) else { return Vec::new() };
        let change = find_change(document, self.entry, cell).filter(|_| matches!(fate, Fate::Replaced { .. }));
        let given = change.and_then(|change| document.data().at(&change.key(key)));
        let given = given.into_iter().flat_map(|given| given.items().iter().chain([given]));
        let kept: Vec<_> = given.filter_map(Data::as_text).collect();
        names.iter().map(String::as_str).filter(|name| !kept.contains(name)).collect()
    }
}
