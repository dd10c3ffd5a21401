//! What this player may play, given their records and their settings.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::catalogue::Library;
use super::entry::StageEntry;
use super::list::StageList;
use super::rewards::CHARACTER_MEDALS;
use super::totals::Totals;
use crate::game::saves::Saves;
use crate::game::settings::Settings;

/// A stage's place in its list.
#[derive(Clone)]
pub struct StageSlot {
    pub list: Arc<StageList>,
    pub index: usize,
}

impl StageSlot {
    pub fn entry(&self) -> &Arc<StageEntry> {
        &self.list.stages[self.index]
    }
}

#[derive(SystemParam)]
pub struct Unlocks<'w> {
    pub library: Res<'w, Library>,
    pub saves: Res<'w, Saves>,
    pub settings: Res<'w, Settings>,
}

impl Unlocks<'_> {
    /// What the player must do before a course opens, if anything.
    pub fn course_lock(&self, list: &StageList) -> Option<String> {
        if self.settings.open_all_stages {
            return None;
        }
        self.library.lock(list, self.saves.records())
    }

    /// What the player must do before a stage opens, if anything.
    pub fn stage_lock(&self, slot: &StageSlot) -> Option<String> {
        if self.settings.open_all_stages {
            return None;
        }
        self.library.stage_lock(&slot.list, slot.index, self.saves.records())
    }

    pub fn campaign_totals(&self) -> Totals {
        self.library.campaign_totals(self.saves.records())
    }

    /// How many medals open a character, if it is still locked.
    pub fn character_lock(&self, character: usize) -> Option<usize> {
        let is_kept = [self.settings.ball, self.settings.kept_ball].contains(&Some(character));
        let needed = *CHARACTER_MEDALS.get(character)?;
        (!self.settings.open_all_stages && !is_kept && self.campaign_totals().medals < needed).then_some(needed)
    }

    /// The stage after this one, in its list or on the next page, if it is open.
    pub fn next_stage(&self, slot: &StageSlot) -> Option<StageSlot> {
        let next = if slot.index + 1 < slot.list.stages.len() {
            StageSlot { list: slot.list.clone(), index: slot.index + 1 }
        } else {
            let pages = self.library.lists().filter(|list| list.is_page);
            let next_page = pages.skip_while(|list| !list.is_same_as(&slot.list)).nth(1)?;
            StageSlot { list: next_page.clone(), index: 0 }
        };
        self.stage_lock(&next).is_none().then_some(next)
    }
}
