//! What a win opens: stages, worlds, courses and characters.

use tiltway::save::Records;

use super::catalogue::Library;

/// How many medals open each character, in the order of the view's list of balls.
pub const CHARACTER_MEDALS: [usize; 8] = [0, 5, 20, 50, 100, 140, 180, 220];

#[derive(Clone, Debug, PartialEq)]
pub enum Reward {
    /// An index into the view's list of balls.
    Character(usize),
    World(String),
    Course(String),
    Stage(String),
}

impl Library {
    /// What is open by the records `after` and was not by those `before`, with the rarest first.
    pub fn rewards(&self, before: &Records, after: &Records) -> Vec<Reward> {
        let newly_won = self.campaign_totals(before).medals + 1..=self.campaign_totals(after).medals;
        let characters = CHARACTER_MEDALS.iter().enumerate().filter(|(_, medals)| newly_won.contains(*medals));
        let mut rewards: Vec<_> = characters.map(|(character, _)| Reward::Character(character)).collect();
        let mut stages = Vec::new();
        for list in self.lists().filter(|list| self.lock(list, after).is_none()) {
            if self.lock(list, before).is_some() {
                let name = list.name.clone();
                rewards.push(if list.is_page { Reward::World(name) } else { Reward::Course(name) });
            } else if list.is_page && list.cleared_count(before) != list.cleared_count(after) {
                for (index, entry) in list.stages.iter().enumerate() {
                    let is_open = |records| self.stage_lock(list, index, records).is_none();
                    if !is_open(before) && is_open(after) {
                        stages.push(Reward::Stage(entry.name.clone()));
                    }
                }
            }
        }
        rewards.extend(stages);
        rewards
    }
}
