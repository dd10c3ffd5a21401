//! A run in a file, which is a replay or a tester's report.

use std::path::{Path, PathBuf};

use tiltway::home;
use tiltway::playtest::{self, Details, Report};
use tiltway::replay::{self, Header, Replay};

/// What a replay file or a report holds.
pub struct RunFile {
    pub replay: Replay,
    /// What the tester said of the run, if it came in a report.
    #[cfg_attr(not(feature = "game"), expect(dead_code, reason = "only the game shows it"))]
    pub report: Option<Details>,
}

/// Why a file gives no run.
#[derive(Debug, thiserror::Error)]
pub enum ReadRunError {
    #[error(transparent)]
    Replay(#[from] replay::ReadError),
    #[error(transparent)]
    Report(#[from] playtest::ArchiveError),
    #[error("it was written away from any stage, so it has no run: `tiltway report` shows it")]
    ReportWithoutRun,
}

/// Reads a replay, or the replay inside a report.
pub fn read(file: &Path) -> Result<RunFile, ReadRunError> {
    match Replay::read(file) {
        Ok(replay) => Ok(RunFile { replay, report: None }),
        Err(replay::ReadError::NotAReplay) => read_report(file),
        Err(error) => Err(error.into()),
    }
}

fn read_report(file: &Path) -> Result<RunFile, ReadRunError> {
    match Report::read(file) {
        Ok(Report { replay: Some(replay), details, .. }) => Ok(RunFile { replay, report: Some(details) }),
        Ok(_) => Err(ReadRunError::ReportWithoutRun),
        // It is neither kind of file, and a replay is the kind that was asked for.
        Err(playtest::ArchiveError::Foreign) => Err(replay::ReadError::NotAReplay.into()),
        Err(error) => Err(error.into()),
    }
}

/// Where the stage of the run in `file` may be, in order of preference.
pub fn stage_paths(file: &Path, header: &Header) -> [PathBuf; 4] {
    let played_name = header.stage_path.rsplit(['/', '\\']).next().unwrap_or_default();
    [
        // `NAME.replay` is beside `NAME.toml`.
        file.with_extension("toml"),
        // So is `NAME.gold.replay`.
        file.with_extension("").with_extension("toml"),
        file.with_file_name(played_name),
        home::expand(&header.stage_path),
    ]
}
