//! A run in a file, which is a replay or a tester's report.

use std::path::{Path, PathBuf};

use tiltway::home;
use tiltway::playtest::{self, Details, Report};
use tiltway::replay::{Header, ReadError, Replay};

/// The replay, and what was said of it if it came in a report.
pub fn read(file: &Path) -> Result<(Replay, Option<Details>), String> {
    match Replay::read(file) {
        Err(error @ ReadError::NotAReplay) => match Report::read(file) {
            Ok(Report { replay: Some(replay), details, .. }) => Ok((replay, Some(details))),
            Ok(_) => Err("it was written away from any stage, so it has no run: `tiltway report` shows it".into()),
            Err(playtest::ReadError::Foreign) => Err(error.to_string()),
            Err(error) => Err(error.to_string()),
        },
        read => read.map(|replay| (replay, None)).map_err(|error| error.to_string()),
    }
}

/// Where its stage may be: beside it under its own name, with or without `.gold` or the like; beside it under the name
/// that it was played by; and where it was played.
pub fn stage_paths(file: &Path, header: &Header) -> [PathBuf; 4] {
    let [own, plain] = [file, &file.with_extension("")].map(|path| path.with_extension("toml"));
    let name = header.stage_path.rsplit(['/', '\\']).next().unwrap_or_default();
    [own, plain, file.with_file_name(name), home::expand(&header.stage_path)]
}
