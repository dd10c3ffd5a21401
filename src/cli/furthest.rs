//! Says how far a search that failed got, and writes that run.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tiltway::disk::first_free_name;
use tiltway::replay::Replay;
use tiltway::sim::Outcome;
use tiltway::solver::Furthest;
use tiltway::source::has_extension;
use tiltway::stage::Stage;

use super::console::warn;
use super::overwrite::resolved;
use super::{Done, say, write_replay};

pub struct FurthestReport<'a> {
    stage: &'a Stage,
    furthest: &'a Furthest,
    /// Where its run was written.
    file: Option<PathBuf>,
}

impl<'a> FurthestReport<'a> {
    /// Writes the run to `output` or, if it must not go there, among the game's own replays.
    pub fn write(stage: &'a Stage, furthest: &'a Furthest, output: Option<&Path>) -> Self {
        let path = output.filter(|path| may_hold_a_failure(path)).map_or_else(|| usual_path(stage), Path::to_owned);
        let file = write_replay(&furthest.run, &path).map_err(warn).is_ok().then_some(path);
        Self { stage, furthest, file }
    }

    /// Prints it, or with `json` adds it to `line`.
    pub fn tell(&self, json: bool, line: &mut Value) -> Done {
        if json {
            line["furthest"] = self.json();
            return Ok(());
        }
        say(format_args!("{}: {}", self.stage.path.display(), self.furthest.describe(self.stage)))?;
        match &self.file {
            Some(file) => say(format_args!("To see that run: tiltway watch {}", file.display())),
            None => Ok(()),
        }
    }

    fn json(&self) -> Value {
        let furthest = self.furthest;
        let id = |object: usize| self.stage.objects[object].id.as_deref();
        json!({
            "position": furthest.position,
            "time": furthest.run.header.time,
            "near": furthest.near.and_then(id),
            "goal_id": id(furthest.goal),
            "goal_distance": furthest.goal_distance,
            "goal_open": furthest.is_goal_open,
            "next_to_pass": furthest.next_to_pass.and_then(id),
            "waiting": furthest.waiting.and_then(id),
            "score": furthest.score,
            "finding_new_ground": furthest.is_finding_new_ground,
            "can_be_won": furthest.can_be_won,
            "replay": self.file.as_deref().map(Path::to_string_lossy),
        })
    }
}

fn usual_path(stage: &Stage) -> PathBuf {
    let folder = tiltway::home::folder().join("replays");
    // With a dot in it, the name could be that of a kind of proof, whatever number it was given.
    let stem = stage.path.file_stem().unwrap_or_default().to_string_lossy().replace('.', "-");
    folder.join(first_free_name(&format!("{stem}-furthest"), ".replay", |name| may_hold_a_failure(&folder.join(name))))
}

/// It may replace an empty file, or another run that did not win, and nothing else.
fn may_hold_a_failure(path: &Path) -> bool {
    let target = resolved(path);
    if is_named_as_a_proof(path) || is_named_as_a_proof(&target) {
        return false;
    }
    let Ok(metadata) = target.metadata() else { return true };
    let is_a_failure = || Replay::read(&target).is_ok_and(|run| run.header.outcome != Some(Outcome::Goal));
    metadata.is_file() && (metadata.len() == 0 || is_a_failure())
}

/// `NAME.replay` and `NAME.KIND.replay` are proofs of a `NAME.toml` beside them.
fn is_named_as_a_proof(path: &Path) -> bool {
    let stages = [path.with_extension("toml"), path.with_extension("").with_extension("toml")];
    has_extension(path, "replay") && stages.iter().any(|stage| stage.exists())
}
