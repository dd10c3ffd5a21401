//! `tiltway submit` and `tiltway board`.

use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::course::Course;
use tiltway::source::{Disk, Problems};
use tiltway::stage::{FileKind, Stage};

use super::{ServerOption, player_key};
use crate::cli::{Done, read_replay, say, seconds};
use crate::clock::clock;
use crate::online::api::{Class, Submission};
use crate::online::{BoardQuery, Digest, Subject};
use crate::shipped;

/// Send a run to a server's board, which simulates it again
#[derive(clap::Args)]
pub struct SubmitCommand {
    /// A replay that reaches a goal. With --course, one for each stage that was cleared, in order
    #[arg(required = true, value_name = "REPLAY")]
    replays: Vec<PathBuf>,
    /// The stage or the course, as `board` takes it [default: the server's stage that has the replay's fingerprint]
    #[arg(long, visible_alias = "course", value_name = "STAGE")]
    stage: Option<PathBuf>,
    /// The seconds that a game of a course spent on tries that failed
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "0", requires = "stage")]
    lost_time: f64,
    #[command(flatten)]
    server: ServerOption,
}

/// Print the best time of each player on a stage or a course
#[derive(clap::Args)]
pub struct BoardCommand {
    /// A stage's or a course's file, the id of a built-in stage, or a digest
    stage: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    class: Class,
    /// How many entries to print, from the top
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u32).range(1..=200))]
    limit: u32,
    #[command(flatten)]
    server: ServerOption,
}

impl SubmitCommand {
    pub async fn run(&self, json: bool) -> Done {
        let client = self.server.client()?;
        let replays: Vec<_> = self.replays.iter().map(|path| read_replay(path)).collect::<Result<_, _>>()?;
        let subject = match &self.stage {
            Some(stage) => Subject::Digest(digest_of(stage)?),
            None => Subject::Fingerprint(replays[0].header.fingerprint),
        };
        let receipt = client.submit(&player_key()?, &subject, &Submission::new(replays, self.lost_time)).await?;
        if json {
            return say(json!(receipt));
        }
        let best = if receipt.time > receipt.best_time {
            format!(" Your best is {}.", clock(receipt.best_time))
        } else {
            String::new()
        };
        say(format_args!(
            "{}.{best} Rank {} of {} on the {} board.",
            clock(receipt.time),
            receipt.rank,
            receipt.count,
            receipt.class
        ))?;
        say(client.server.link(&format!("/runs/{}", receipt.run)))
    }
}

impl BoardCommand {
    pub async fn run(&self, json: bool) -> Done {
        let client = self.server.client()?;
        let digest = digest_of(&self.stage)?;
        let query = BoardQuery { class: self.class, limit: Some(self.limit), ..BoardQuery::default() };
        let board = client.board(&digest, &query).await?;
        if json {
            return say(json!(board));
        }
        say(format_args!("{}, {} board. Players: {}.", board.listing.name, board.class, board.count))?;
        for entry in &board.entries {
            say(format_args!("{:>5} {:>10}  {}  {}", entry.rank, clock(entry.time), entry.player, entry.name))?;
        }
        say(client.server.link(&format!("/boards/{digest}?class={}", board.class)))
    }
}

fn digest_of(named: &Path) -> Result<Digest, Problems> {
    if !named.exists() {
        let text = named.to_string_lossy();
        if let Some(digest) = text.parse().ok().or_else(|| digest_of_built_in(&text)) {
            return Ok(digest);
        }
    }
    let digest_of_stage = |path: &Path| Ok(Digest::of_stage(&Stage::load(&Disk, path)?));
    if FileKind::of(&Disk, named) != FileKind::Course {
        return digest_of_stage(named);
    }
    let course = Course::load(&Disk, named)?;
    let stages: Result<Vec<_>, Problems> = course.stages.iter().map(|path| digest_of_stage(path)).collect();
    Ok(Digest::of_course(&stages?))
}

/// The name of its file does too, as in a link.
fn digest_of_built_in(id: &str) -> Option<Digest> {
    let mut stages = shipped::stage_paths().filter_map(|path| Stage::load(&shipped::STAGES, &path).ok());
    stages
        .find(|stage| stage.id.as_deref() == Some(id) || stage.path.file_stem() == Some(id.as_ref()))
        .as_ref()
        .map(Digest::of_stage)
}
