//! A match together with whoever plays it.

use tiltway::party::{Bots, Entrant, Match, PartyInput, Setup, SetupError, Skill};
use tiltway::replay::{Replay, proofs};
use tiltway::source::Disk;
use tiltway::stage::Stage;

/// Who plays one ball.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum PlayerKind {
    Idle,
    Bot,
    Novice,
    Regular,
    Expert,
}

impl PlayerKind {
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

pub struct HeadlessRound<'a> {
    pub stage: &'a Stage,
    pub kinds: &'a [PlayerKind],
    pub round: Match,
    /// `None` if every player is idle.
    bots: Option<Bots>,
    inputs: Vec<PartyInput>,
}

impl<'a> HeadlessRound<'a> {
    pub fn new(stage: &'a Stage, setup: Setup, kinds: &'a [PlayerKind]) -> Result<Self, SetupError> {
        let round = Match::new(stage, setup)?;
        let known_runs =
            || Vec::from_iter(proofs(&Disk, &stage.path).iter().filter_map(|path| Replay::read(path).ok()));
        let has_bots = kinds.iter().any(|&kind| kind != PlayerKind::Idle);
        let bots = has_bots.then(|| Bots::new(stage, setup, &known_runs()));
        Ok(Self { stage, kinds, round, bots, inputs: vec![PartyInput::default(); kinds.len()] })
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
        for (player, kind) in self.kinds.iter().enumerate() {
            if let Some((bots, skill)) = self.bots.as_mut().zip(kind.skill()) {
                self.inputs[player] = bots.input(self.stage, &self.round, player, skill);
            }
        }
        self.round.step(self.stage, &self.inputs);
        &self.inputs
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        let entrant = |(kind, player): (&PlayerKind, u32)| {
            Entrant::new(format!("{} {player}", kind.name()), kind.skill(), player)
        };
        self.kinds.iter().zip(0..).map(entrant).collect()
    }
}
