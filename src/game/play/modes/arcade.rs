//! Arcade: one stage of a course. Each stage hands its tally to the next.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::sim::Outcome;
use tiltway::source::Problems;

use super::tally::Tally;
use crate::game::input::{Action, Active, Controls};
use crate::game::library::StageList;
use crate::game::play::player::{Player, Players, RecordedRun};
use crate::game::play::run::Run;
use crate::game::play::session::{Countdown, NewSession, Phase, Restart, Session, SessionCue};
use crate::game::saves::Saves;

#[derive(Component)]
pub struct Arcade {
    pub course: Arc<StageList>,
    /// This stage's place in the course. Once it is cleared, the tally has moved on from it.
    pub index: usize,
    pub tally: Tally,
    pub cleared: Option<StageClear>,
}

#[derive(Clone, Copy)]
pub struct StageClear {
    pub points: u64,
    /// Seconds behind the same split of the best game before this one.
    pub gap: Option<f64>,
    /// Whether it finished the course in a record time.
    pub is_record: bool,
}

/// Gives up the present try for a life, if that is allowed.
#[derive(EntityEvent)]
pub struct GiveUpTry(pub Entity);

impl Arcade {
    /// Loads the stage that the tally has come to.
    pub fn load(course: Arc<StageList>, tally: Tally, more_time: bool) -> Result<NewSession<Self>, Problems> {
        let stage = course.stages[tally.index].load()?;
        // The course's edition needs every stage's, and a broken stage is better met now than at the end.
        for entry in &course.stages {
            entry.facts_or_load()?;
        }
        let arcade = Self { course, index: tally.index, tally, cleared: None };
        Ok(NewSession::new(arcade, stage, more_time, [None]))
    }

    /// Giving up a try costs a life, as a fall does, so the last try cannot be given up.
    pub fn can_give_up(&self, session: &Session, run: &Run) -> bool {
        run.outcome().is_none() && session.phase == Phase::Rolling && self.tally.lives > 1
    }

    fn score(&mut self, ended: &RecordedRun, saves: &mut Saves) {
        let header = &ended.replay.header;
        self.tally.assisted |= header.marks.assisted;
        if header.outcome != Some(Outcome::Goal) {
            self.tally.fail(header.time);
            return;
        }
        ended.offer(saves);
        let points = self.tally.clear(header.time, ended.stage.time_limit, header.score, header.warp);
        let key = self.course.key();
        let edition = self.course.edition().unwrap_or_default();
        let best = saves.records().best(&key, edition, self.tally.assisted);
        let best_split = best.and_then(|best| *best.splits.get(self.index)?);
        let gap = best_split.map(|split| self.tally.time - split);
        let mut is_record = false;
        if self.tally.is_finished() {
            is_record = saves.offer(&key, self.tally.record(edition));
        }
        self.cleared = Some(StageClear { points, gap, is_record });
    }
}

pub fn handle_input(
    mut commands: Commands,
    arcade: Single<Entity, (With<Arcade>, With<Active>)>,
    controls: Res<Controls>,
) {
    if controls.action() == Some(Action::Retry) {
        commands.trigger(GiveUpTry(*arcade));
    }
}

pub fn give_up_try(
    give_up: On<GiveUpTry>,
    mut commands: Commands,
    mut games: Query<(&mut Arcade, &Session, &Players)>,
    runs: Query<&Run>,
) -> Result {
    let (mut arcade, session, players) = games.get_mut(give_up.0)?;
    let run = runs.get(players.first())?;
    if arcade.can_give_up(session, run) {
        arcade.tally.assisted |= run.marks().assisted;
        arcade.tally.fail(run.state().time());
        commands.trigger(Restart { entity: give_up.0, countdown: Countdown::Short });
    }
    Ok(())
}

/// Scores a try as it ends. Once its end has been watched, gives the results or starts the next life.
pub fn judge(
    mut commands: Commands,
    arcade: Single<(Entity, &mut Arcade, &mut Session, &Players), With<Active>>,
    mut all_players: Query<&mut Player>,
    mut saves: ResMut<Saves>,
) -> Result {
    let (entity, mut arcade, mut session, players) = arcade.into_inner();
    let mut player = all_players.get_mut(players.first())?;
    if let Some(ended) = player.unjudged.take() {
        arcade.score(&ended, &mut saves);
    }
    if !player.is_done() || session.has_results {
        return Ok(());
    }
    if arcade.cleared.is_none() && arcade.tally.lives > 0 {
        commands.trigger(Restart { entity, countdown: Countdown::Short });
        return Ok(());
    }
    session.has_results = true;
    if arcade.cleared.is_some_and(|cleared| cleared.is_record) {
        commands.trigger(SessionCue::NewRecord);
    }
    Ok(())
}
