//! Loads the stage that a game has come to, and takes up a try that was left. Call all of it in a task.

use std::sync::Arc;

use tiltway::source::Problems;
use tiltway::stage::Stage;

use super::game::{Game, OpenTry, stage_keys};
use super::mode::Arcade;
use crate::game::library::StageList;
use crate::game::platform::Storage;
use crate::game::play::run::Run;
use crate::game::play::session::NewSession;

const COURSE_CHANGED: &str = "The course has changed since this game began. Its score will be marked as old.";
const STAGE_CHANGED: &str = "The stage has changed, so this try starts again. It costs no life.";
const NOT_SUSPENDED: &str = "Tiltway stopped in the middle of a try, so that try cost a life.";
const REPLAY_LOST: &str = "The replay of the suspended try cannot be read, so that try cost a life.";
const BONUS_LOST: &str = "The bonus stage could not be taken up again. It costs no life.";

impl Arcade {
    /// A new game, which is known by the time at which it `began`.
    pub async fn begin(course: Arc<StageList>, began: u64, more_time: bool) -> Result<NewSession<Self>, Problems> {
        load_facts(&course).await?;
        let game = Game::new(&course, began);
        Self::next_stage(course, game, more_time).await
    }

    pub async fn next_stage(course: Arc<StageList>, game: Game, more_time: bool) -> Result<NewSession<Self>, Problems> {
        let stage = game.stage(&course).load_pausing().await?;
        Ok(NewSession::new(Self::new(course, game), stage, more_time, [None]))
    }

    /// A game that was suspended, on its course as that now is.
    pub async fn resume(
        course: Arc<StageList>,
        mut game: Game,
        storage: &Storage,
        more_time: bool,
    ) -> Result<NewSession<Self>, Problems> {
        load_facts(&course).await?;
        game.fit_to(stage_keys(&course));
        if game.bonus.is_some() && game.bonus_stage(&course).is_none() {
            game.forfeit_bonus_stage();
        }
        let mut notices = Vec::new();
        if course.edition() != Some(game.edition) {
            notices.push(COURSE_CHANGED);
        }
        let mut new = Self::next_stage(course, game, more_time).await?;
        match take_up_try(&mut new.mode.game, &new.session.stage, storage).await {
            Ok(Some(run)) => new.players[0].1 = run,
            Ok(None) => {}
            Err(notice) => notices.push(notice),
        }
        let is_bonus_lost = new.mode.is_bonus && new.mode.game.bonus.is_none();
        if is_bonus_lost {
            new = Self::next_stage(new.mode.course, new.mode.game, more_time).await?;
        }
        new.mode.notices.extend(notices);
        Ok(new)
    }
}

/// The course's edition needs every stage's, and a broken stage is better met now than at the end.
async fn load_facts(course: &StageList) -> Result<(), Problems> {
    for entry in course.all_stages() {
        entry.facts_or_load().await?;
    }
    Ok(())
}

/// The run of the game's open try, as it was left. If that cannot be had, it closes the try and says why.
///
/// A try that was not stored costs a life, since killing the process would otherwise save a falling ball.
/// On a bonus stage it costs that stage instead.
async fn take_up_try(game: &mut Game, stage: &Arc<Stage>, storage: &Storage) -> Result<Option<Run>, &'static str> {
    let stored = match game.open_try.clone() {
        None => return Ok(None),
        Some(OpenTry::Rolling) => Err(NOT_SUSPENDED),
        Some(OpenTry::Replay(name)) => {
            // The replay may still be waiting to be written.
            let read = storage.run_in_turn(move |storage| storage.read_replay(&storage.replays_folder().join(name)));
            read.ok().filter(|replay| replay.header.outcome.is_none()).ok_or(REPLAY_LOST)
        }
    };
    match stored {
        Ok(replay) => {
            if replay.verify_pausing(stage).await.is_ok() {
                return Ok(Some(Run::resumed(stage.clone(), &replay)));
            }
            game.close_try(replay.header.time, replay.header.marks.assisted);
            Err(STAGE_CHANGED)
        }
        Err(_) if game.bonus.is_some() => {
            game.forfeit_bonus_stage();
            Err(BONUS_LOST)
        }
        Err(notice) => {
            game.open_try = None;
            game.lose_life();
            Err(notice)
        }
    }
}
