//! The messages of a server's API, and their limits. Times are in seconds.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use tiltway::replay::{Marks, Replay};

use super::ids::{Digest, Id};

pub const MAX_SUBMISSION_BYTES: usize = 4 << 20;
pub const MAX_PACK_BYTES: usize = 32 << 20;
/// For a tester's report or log.
pub const MAX_REPORT_BYTES: usize = 16 << 20;
pub const MOST_FRIENDS: usize = 50;
pub const PACKS_A_PAGE: usize = 24;

/// Each class has boards of its own. A game of several runs has the last class that any of them has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Class {
    #[default]
    Plain,
    Assisted,
    Simulated,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Assisted, Self::Simulated];

    pub fn of(marks: Marks) -> Self {
        if marks.simulated {
            Self::Simulated
        } else if marks.assisted || marks.more_time {
            Self::Assisted
        } else {
            Self::Plain
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Assisted => "assisted",
            Self::Simulated => "simulated",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Plain => "Plain",
            Self::Assisted => "Assisted",
            Self::Simulated => "Simulated",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// A run of a stage, or a game of a course.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Submission {
    /// The replay file of each goal in order, in Base64. A stage has one.
    pub replays: Vec<String>,
    /// What a game of a course spent on tries that failed.
    #[serde(default)]
    pub lost_time: f64,
}

impl Submission {
    /// It leaves out where each stage is on this computer.
    pub fn new(replays: impl IntoIterator<Item = Replay>, lost_time: f64) -> Self {
        let encode = |mut replay: Replay| {
            replay.header.stage_path.clear();
            BASE64_STANDARD.encode(replay.to_bytes())
        };
        Self { replays: replays.into_iter().map(encode).collect(), lost_time }
    }
}

/// The answer to a submission. The player's best is stored before it is given.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Receipt {
    pub class: Class,
    /// That of the player's best run, from 1.
    pub rank: u64,
    /// This run's time, as the server simulated it.
    pub time: f64,
    pub best_time: f64,
    /// The player's best run.
    pub run: Id,
    pub digest: Digest,
    /// How many players the board has.
    pub count: u64,
    /// The entry just above the player's.
    pub above: Option<Entry>,
    /// The rank on today's own board, if this is the stage of the day.
    pub daily_rank: Option<u64>,
}

/// One player's best on a board.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Entry {
    /// From 1. Of two equal times, the one that came first ranks first.
    pub rank: u64,
    pub player: Id,
    pub name: String,
    pub time: f64,
    pub run: Id,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Board {
    pub listing: Listing,
    pub class: Class,
    pub physics: u32,
    /// How many players it has.
    pub count: u64,
    /// One page, from the top or from `after`.
    pub entries: Vec<Entry>,
    /// The `after` that gives the next page.
    pub next: Option<String>,
    /// The entry of `player`, and those on each side of it.
    pub near: Vec<Entry>,
    /// The entries of `friends` and of `player`.
    pub friends: Vec<Entry>,
}

/// A stage or a course that the server has.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Listing {
    pub digest: Digest,
    pub name: String,
    pub author: String,
    /// Null if it is built in.
    pub pack: Option<PackVersion>,
    /// Its file, within its pack or among the built-in stages.
    pub path: String,
    /// What a link to the browser build calls a stage: its id or, with none, the stem of its file's name.
    pub link_name: String,
    /// The path on the server of a stage's JPEG.
    pub picture: Option<String>,
    pub difficulty: Option<Difficulty>,
    /// A course's stages in order. A stage has none.
    pub stages: Vec<Digest>,
    /// The modes of Party that an arena is for: `race`, `sumo`, `hunt` or `target`. An arena has no board.
    #[serde(default)]
    pub modes: Vec<String>,
}

impl Listing {
    pub fn is_arena(&self) -> bool {
        !self.modes.is_empty()
    }

    /// What it is, in words, unless it is a stage for time trial.
    pub fn kind(&self) -> Option<String> {
        if self.is_arena() {
            return Some(format!("An arena for {}", self.modes.join(", ")));
        }
        self.is_course().then(|| format!("A course of {}", self.stages.len()))
    }

    pub fn is_course(&self) -> bool {
        !self.stages.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct PackVersion {
    pub id: Id,
    /// From 1.
    pub version: u32,
}

/// The percentage of its attempts in which each simulated player cleared a stage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Difficulty {
    pub novice: u8,
    pub regular: u8,
    pub expert: u8,
}

impl Difficulty {
    /// It goes by the least skilled player who clears the stage on most attempts.
    pub fn word(self) -> &'static str {
        const MOST: u8 = 60;
        if self.novice >= MOST {
            "Easy"
        } else if self.regular >= MOST {
            "Medium"
        } else if self.expert >= MOST {
            "Hard"
        } else {
            "Very hard"
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Run {
    pub id: Id,
    pub player: Id,
    pub name: String,
    pub digest: Digest,
    pub class: Class,
    pub time: f64,
    /// Its goals in order. A run of a stage has one.
    pub legs: Vec<Leg>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Leg {
    pub stage: Digest,
    pub stage_name: String,
    pub time: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Daily {
    /// The date in UTC, such as 2027-01-31.
    pub day: String,
    pub listing: Listing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum PackOrder {
    #[default]
    Newest,
    Best,
}

impl PackOrder {
    pub const ALL: [Self; 2] = [Self::Newest, Self::Best];

    pub fn title(self) -> &'static str {
        match self {
            Self::Newest => "Newest",
            Self::Best => "Best rated",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Newest => "newest",
            Self::Best => "best",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Catalogue {
    pub packs: Vec<PackSummary>,
    /// Whether there is a next page.
    pub has_more: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct PackSummary {
    pub id: Id,
    pub version: u32,
    pub name: String,
    pub owner: Id,
    pub owner_name: String,
    pub stage_count: u32,
    /// The mean of its ratings, from 1 to 5.
    pub stars: Option<f64>,
    pub ratings: u32,
    /// The path on the server of its first stage's JPEG.
    pub picture: String,
    /// The mean over its stages.
    pub difficulty: Option<Difficulty>,
}

impl PackSummary {
    /// Its size and its rating, in words.
    pub fn facts(&self) -> String {
        let stages = format!("{} {}", self.stage_count, if self.stage_count == 1 { "stage" } else { "stages" });
        match self.stars {
            Some(stars) => format!("{stages} · {stars:.1} stars from {}", self.ratings),
            None => format!("{stages} · not rated"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct PackDetails {
    pub summary: PackSummary,
    /// Its stages, and then its courses.
    pub listings: Vec<Listing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Rating {
    /// A whole number, which JSON may write as 5 or as 5.0.
    #[cfg_attr(server, schema(value_type = i32, minimum = 1, maximum = 5))]
    pub stars: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct NewName {
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Player {
    pub id: Id,
    pub name: String,
}

/// A report or a log in the inbox.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct InboxFile {
    pub id: Id,
    pub kind: InboxKind,
    pub bytes: u64,
    /// Seconds since 1970.
    pub received: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum InboxKind {
    Report,
    Log,
}

impl InboxFile {
    pub fn name(&self) -> String {
        let extension = match self.kind {
            InboxKind::Report => tiltway::playtest::Report::EXTENSION,
            InboxKind::Log => tiltway::playtest::Log::EXTENSION,
        };
        format!("{}.{extension}", self.id)
    }
}

/// The body of every answer whose status is 400 or more.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema))]
pub struct Refusal {
    pub error: String,
    /// The server's clock, in seconds since 1970. A client whose own is wrong signs with this.
    pub now: i64,
}
