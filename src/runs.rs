//! A run in a file, which is a replay or a tester's report.

use std::path::{Path, PathBuf};

use tiltway::party::{MatchHeader, MatchReplay};
use tiltway::playtest::{self, Details, Report};
use tiltway::replay::{self, Header, Replay};
use tiltway::{disk, home};

/// In characters.
const MAX_SHOWN_NAME: usize = 200;

/// What a replay file or a report holds.
pub struct RunFile {
    pub replay: Replay,
    /// What the tester said of the run, if it came in a report.
    #[cfg_attr(not(feature = "game"), expect(dead_code, reason = "only the game shows it"))]
    pub report: Option<Details>,
}

/// What the header of a run or of a match says of its stage.
#[derive(Clone, Copy)]
pub struct StageClues<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub path: &'a str,
}

impl<'a> From<&'a Header> for StageClues<'a> {
    fn from(header: &'a Header) -> Self {
        Self { name: &header.stage_name, id: header.stage_id.as_deref(), path: &header.stage_path }
    }
}

impl<'a> From<&'a MatchHeader> for StageClues<'a> {
    fn from(header: &'a MatchHeader) -> Self {
        Self { name: &header.stage_name, id: header.stage_id.as_deref(), path: &header.stage_path }
    }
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
    #[error("it is a party's match, and not one ball's run: `tiltway watch` and `tiltway verify` take it")]
    Match,
}

/// Reads a replay, or the replay inside a report.
pub fn read(file: &Path) -> Result<RunFile, ReadRunError> {
    match Replay::read(file) {
        Ok(replay) => Ok(RunFile { replay, report: None }),
        Err(replay::ReadError::NotAReplay) if read_match(file).is_ok_and(|round| round.is_some()) => {
            Err(ReadRunError::Match)
        }
        Err(replay::ReadError::NotAReplay) => read_report(file),
        Err(error) => Err(error.into()),
    }
}

/// Reads a match, or the match inside a report. Gives `None` for any other file, whose own reader can say what is wrong.
pub fn read_match(file: &Path) -> Result<Option<MatchReplay>, replay::ReadError> {
    match MatchReplay::read(file) {
        Ok(round) => Ok(Some(round)),
        Err(replay::ReadError::NotAReplay | replay::ReadError::Unreadable(_)) => {
            Ok(Report::read(file).ok().and_then(|report| report.round))
        }
        Err(error) => Err(error),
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

/// The files that may be the stage of the run in `file`, in order of preference.
///
/// Whoever sent the run chose its header, so tell nobody what is wrong with one of these that does not load.
pub fn stage_paths<'a>(file: &Path, header: impl Into<StageClues<'a>>) -> Vec<PathBuf> {
    let played_at = header.into().path;
    let played_name = played_at.rsplit(['/', '\\']).next().unwrap_or_default();
    let beside = [
        // `NAME.replay` is beside `NAME.toml`.
        file.with_extension("toml"),
        // So is `NAME.gold.replay`.
        file.with_extension("").with_extension("toml"),
        file.with_file_name(played_name),
    ];
    let recorded = (!is_on_network(played_at)).then(|| home::expand(played_at));
    let mut paths = Vec::new();
    for path in beside.into_iter().chain(recorded) {
        if !paths.contains(&path) && has_contents(&path) {
            paths.push(path);
        }
    }
    paths
}

/// The name of a run's stage, cut to fit in a message.
pub fn stage_name<'a>(header: impl Into<StageClues<'a>>) -> String {
    header.into().name.chars().take(MAX_SHOWN_NAME).collect()
}

/// Windows connects to the host in `\\host\share` as soon as it is asked about such a path.
fn is_on_network(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', b'/' | b'\\' | b'?', ..])
}

/// The files of `/proc` claim to be empty, and reading some of them never ends.
fn has_contents(path: &Path) -> bool {
    disk::metadata(path).is_ok_and(|metadata| metadata.kind == disk::Kind::File && metadata.bytes > 0)
}
