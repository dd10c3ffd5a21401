//! `tiltway soak`.

use std::path::PathBuf;

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;
use tiltway::math::Random;
use tiltway::party::MOST_PLAYERS;
use tiltway::replay::Replay;
use tiltway::sim::WorkLimit;
use tiltway::soak::{Breach, generated_stage, soak, soak_crowd};
use tiltway::source::{Disk, Files, Memory};
use tiltway::stage::Stage;

use super::check::stage_files;
use super::console::ResultLines;
use super::failure::cannot_write;
use super::overwrite::spare_inputs;
use super::{Done, Failure, about, say, write_replay};
use crate::shipped;

/// Play stages at random, and check the physics' promises on every tick
#[derive(clap::Args)]
pub struct SoakCommand {
    /// Stage files, or folders of them. With none, the game's own stages
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many ticks to play in all, shared equally among the stages
    #[arg(long, value_name = "N", default_value = "1000000")]
    ticks: u64,
    /// Also play this many stages that are generated from the seed. They get half of the ticks
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=10_000))]
    generate: u32,
    /// The same seed gives the same play
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Play this many balls at once. With more than one and no PATH, the game's arenas are played too
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MOST_PLAYERS as i64))]
    balls: u8,
    /// Write the replay of each breach here, and not to `replays` in the game's own folder
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

/// What the soak of one stage found, with one ball or with several.
struct Soaked {
    ticks: u64,
    /// With several balls: in how many ticks two touched.
    ticks_of_contact: Option<u64>,
    breach: Option<Breach>,
    /// Of a lone ball's breach. The seed gives a crowd's again.
    replay: Option<Replay>,
    passed_limit: Option<WorkLimit>,
}

impl SoakCommand {
    pub fn run(&self, json: bool) -> Done {
        let is_shipped = self.paths.is_empty();
        let files: &dyn Files = if is_shipped { &shipped::STAGES } else { &Disk };
        let arenas = shipped::arena_paths().filter(|_| self.balls > 1);
        let paths = if is_shipped { shipped::stage_paths().chain(arenas).collect() } else { stage_files(&self.paths)? };
        let mut stages = paths.iter().map(|path| Stage::load(files, path)).collect::<Result<Vec<_>, _>>()?;
        let given = stages.len();
        let generated = self.generated_files();
        for path in generated.0.keys() {
            stages.push(Stage::load(&generated, path)?);
        }
        let parts = if given > 0 && self.generate > 0 { 2 } else { 1 };
        let ticks_of = |index: usize| {
            let sharers = if index < given { given } else { stages.len() - given };
            self.ticks.div_ceil(parts * sharers as u64)
        };
        let bar = ProgressBar::new(stages.len() as u64);
        let soaks = stages.par_iter().enumerate().map(|(index, stage)| self.soak(stage, ticks_of(index)));
        let results: Vec<_> = soaks.inspect(|_| bar.inc(1)).collect();
        bar.finish_and_clear();
        let mut lines = ResultLines::default();
        for (stage, soaked) in stages.iter().zip(&results) {
            lines.flush()?;
            if let Some(replay) = &soaked.replay {
                let path = self.replay_path(stage);
                spare_inputs(&path, stages.iter().flat_map(|stage| &stage.sources))?;
                write_replay(replay, &path)?;
                if let Some(text) = generated.0.get(&stage.path) {
                    // It goes beside its replay, where `watch` looks for it.
                    let path = path.with_extension("toml");
                    spare_inputs(&path, stages[..given].iter().flat_map(|stage| &stage.sources))?;
                    std::fs::write(&path, text).map_err(|cause| cannot_write(&path, cause))?;
                }
            }
            self.report(stage, soaked, json.then_some(&mut lines))?;
        }
        // A generated stage may be too heavy by chance, which is no fault of the physics or of a designer.
        if let Some((stage, limit)) =
            stages[..given].iter().zip(&results).find_map(|(stage, soaked)| Some((stage, soaked.passed_limit?)))
        {
            return lines.finish(Err(about(&stage.path, limit)));
        }
        lines.finish(match results.iter().filter(|soaked| soaked.breach.is_some()).count() {
            0 => Ok(()),
            failed => Err(Failure::PromiseBroken { failed, stages: stages.len() }),
        })
    }

    fn soak(&self, stage: &Stage, ticks: u64) -> Soaked {
        if self.balls > 1 {
            let found = soak_crowd(stage, self.balls.into(), ticks, self.seed);
            let ticks_of_contact = Some(found.ticks_of_contact);
            return Soaked {
                ticks: found.ticks,
                ticks_of_contact,
                breach: found.breach,
                replay: None,
                passed_limit: found.passed_limit,
            };
        }
        let found = soak(stage, ticks, self.seed);
        let (breach, replay) = found.breach.unzip();
        Soaked { ticks: found.ticks, ticks_of_contact: None, breach, replay, passed_limit: found.passed_limit }
    }

    fn generated_files(&self) -> Memory {
        let mut random = Random::new(self.seed);
        let seeds = (0..self.generate).map(|_| random.word() >> 16);
        Memory(
            seeds.map(|seed| (format!("generated-{seed}.toml").into(), generated_stage(seed).into_bytes())).collect(),
        )
    }

    fn replay_path(&self, stage: &Stage) -> PathBuf {
        let folder = self.output.clone().unwrap_or_else(|| tiltway::home::folder().join("replays"));
        folder.join(format!("soak-{:016x}-{}.replay", stage.fingerprint(), self.seed))
    }

    fn report(&self, stage: &Stage, soaked: &Soaked, json: Option<&mut ResultLines>) -> Done {
        let file = stage.path.to_string_lossy();
        let ticks = soaked.ticks;
        if let Some(limit) = soaked.passed_limit {
            return match json {
                Some(lines) => {
                    lines.push(json!({ "file": file, "ok": false, "ticks": ticks, "limit": limit.to_string() }))
                }
                None => say(format_args!("{file}: stopped by the limit on work, after {ticks} ticks")),
            };
        }
        let mut line = json!({ "file": file, "ok": soaked.breach.is_none(), "ticks": ticks });
        let mut words = format!("{file}: ok, {ticks} ticks");
        if let Some(count) = soaked.ticks_of_contact {
            line["ticks_of_contact"] = count.into();
            words += &format!(", with balls in contact in {count}");
        }
        if let Some(breach) = &soaked.breach {
            let breach = breach.describe(stage).to_string();
            words = format!("{file}: {breach}");
            line["breach"] = breach.into();
        }
        if soaked.replay.is_some() {
            let path = self.replay_path(stage);
            line["replay"] = path.to_string_lossy().into();
            words += &format!(". Its replay is {}", path.to_string_lossy());
        }
        match json {
            Some(lines) => lines.push(line),
            None => say(words),
        }
    }
}
