//! The stages and courses that were found, and the rules by which they open.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::course::Requirement;
use tiltway::pack::Pack;
use tiltway::party::Mode;
use tiltway::pausing::run_through;
use tiltway::save::Records;
use tiltway::source::{Embedded, Problems};

use super::entry::{StageEntry, StageSource};
use super::list::{Scan, StageList};
use super::packs::Packs;
use super::totals::Totals;
use crate::game::platform::Storage;
use crate::shipped;

/// How many stages of a locked course are open beyond the number cleared, so that no one stage bars the way.
const OPEN_AHEAD: usize = 3;

/// A clone shares its stages, so a copy can be scanned again in the background.
#[derive(Resource, Clone, Default)]
pub struct Library {
    sources: Vec<(StageSource, Scan)>,
    packs: Packs,
}

impl Library {
    /// The built-in stages, and those in the player's own folder.
    pub fn standard(storage: &Storage) -> Self {
        let mut library = Self::default();
        let files = Arc::new(Embedded(shipped::STAGES.0));
        library.add(StageSource {
            name: "More stages".into(),
            files,
            root: default(),
            is_on_disk: false,
            is_built_in: true,
        });
        library.add(StageSource::on_disk("My stages", storage.stages_folder()));
        library
    }

    /// Only what is in this pack.
    pub fn of_pack(pack: Pack) -> Self {
        let mut library = Self::default();
        library.add(StageSource::of_pack(pack));
        library
    }

    pub fn add(&mut self, source: StageSource) {
        let scan = run_through(Scan::of(&source));
        self.sources.push((source, scan));
        run_through(self.find_packs());
    }

    /// Looks again at the sources that can change. It reads files, so the game triggers `RescanLibrary` instead.
    pub(super) async fn rescan(&mut self) {
        for (source, scan) in self.sources.iter_mut().filter(|(source, _)| source.is_on_disk) {
            *scan = Scan::of(source).await;
        }
        self.find_packs().await;
    }

    async fn find_packs(&mut self) {
        let on_disk = self.sources.iter().filter(|(source, _)| source.is_on_disk);
        self.packs.rescan(on_disk.map(|(source, _)| source.root.as_path())).await;
    }

    fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.sources.iter().map(|(_, scan)| scan).chain(self.packs.scans())
    }

    pub fn lists(&self) -> impl Iterator<Item = &Arc<StageList>> {
        self.scans().flat_map(|scan| &scan.lists)
    }

    /// None until a scan has found the pack at this path.
    pub fn lists_of_pack(&self, path: &Path) -> Option<&[Arc<StageList>]> {
        self.packs.scan_of(path).map(|scan| scan.lists.as_slice())
    }

    pub fn arenas_of_pack(&self, path: &Path) -> &[Arc<StageEntry>] {
        self.packs.scan_of(path).map_or(&[], |scan| &scan.arenas)
    }

    /// What is wrong with the courses that could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &Problems> {
        self.scans().flat_map(|scan| &scan.problems)
    }

    /// Every stage, once. The arenas come last.
    pub fn stages(&self) -> impl Iterator<Item = &Arc<StageEntry>> {
        self.lists().filter(|list| list.is_page).flat_map(|list| &list.stages).chain(self.arenas())
    }

    pub fn arenas(&self) -> impl Iterator<Item = &Arc<StageEntry>> {
        self.scans().flat_map(|scan| &scan.arenas)
    }

    pub fn arenas_for(&self, mode: Mode) -> impl Iterator<Item = &Arc<StageEntry>> {
        self.arenas().filter(move |arena| arena.modes.contains(&mode))
    }

    /// Over the built-in worlds. The gallery and the player's own stages are not in it.
    pub fn campaign_totals(&self, records: &Records) -> Totals {
        let built_in = self.sources.iter().filter(|(source, _)| !source.is_on_disk).flat_map(|(_, scan)| &scan.lists);
        let worlds = built_in.filter(|list| list.is_page && list.course.as_ref().is_some_and(|course| course.locked));
        Totals::of(worlds.flat_map(|world| &world.stages), records)
    }

    /// What the player must do before this list opens, if anything.
    pub fn lock(&self, list: &StageList, records: &Records) -> Option<String> {
        let course = list.course.as_ref()?;
        let after = course.after.as_ref()?;
        let scan = self.scans().find(|scan| scan.lists.iter().any(|own| own.is_same_as(list)))?;
        let earlier = scan.lists.iter().find(|it| it.course.as_ref().is_some_and(|course| course.path == *after))?;
        if course.needs == Requirement::EveryGold {
            let left = earlier.golds_to_win(records);
            let golds = if left == 1 { "gold" } else { "golds" };
            return (left > 0).then(|| format!("Win {left} more {golds} on earlier stages"));
        }
        let left = earlier.stages.len().div_ceil(2).saturating_sub(earlier.cleared_count(records));
        (left > 0).then(|| format!("Clear {left} more in {}", earlier.name))
    }

    /// What the player must do before one of its stages opens, if anything.
    pub fn stage_lock(&self, list: &StageList, index: usize, records: &Records) -> Option<String> {
        let key = &list.stages[index].key;
        if records.is_cleared(key) || records.is_kept_open(key) {
            return None;
        }
        let left = (index + 1).saturating_sub(list.cleared_count(records) + OPEN_AHEAD);
        let is_locked = left > 0 && list.course.as_ref().is_some_and(|course| course.locked);
        self.lock(list, records).or_else(|| is_locked.then(|| format!("Clear {left} more here")))
    }
}
