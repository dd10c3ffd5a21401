//! A match together with whoever plays it.

use tiltway::party::{Bots, Entrant, Match, PartyInput, Setup, SetupError, Skill};
use tiltway::replay::{Replay, proofs};
use tiltway::source::Disk;
use tiltway::stage::Stage;

/// Who plays one ball.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Driver {
    Idle,
    Bot,
    Novice,
    Regular,
    Expert,
}

impl Driver {
    fn skill(self) -> Option<Skill> {
        match self {
            Self::Idle => None,
            Self::Novice => Some(Skill::Novice),
            Self::Bot | Self::Regular => Some(Skill::Regular),
            Self::Expert => Some(Skill::Expert),
        }
    }

    pub fn name(self) -> &'static str {
        self.skill().map_or("idle", Skill::name)
    }
}

pub struct Table<'a> {
    pub stage: &'a Stage,
    pub drivers: &'a [Driver],
    pub round: Match,
    /// `None` if every player is idle.
    bots: Option<Bots>,
    inputs: Vec<PartyInput>,
}

impl<'a> Table<'a> {
    pub fn new(stage: &'a Stage, setup: Setup, drivers: &'a [Driver]) -> Result<Self, SetupError> {
        let round = Match::new(stage, setup)?;
        let known_runs =
            || Vec::from_iter(proofs(&Disk, &stage.path).iter().filter_map(|path| Replay::read(path).ok()));
        let has_bots = drivers.iter().any(|&driver| driver != Driver::Idle);
        let bots = has_bots.then(|| Bots::new(stage, setup, &known_runs()));
        Ok(Self { stage, drivers, round, bots, inputs: vec![PartyInput::default(); drivers.len()] })
    }

    /// The same players at the start of a round with another seed.
    pub fn with_seed(&self, seed: u64) -> Result<Self, SetupError> {
        let mut setup = self.round.setup();
        setup.seed = seed;
        let bots = self.bots.as_ref().map(|bots| bots.for_round(self.stage, setup));
        Ok(Self { round: Match::new(self.stage, setup)?, bots, inputs: self.inputs.clone(), ..*self })
    }

    /// Plays one tick, and gives its inputs.
    pub fn step(&mut self) -> &[PartyInput] {
        for (player, driver) in self.drivers.iter().enumerate() {
            if let Some((bots, skill)) = self.bots.as_mut().zip(driver.skill()) {
                self.inputs[player] = bots.input(self.stage, &self.round, player, skill);
            }
        }
        self.round.step(self.stage, &self.inputs);
        &self.inputs
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        let entrant = |(driver, player): (&Driver, u32)| {
            Entrant::new(format!("{} {player}", driver.name()), driver.skill(), player)
        };
        self.drivers.iter().zip(0..).map(entrant).collect()
    }
}
