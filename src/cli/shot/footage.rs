//! What `shot` takes its pictures of: a stage alone, a run, or a match.

use std::path::Path;
use std::sync::Arc;

use image::RgbImage;
use tiltway::camera::{Chase, Eye};
use tiltway::party::{Bots, Match, MatchReplay, PartyInput, Setup, Skill};
use tiltway::replay::{ReadError, Replay};
use tiltway::scene::TICK_RATE;
use tiltway::sim::State;
use tiltway::stage::Stage;

use crate::cli::{Failure, about, read_replay};
use crate::game::shot::{OffscreenRenderer, trial_players};

pub enum Footage {
    /// With the ball at its start.
    Still,
    Run(Replay),
    Match(MatchReplay),
    /// A round that is played for the picture, with a bot at each start.
    Bots(Setup),
}

impl Footage {
    pub fn of(stage: &Stage, replay: Option<&Path>) -> Result<Self, Failure> {
        let Some(file) = replay else {
            let mode = stage.party.modes.first();
            return Ok(mode.map_or(Self::Still, |&mode| Self::Bots(Setup::new(mode, trial_players(stage), 0))));
        };
        let footage = match MatchReplay::read(file) {
            Ok(replay) => replay.is_of(stage).then_some(Self::Match(replay)),
            Err(ReadError::NotAReplay) => Some(read_replay(file)?).filter(|replay| replay.is_of(stage)).map(Self::Run),
            Err(error) => return Err(about(file, error)),
        };
        footage.ok_or_else(|| about(file, "it is a run of another stage, or this one has changed since"))
    }

    /// `time` is in seconds. `eye` gives `None` for the chase camera.
    pub fn picture(
        &self,
        renderer: &mut OffscreenRenderer,
        stage: &Arc<Stage>,
        time: f64,
        eye: impl FnOnce(&State) -> Option<Eye>,
    ) -> Result<RgbImage, Failure> {
        let tick = (time * f64::from(TICK_RATE)).round() as u32;
        let begin = |setup| Match::new(stage, setup).map_err(|error| about(&stage.path, error));
        let picture = match self {
            Self::Still => {
                let state = State::at_time(stage, time);
                let eye = eye(&state).unwrap_or_else(|| Chase::new(stage, &state).eye(1.0));
                renderer.still(stage, state, eye)
            }
            Self::Run(replay) => renderer.of_run(stage, replay, tick, eye),
            Self::Match(replay) => {
                let header = &replay.header;
                let characters: Vec<_> = header.entrants.iter().map(|entrant| entrant.character as usize).collect();
                let inputs = |round: &Match| match round.tick() {
                    tick if tick < header.ticks => replay.inputs_of(tick).to_vec(),
                    _ => vec![PartyInput::default(); header.setup.players],
                };
                renderer.of_match(stage, begin(header.setup)?, &characters, tick, inputs, eye)
            }
            &Self::Bots(setup) => {
                let round = begin(setup)?;
                let mut bots = Bots::new(stage, setup, &[]);
                let inputs = |round: &Match| {
                    (0..setup.players).map(|player| bots.input(stage, round, player, Skill::Regular)).collect()
                };
                renderer.of_match(stage, round, &Vec::from_iter(0..setup.players), tick, inputs, eye)
            }
        };
        picture.map_err(Failure::game)
    }
}
