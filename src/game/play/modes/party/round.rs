//! One round being played. It turns the time of frames into ticks of a match, and records them.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::party::{Bots, MOST_PLAYERS, Match, MatchReplay, Mode, PartyInput, SetupError};
use tiltway::sim::Input;
use tiltway::source::Problems;
use tiltway::stage::Stage;

use super::filmed::{FilmedMatch, MatchNews};
use super::hunt_record::HuntVerdict;
use super::scene::{MatchScene, Views, show_frames};
use super::series::{Fixture, Series};
use crate::game::input::{Active, Controls, InputContext, TickedButton};
use crate::game::json_events::JsonEvents;
use crate::game::library::StageEntry;
use crate::game::platform::{FrameClock, Instant};
use crate::game::play::frame::{ReadyPicture, Shown};
use crate::game::play::modes::reloader::StageReloader;
use crate::game::play::present::opening_eye;
use crate::game::play::session::{Countdown, Session, SessionCue};
use crate::game::play::tick_clock::TickClock;
use crate::game::saves::Saves;
use crate::game::settings::{Comfort, Settings};

/// How long the end of a round is watched before its results, in seconds. Thumbs leave the button meanwhile.
const AFTERMATH: f64 = 2.5;

#[derive(Debug, thiserror::Error)]
pub enum RoundError {
    #[error(transparent)]
    Load(#[from] Problems),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// Its entity has a [`Session`] too.
#[derive(Component)]
pub struct PartyRound {
    /// Its points are those of the rounds before this one.
    pub series: Series,
    /// None until the round is over.
    pub ending: Option<RoundEnding>,
    /// What is wrong with the stage's files, since their latest save.
    pub problem: Option<RoundError>,
    /// Only a stage on the disk has one.
    pub(super) reloader: Option<StageReloader<Result<NewRound, SetupError>>>,
    pub(super) news: MatchNews,
    stage: Arc<Stage>,
    filmed: FilmedMatch,
    bots: Bots,
    /// By player.
    buttons: [TickedButton; MOST_PLAYERS],
    /// One for each player, tick by tick, up to the round's end.
    inputs: Vec<PartyInput>,
    clock: TickClock,
    /// Whether the game has been slowed.
    is_assisted: bool,
}

pub struct RoundEnding {
    pub replay: Arc<MatchReplay>,
    /// Where the replay is being written.
    pub file: PathBuf,
    /// Only Hunt for one has it.
    pub verdict: Option<HuntVerdict>,
    /// Seconds since the round ended.
    pub aftermath: f64,
}

/// A round with its session, ready to spawn.
#[derive(Bundle)]
pub struct NewRound {
    pub(super) round: PartyRound,
    pub(super) session: Session,
}

impl NewRound {
    /// It surveys the stage, so await it in a task. A stage that has just been played on has no fly-over.
    pub async fn load(series: Series) -> Result<Self, RoundError> {
        let entry = series.fixture().entry.clone();
        let is_familiar = series.is_stage_familiar;
        let stage = match series.stage.clone() {
            Some(stage) => stage,
            None => entry.load_pausing().await?,
        };
        let mut new = Self::on(stage.clone(), series).await?;
        new.round.reloader = entry.source.is_on_disk.then(|| StageReloader::new(&stage));
        if is_familiar {
            new.session.count_down(Countdown::Full);
        }
        Ok(new)
    }

    pub(super) async fn on(stage: Arc<Stage>, series: Series) -> Result<Self, SetupError> {
        let setup = series.setup();
        let game = Match::new(&stage, setup)?;
        let Fixture { mode, entry } = series.fixture();
        let known_runs = if *mode == Mode::Race { entry.proofs().await } else { Vec::new() };
        let round = PartyRound {
            series: series.playing_on(stage.clone()),
            ending: None,
            problem: None,
            reloader: None,
            news: MatchNews::of_a_jump(),
            stage: stage.clone(),
            filmed: FilmedMatch::new(&stage, game),
            bots: Bots::new(&stage, setup, &known_runs),
            buttons: default(),
            inputs: Vec::new(),
            clock: default(),
            is_assisted: false,
        };
        let mut session = Session::new(stage);
        session.context = InputContext::Party;
        Ok(Self { round, session })
    }
}

impl PartyRound {
    pub fn entry(&self) -> &Arc<StageEntry> {
        &self.series.fixture().entry
    }

    /// One for each player, tick by tick, up to the round's end.
    pub fn inputs(&self) -> &[PartyInput] {
        &self.inputs
    }

    pub fn game(&self) -> &Match {
        &self.filmed.game
    }

    /// The series with this round's points, as the places stand.
    pub fn scored_series(&self) -> Series {
        let mut series = self.series.clone();
        series.award(self.game());
        series
    }

    pub fn is_assisted(&self) -> bool {
        self.is_assisted
    }

    pub fn scene(&self) -> MatchScene<'_> {
        MatchScene {
            stage: &self.stage,
            entrants: self.series.lineup.entrants(),
            viewed: self.series.lineup.humans().collect(),
            fraction: self.clock.fraction(),
            filmed: &self.filmed,
        }
    }

    fn replay(&self) -> Arc<MatchReplay> {
        Arc::new(MatchReplay::new(&self.stage, self.game(), self.series.lineup.entrants(), self.inputs.clone()))
    }

    /// Runs the ticks that fit in `seconds`. It stops at one that ends the round, so that the round is judged there.
    fn advance(&mut self, seconds: f64, speed: f64, controls: &Controls) {
        let began = Instant::now();
        self.is_assisted |= speed < 1.0 && self.ending.is_none();
        for _ in 0..self.clock.advance(seconds, speed) {
            if self.ending.is_some() {
                self.filmed.step_idle(&self.stage);
            } else if self.game().is_over() {
                break;
            } else {
                self.play_tick(controls);
            }
            self.news.note(&self.filmed);
        }
        self.news.has_advanced = true;
        self.news.stepping += began.elapsed();
    }

    fn play_tick(&mut self, controls: &Controls) {
        let first = self.inputs.len();
        let lineup = &self.series.lineup;
        for (player, camera) in self.filmed.cameras.iter().enumerate() {
            self.inputs.push(if lineup.driver(player).is_human() {
                let input = Input::new(lineup.stick(player, controls).as_dvec2(), camera.chase.heading());
                PartyInput { input, button: self.buttons[player].tick() }
            } else {
                self.bots.input(&self.stage, &self.filmed.game, player, lineup.skill)
            });
        }
        self.filmed.step(&self.stage, &self.inputs[first..]);
    }

    /// Presses count only while the balls roll. A button that is held as they start is down from the first tick.
    fn sample_buttons(&mut self, controls: &Controls, is_rolling: bool) {
        let lineup = &self.series.lineup;
        for player in lineup.humans() {
            let is_held = lineup.is_holding_button(player, controls);
            if is_rolling {
                self.buttons[player].sample(lineup.button_presses(player, controls), is_held);
            } else {
                self.buttons[player] = TickedButton::settled(is_held);
            }
        }
    }
}

pub fn step_round(
    round: Single<(&mut PartyRound, &Session), With<Active>>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    picture: Res<ReadyPicture>,
    clock: FrameClock,
) {
    let (mut round, session) = round.into_inner();
    let is_rolling = session.is_rolling(&picture);
    round.sample_buttons(&controls, is_rolling);
    if !is_rolling {
        return;
    }
    round.advance(clock.seconds(), settings.game_speed.into(), &controls);
    if let Some(ending) = &mut round.ending {
        ending.aftermath += clock.seconds();
    }
}

/// Records and scores a round as it ends, and gives the results once its end has been watched.
pub fn judge(
    mut commands: Commands,
    round: Single<(&mut PartyRound, &mut Session), With<Active>>,
    mut saves: ResMut<Saves>,
    events: Res<JsonEvents>,
) {
    let (round, mut session) = round.into_inner();
    let round = round.into_inner();
    if round.game().is_over() && round.ending.is_none() {
        let replay = round.replay();
        let file = saves.keep_match(replay.clone());
        let header = &replay.header;
        events.print(json!({
            "event": "round_ended",
            "ranking": header.ranking,
            "scores": header.scores,
            "time": header.time,
            "replay": file.to_string_lossy(),
        }));
        let offer = || HuntVerdict::offer(round.entry(), &round.stage, round.game(), round.is_assisted, &mut saves);
        let verdict = round.series.is_solo().then(offer);
        round.ending = Some(RoundEnding { replay, file, verdict, aftermath: 0.0 });
    }
    if let Some(ending) = &round.ending
        && ending.aftermath > AFTERMATH
        && !session.has_results
    {
        session.has_results = true;
        let is_record = ending.verdict.is_some_and(|verdict| verdict.is_record);
        commands.trigger(if is_record { SessionCue::NewRecord } else { SessionCue::TallyLine });
    }
}

pub fn present_round(
    mut commands: Commands,
    round: Single<(Entity, &mut PartyRound, &Session, Option<&Views>), With<Shown>>,
    comfort: Res<Comfort>,
) {
    let (entity, mut round, session, views) = round.into_inner();
    let news = std::mem::take(&mut round.news);
    let mut frames = round.scene().frames(&news);
    for frame in &mut frames {
        frame.eye = opening_eye(session, &comfort, frame.eye);
    }
    show_frames(&mut commands, entity, views, frames);
}

/// Leaving a round, reloading its stage and quitting all remove it.
pub fn keep_abandoned_round(removed: On<Remove, PartyRound>, rounds: Query<&PartyRound>, mut saves: ResMut<Saves>) {
    if let Ok(round) = rounds.get(removed.entity)
        && round.ending.is_none()
        && !round.inputs.is_empty()
    {
        saves.keep_match(round.replay());
    }
}
