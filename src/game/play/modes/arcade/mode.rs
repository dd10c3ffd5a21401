//! One stage of an arcade game. Each stage hands the game to the next.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::sim::Outcome;

use super::game::{Game, OpenTry, starting_lives};
use super::saved::{ArcadeSaves, GameResult, GamesDisplaced, Saved};
use super::suspended::SuspendedGames;
use super::tally::{BonusTry, Goal, Tally};
use crate::game::input::{Action, Active, Controls};
use crate::game::library::StageList;
use crate::game::platform::FrameClock;
use crate::game::play::player::{Player, Players, RecordedRun};
use crate::game::play::run::Run;
use crate::game::play::session::{Countdown, Phase, Restart, Session, SessionCue};
use crate::game::saves::Saves;
use crate::game::toast::Toast;

/// How long the camera's shot of a goal is watched before the tally begins, in seconds.
const GOAL_SHOT_SECONDS: f64 = 1.6;
/// How long each line of a tally takes to count up.
const LINE_SECONDS: f64 = 0.45;
/// How long a whole tally stays to be read.
const READING_SECONDS: f64 = 2.0;
/// The same, after a key has hurried it.
const GLANCE_SECONDS: f64 = 0.6;

const LAST_LIFE: &str = "No retry on the last life. Pause to give it up.";
const BONUS_STAGE: &str = "Bonus stage! Take all the coins that you can. A fall costs no life.";
const ONE_TRY: &str = "A bonus stage has one try. Pause to leave it.";

#[derive(Component)]
pub struct Arcade {
    pub course: Arc<StageList>,
    /// This stage's place in the course. Once it is cleared, the game has moved on from it.
    pub index: usize,
    /// Whether this is a bonus stage, which is played before the stage at `index`.
    pub is_bonus: bool,
    pub game: Game,
    pub cleared: Option<StageClear>,
    /// It is there from the moment at which the game ends.
    pub result: Option<GameResult>,
    /// What the player has yet to be told about this stage, or about how the game was resumed.
    pub(super) notices: Vec<&'static str>,
}

/// The tally of a goal or of a bonus stage, and how far it has been played.
pub struct StageClear {
    pub tally: Tally,
    pub extra_lives: u32,
    /// Seconds behind the same split of the best game before this one.
    pub gap: Option<f64>,
    /// How many lines have been counted, with the fraction of the next. None until the goal has been watched.
    pub lines_counted: Option<f64>,
    /// Seconds for which the whole tally is still to stay.
    seconds_left: f64,
}

/// Gives up the present try for a life, if that is allowed.
#[derive(EntityEvent)]
pub struct GiveUpTry(pub Entity);

/// Uses a continue, if the last life has gone.
#[derive(EntityEvent)]
pub struct ContinueGame(pub Entity);

/// Ends the game where it stands.
#[derive(EntityEvent)]
pub struct EndGame(pub Entity);

impl StageClear {
    fn new(tally: Tally, extra_lives: u32, gap: Option<f64>) -> Self {
        Self { tally, extra_lives, gap, lines_counted: None, seconds_left: READING_SECONDS }
    }

    pub fn is_counted(&self) -> bool {
        self.lines_counted == Some(self.line_count())
    }

    /// Whether it has been counted and read.
    pub fn is_done(&self) -> bool {
        self.seconds_left <= 0.0
    }

    fn line_count(&self) -> f64 {
        self.tally.parts.len() as f64
    }

    /// Says whether a line began.
    fn advance(&mut self, seconds: f64) -> bool {
        if self.is_counted() {
            self.seconds_left -= seconds;
            return false;
        }
        let before = self.lines_counted.unwrap_or(0.0);
        let now = (before + seconds / LINE_SECONDS).min(self.line_count());
        self.lines_counted = Some(now);
        now.ceil() > before.ceil()
    }

    /// Finishes the counting or, if that is done, the reading.
    fn hurry(&mut self) {
        if self.is_counted() {
            self.seconds_left = 0.0;
        } else if self.lines_counted.is_some() {
            self.lines_counted = Some(self.line_count());
            self.seconds_left = GLANCE_SECONDS;
        }
    }
}

impl Arcade {
    pub(super) fn new(course: Arc<StageList>, game: Game) -> Self {
        let is_bonus = game.bonus.is_some();
        let notices = if is_bonus { vec![BONUS_STAGE] } else { Vec::new() };
        Self { course, index: game.index, is_bonus, game, cleared: None, result: None, notices }
    }

    /// Giving up a try costs a life, as a fall does. On a bonus stage it ends that stage.
    pub fn can_give_up(session: &Session, run: &Run) -> bool {
        run.outcome().is_none() && session.phase == Phase::Rolling
    }

    fn score(&mut self, ended: &RecordedRun, saves: &mut Saves) {
        let header = &ended.replay.header;
        self.game.close_try(header.time, header.marks.assisted);
        let time_limit = ended.stage.time_limit;
        let goal = Goal { time: header.time, time_limit, pickups: header.score, warp: header.warp };
        let goal = (header.outcome == Some(Outcome::Goal)).then_some(goal);
        if goal.is_some() {
            ended.offer(saves);
        }
        if self.is_bonus {
            self.score_bonus_stage(BonusTry { pickups: header.score, top_score: ended.stage.top_score(), goal });
        } else if let Some(goal) = goal {
            self.game.clears.push(ended.file.file_name().unwrap_or_default().to_string_lossy().into());
            self.score_goal(goal, saves);
        } else {
            self.game.lose_life();
        }
    }

    fn score_bonus_stage(&mut self, played: BonusTry) {
        let lives_before = self.game.lives;
        let tally = self.game.leave_bonus_stage(played);
        self.cleared = Some(StageClear::new(tally, self.game.lives.saturating_sub(lives_before), None));
    }

    /// Ends a bonus stage where it stands, with the coins that were taken. Its tally begins at once.
    fn abandon_bonus_stage(&mut self, run: &Run) {
        self.close_try(run);
        let pickups = run.state().score();
        self.score_bonus_stage(BonusTry { pickups, top_score: run.stage().top_score(), goal: None });
        if let Some(cleared) = &mut self.cleared {
            cleared.lines_counted = Some(0.0);
        }
    }

    fn score_goal(&mut self, goal: Goal, saves: &Saves) {
        let lives_before = self.game.lives;
        let tally = self.game.clear(goal);
        self.game.deal_bonus_stage(&self.course);
        let best = saves.records().best(&self.game.course_key, self.game.edition, self.game.assisted);
        let best_split = best.and_then(|best| *best.splits.get(self.index)?);
        let gap = best_split.map(|split| self.game.time - split);
        self.cleared = Some(StageClear::new(tally, self.game.lives.saturating_sub(lives_before), gap));
    }

    fn close_try(&mut self, run: &Run) {
        self.game.close_try(run.state().time(), run.marks().assisted);
    }

    /// Stores the game as it now is, or ends it if it is over.
    fn store(&mut self, saves: &mut ArcadeSaves) {
        if self.game.is_over() {
            self.end(saves);
        } else if self.result.is_none() {
            saves.suspended.keep(&self.game);
        }
    }

    fn end(&mut self, saves: &mut ArcadeSaves) {
        if self.result.is_none() {
            self.result = Some(saves.end(&self.game, self.course.edition()));
        }
    }
}

/// Stops the ball, and has the screen ask about a continue or show the game's result.
fn stop_play(session: &mut Session, run: &Run) {
    if run.outcome().is_none() {
        session.phase = Phase::Frozen;
    }
    session.is_paused = false;
    session.has_results = true;
}

pub fn handle_input(
    mut commands: Commands,
    arcade: Single<(Entity, &mut Arcade, &Session, &Players), With<Active>>,
    runs: Query<&Run>,
    controls: Res<Controls>,
) -> Result {
    let (entity, mut arcade, session, players) = arcade.into_inner();
    if let Some(cleared) = &mut arcade.cleared {
        if controls.touched && controls.action() != Some(Action::Pause) && !session.is_paused {
            cleared.hurry();
        }
    } else if controls.action() == Some(Action::Retry) && arcade.is_bonus {
        commands.trigger(Toast::new(ONE_TRY));
    } else if controls.action() == Some(Action::Retry) && Arcade::can_give_up(session, runs.get(players.first())?) {
        // A key that is pressed by habit must not end the game.
        if arcade.game.lives > 1 {
            commands.trigger(GiveUpTry(entity));
        } else {
            commands.trigger(Toast::new(LAST_LIFE));
        }
    }
    Ok(())
}

pub(super) fn give_up_try(
    give_up: On<GiveUpTry>,
    mut commands: Commands,
    mut games: Query<(&mut Arcade, &mut Session, &Players)>,
    runs: Query<&Run>,
    mut saves: ArcadeSaves,
) -> Result {
    let (mut arcade, mut session, players) = games.get_mut(give_up.0)?;
    let run = runs.get(players.first())?;
    if !Arcade::can_give_up(&session, run) {
        return Ok(());
    }
    if arcade.is_bonus {
        arcade.abandon_bonus_stage(run);
        arcade.store(&mut saves);
        session.phase = Phase::Frozen;
        session.is_paused = false;
        return Ok(());
    }
    arcade.close_try(run);
    arcade.game.lose_life();
    arcade.store(&mut saves);
    if arcade.game.lives > 0 {
        commands.trigger(Restart { entity: give_up.0, countdown: Countdown::Short });
    } else {
        stop_play(&mut session, run);
    }
    Ok(())
}

pub(super) fn continue_game(chosen: On<ContinueGame>, mut commands: Commands, mut games: Query<&mut Arcade>) -> Result {
    let mut arcade = games.get_mut(chosen.0)?;
    let lives = starting_lives(&arcade.course);
    if arcade.game.use_continue(lives) {
        commands.trigger(Restart { entity: chosen.0, countdown: Countdown::Full });
    }
    Ok(())
}

pub(super) fn end_game(
    end: On<EndGame>,
    mut games: Query<(&mut Arcade, &mut Session, &Players)>,
    runs: Query<&Run>,
    mut saves: ArcadeSaves,
) -> Result {
    let (mut arcade, mut session, players) = games.get_mut(end.0)?;
    let run = runs.get(players.first())?;
    if arcade.is_bonus && arcade.cleared.is_none() {
        arcade.abandon_bonus_stage(run);
    } else if arcade.game.open_try.is_some() {
        arcade.close_try(run);
    }
    arcade.end(&mut saves);
    stop_play(&mut session, run);
    Ok(())
}

/// Leaving and quitting both despawn the mode. A try that is under way is stored, to go on from the same tick.
pub(super) fn suspend(
    despawn: On<Despawn, Arcade>,
    mut commands: Commands,
    mut games: Query<(&mut Arcade, &Players)>,
    mut runs: Query<&mut Run>,
    mut suspended: ResMut<Saved<SuspendedGames>>,
    mut saves: ResMut<Saves>,
) -> Result {
    let (mut arcade, players) = games.get_mut(despawn.entity)?;
    let mut run = runs.get_mut(players.first())?;
    if suspended.displaces(&arcade.game) {
        commands.trigger(GamesDisplaced(vec![arcade.game.clone()]));
    }
    if arcade.game.open_try.is_none() {
        return Ok(());
    }
    if arcade.game.open_try == Some(OpenTry::Rolling) {
        // The try is not over, so it is no `RecordedRun` yet.
        let file = saves.keep_replay(Arc::new(run.replay()));
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        arcade.game.open_try = Some(OpenTry::Replay(name.into()));
        suspended.keep(&arcade.game);
    }
    // Its replay has been kept, and despawning its player would keep a second.
    run.retry(false);
    Ok(())
}

/// Scores a try as it ends, and stores the game. Once a failure has been watched, starts the next life or stops play.
pub fn judge(
    mut commands: Commands,
    arcade: Single<(Entity, &mut Arcade, &mut Session, &Players), With<Active>>,
    mut all_players: Query<(&mut Player, &Run)>,
    mut saves: ArcadeSaves,
) -> Result {
    let (entity, mut arcade, mut session, players) = arcade.into_inner();
    let (mut player, run) = all_players.get_mut(players.first())?;
    for notice in arcade.notices.drain(..) {
        commands.trigger(Toast::new(notice));
    }
    if let Some(ended) = player.unjudged.take() {
        arcade.score(&ended, &mut saves.saves);
    } else if session.phase == Phase::Rolling && run.is_under_way() {
        arcade.game.open_try = Some(OpenTry::Rolling);
    }
    arcade.store(&mut saves);
    if session.has_results || arcade.cleared.is_some() {
        return Ok(());
    }
    // A game that is resumed with no life, or in the middle of a try, has no use for the fly-over.
    let is_opening = matches!(session.phase, Phase::FlyOver { .. });
    if arcade.game.lives == 0 && (is_opening || player.is_done()) {
        stop_play(&mut session, run);
    } else if is_opening && run.is_under_way() && !session.is_paused {
        session.count_down(Countdown::Full);
    } else if player.is_done() {
        commands.trigger(Restart { entity, countdown: Countdown::Short });
    }
    Ok(())
}

/// Counts a goal's tally once the goal has been watched. After the last of a course, it stops play.
pub fn play_tally(
    mut commands: Commands,
    arcade: Single<(&mut Arcade, &mut Session, &Players), With<Active>>,
    all_players: Query<&Player>,
    clock: FrameClock,
) -> Result {
    let (mut arcade, mut session, players) = arcade.into_inner();
    let player = all_players.get(players.first())?;
    let is_watched = player.is_done() && player.aftermath > GOAL_SHOT_SECONDS;
    let has_begun = arcade.cleared.as_ref().is_some_and(|cleared| cleared.lines_counted.is_some());
    if !(is_watched || has_begun) || session.is_paused || session.has_results {
        return Ok(());
    }
    let Some(cleared) = &mut arcade.cleared else { return Ok(()) };
    if cleared.advance(clock.seconds()) {
        commands.trigger(SessionCue::TallyLine);
    }
    if cleared.is_done()
        && let Some(result) = &arcade.result
    {
        session.has_results = true;
        if result.is_record || result.place == Some(1) {
            commands.trigger(SessionCue::NewRecord);
        }
    }
    Ok(())
}
