//! The runs that medals are set from, and the line that suggests them.

use tiltway::replay::{Replay, proofs};
use tiltway::sim::Outcome;
use tiltway::solver::{MedalTimes, Yardsticks, held_key_wins};
use tiltway::source::Disk;
use tiltway::stage::Stage;

/// The runs that are known to win a stage.
pub struct KnownRuns {
    /// The held keys come first.
    pub runs: Vec<Replay>,
    held_keys: usize,
    /// The time of the quickest win with a held key.
    pub held: Option<f64>,
    /// The time of the careful run along the route.
    pub careful: Option<f64>,
}

impl KnownRuns {
    /// The proofs beside a stage that still hold, and the held keys that win within `seconds` of trying.
    pub fn of(stage: &Stage, seconds: Option<f64>) -> Self {
        let runs = held_key_wins(stage, seconds);
        let held = runs.first().map(|run| run.header.time);
        let mut known = Self { held_keys: runs.len(), held, careful: None, runs };
        for path in proofs(&Disk, &stage.path) {
            let Some(run) = Replay::read(&path).ok().filter(|run| wins(run, stage)) else { continue };
            if path.file_stem() == stage.path.file_stem() {
                known.careful = Some(run.header.time);
            }
            known.runs.push(run);
        }
        known
    }

    /// Without the held keys, which blunder along.
    pub fn steered(&self) -> &[Replay] {
        &self.runs[self.held_keys..]
    }

    pub fn to_plain_goal(&self, stage: &Stage) -> impl Iterator<Item = &Replay> {
        self.runs.iter().filter(|run| is_to_plain_goal(run, stage))
    }

    pub fn quickest(&self, stage: &Stage) -> Option<&Replay> {
        self.to_plain_goal(stage).min_by(|a, b| a.header.time.total_cmp(&b.header.time))
    }

    /// With the time of the best run that is known, and with a held key as the bar for silver.
    pub fn yardsticks(&self, stage: &Stage, best: f64) -> Yardsticks {
        let mut yardsticks = Yardsticks::new(best, self.careful.unwrap_or(best));
        yardsticks.silver_bar = self.held;
        yardsticks.time_limit = stage.time_limit;
        yardsticks
    }
}

/// Whether a run verifies, and reaches a goal with no more time than the stage gives.
fn wins(run: &Replay, stage: &Stage) -> bool {
    run.header.outcome == Some(Outcome::Goal) && !run.header.marks.more_time && run.verify(stage).is_ok()
}

/// Whether a run ends at a goal with the stage's lowest `warp`. Medals are set from such runs.
pub fn is_to_plain_goal(run: &Replay, stage: &Stage) -> bool {
    stage.goals().filter_map(|goal| stage.objects[goal].warp()).min() == Some(run.header.warp)
}

/// The line to paste into a stage.
pub fn medals_line(MedalTimes { author, gold, silver, bronze, .. }: MedalTimes) -> String {
    format!("medals = {{ author = {author}, gold = {gold}, silver = {silver}, bronze = {bronze} }}")
}

/// Adds `medals`, which is gold, silver and bronze, and `author_time` to a line of JSON.
pub fn add_medals(line: &mut serde_json::Value, medals: MedalTimes) {
    line["medals"] = serde_json::json!([medals.gold, medals.silver, medals.bronze]);
    line["author_time"] = medals.author.into();
}

/// What to tell a designer about a held key that wins in `seconds`.
pub fn held_key_note(seconds: f64, medals: MedalTimes) -> String {
    if seconds <= medals.gold {
        format!("A held key wins in {seconds:.3} s, and no run was found to be quicker: steering does not matter here.")
    } else {
        format!("A held key wins in {seconds:.3} s.")
    }
}
