//! A recorded match: every player's inputs, and what they came to.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{MOST_PLAYERS, Match, PartyInput, RULES_VERSION, Setup, SetupError, Skill};
use crate::replay::{Envelope, ReadError, Replay, recorded_path};
use crate::sim::{Input, PHYSICS_VERSION, WorkLimit};
use crate::source::{Disk, Files};
use crate::stage::Stage;

const ENVELOPE: Envelope = Envelope { signature: b"TILTWAY MATCH\n", format: 1 };
/// Two for the stick, two for the heading, and one for the button.
const BYTES_AN_INPUT: usize = 5;

/// Who played one ball.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    pub name: String,
    /// `None` for a person.
    pub bot: Option<Skill>,
    /// Which of the game's characters ran in the ball.
    pub character: u32,
}

/// What a recorded match claims.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchHeader {
    pub physics: u32,
    pub rules: u32,
    pub fingerprint: u64,
    pub stage_name: String,
    pub stage_id: Option<String>,
    /// Where the stage was, as an absolute path with `~` for the user's own folder. It may be empty.
    pub stage_path: String,
    pub setup: Setup,
    /// By player, as are the scores.
    pub entrants: Vec<Entrant>,
    pub ranking: Vec<usize>,
    pub scores: Vec<i64>,
    pub ticks: u32,
    pub time: f64,
    /// False if it was left before its end.
    pub is_over: bool,
    pub hash: u64,
}

/// A recorded match.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchReplay {
    pub header: MatchHeader,
    /// Tick by tick, one for each player.
    inputs: Vec<PartyInput>,
}

/// Why a recorded match does not verify.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchMismatch {
    #[error("it was recorded on another stage, or on another version of this one")]
    OtherStage,
    #[error("it was recorded with other physics or rules, and its inputs no longer give its result")]
    OtherVersion,
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Limit(#[from] WorkLimit),
    #[error("its inputs do not give the {0} that it claims")]
    Claim(&'static str),
}

/// Each byte of each player's input has a column, which holds its changes from tick to tick. That deflates well.
#[derive(Serialize, Deserialize)]
struct StoredMatch {
    header: MatchHeader,
    columns: Vec<u8>,
}

impl Entrant {
    pub fn new(name: impl Into<String>, bot: Option<Skill>, character: u32) -> Self {
        Self { name: name.into(), bot, character }
    }
}

impl MatchReplay {
    /// The end of the name that the game gives its file.
    pub const EXTENSION: &str = "match";

    /// `inputs` are tick by tick, one for each player, and end with the tick that `end` has just been stepped by.
    pub fn new(stage: &Stage, end: &Match, entrants: Vec<Entrant>, inputs: Vec<PartyInput>) -> Self {
        let header = MatchHeader {
            physics: PHYSICS_VERSION,
            rules: RULES_VERSION,
            fingerprint: stage.fingerprint(),
            stage_name: stage.name.clone(),
            stage_id: stage.id.clone(),
            stage_path: recorded_path(stage),
            setup: end.setup(),
            entrants,
            ranking: end.ranking(),
            scores: end.scores(),
            ticks: (inputs.len() / end.setup().players) as u32,
            time: end.time(),
            is_over: end.is_over(),
            hash: end.hash(stage),
        };
        Self { header, inputs }
    }

    /// One for each player. The first tick is 0, and there are none past the last.
    pub fn inputs_of(&self, tick: u32) -> &[PartyInput] {
        self.inputs.chunks_exact(self.header.setup.players.max(1)).nth(tick as usize).unwrap_or_default()
    }

    /// Whether it was recorded on this stage, or on one that differs only in what does not affect play.
    pub fn is_of(&self, stage: &Stage) -> bool {
        self.header.fingerprint == stage.fingerprint()
    }

    /// Whether it was made with other physics or other rules. It may still [`verify`](Self::verify).
    pub fn is_outdated(&self) -> bool {
        self.header.physics != PHYSICS_VERSION || self.header.rules != RULES_VERSION
    }

    /// Simulates the inputs again, and gives the match as it ends. Fails unless that is all that the header claims.
    pub fn verify(&self, stage: &Stage) -> Result<Match, MatchMismatch> {
        self.verify_showing(stage, |_| {})
    }

    /// Like [`verify`](Self::verify), and it shows the match before its first tick and after each.
    pub fn verify_showing(&self, stage: &Stage, mut show: impl FnMut(&Match)) -> Result<Match, MatchMismatch> {
        let header = &self.header;
        if !self.is_of(stage) {
            return Err(MatchMismatch::OtherStage);
        }
        let mut played = Match::new(stage, header.setup)?;
        show(&played);
        while played.tick() < header.ticks && !played.is_over() {
            played.step(stage, self.inputs_of(played.tick()));
            show(&played);
        }
        self.confirm(stage, &played)?;
        Ok(played)
    }

    /// Fails unless a match that has been given all its inputs is all that the header claims.
    pub fn confirm(&self, stage: &Stage, played: &Match) -> Result<(), MatchMismatch> {
        let header = &self.header;
        if let Some(limit) = played.passed_limit() {
            return Err(limit.into());
        }
        let claims = [
            ("length", played.tick() == header.ticks && played.is_over() == header.is_over),
            ("time", played.time() == header.time),
            ("scores", played.scores() == header.scores),
            ("ranking", played.ranking() == header.ranking),
            ("hash", self.is_outdated() || played.hash(stage) == header.hash),
        ];
        match claims.into_iter().find(|(_, holds)| !holds) {
            None => Ok(()),
            Some(_) if self.is_outdated() => Err(MatchMismatch::OtherVersion),
            Some((claim, _)) => Err(MatchMismatch::Claim(claim)),
        }
    }

    /// Whether these bytes begin as a recorded match does.
    pub fn is_match_file(bytes: &[u8]) -> bool {
        bytes.starts_with(ENVELOPE.signature)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let players = self.header.setup.players;
        let mut columns = Vec::with_capacity(self.inputs.len() * BYTES_AN_INPUT);
        for column in 0..players * BYTES_AN_INPUT {
            let mut previous = 0;
            for inputs in self.inputs.chunks_exact(players) {
                let byte = bytes_of(inputs[column / BYTES_AN_INPUT])[column % BYTES_AN_INPUT];
                columns.push(byte.wrapping_sub(previous));
                previous = byte;
            }
        }
        ENVELOPE.seal(&StoredMatch { header: self.header.clone(), columns })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let StoredMatch { header, mut columns } = ENVELOPE.open(bytes)?;
        let players = header.setup.players;
        let ticks = header.ticks as usize;
        let is_whole = (1..=MOST_PLAYERS).contains(&players)
            && [header.entrants.len(), header.scores.len(), header.ranking.len()] == [players; 3]
            && (0..players).all(|player| header.ranking.contains(&player))
            && header.time.is_finite()
            && ticks.checked_mul(players * BYTES_AN_INPUT) == Some(columns.len());
        if !is_whole {
            return Err(ReadError::Damaged);
        }
        for column in columns.chunks_mut(ticks.max(1)) {
            for tick in 1..ticks {
                column[tick] = column[tick].wrapping_add(column[tick - 1]);
            }
        }
        let input = |index: usize| {
            let first_column = index % players * BYTES_AN_INPUT;
            input_of(std::array::from_fn(|byte| columns[(first_column + byte) * ticks + index / players]))
        };
        Ok(Self { header, inputs: (0..ticks * players).map(input).collect() })
    }

    /// Reads one from the disk.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        Self::from_bytes(&Disk.read(path, Replay::MAX_BYTES).map_err(ReadError::Unreadable)?)
    }

    /// Writes a whole file or leaves the old one as it was.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        crate::home::write_atomically(path, &self.to_bytes())
    }
}

fn bytes_of(PartyInput { input, button }: PartyInput) -> [u8; BYTES_AN_INPUT] {
    let [low, high] = input.heading.to_le_bytes();
    [input.stick[0] as u8, input.stick[1] as u8, low, high, button.into()]
}

fn input_of([x, y, low, high, button]: [u8; BYTES_AN_INPUT]) -> PartyInput {
    let input = Input { stick: [x as i8, y as i8], heading: u16::from_le_bytes([low, high]) };
    PartyInput { input, button: button != 0 }
}
