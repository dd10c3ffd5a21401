//! `tiltway saves`.

use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::save::SaveArchive;
use tiltway::source::has_extension;

use super::{Done, about, say, write_file};
use crate::game::platform::Storage;
use crate::game::save_archive;

/// Carry records, settings, replays and stages to another computer or browser, in one file
#[derive(clap::Args)]
pub struct SavesCommand {
    #[command(subcommand)]
    direction: Direction,
}

#[derive(clap::Subcommand)]
enum Direction {
    /// Write the saves to a file. `.tiltsaves` is added if it is left off
    Export { file: PathBuf },
    /// Merge a file into the saves
    Import { file: PathBuf },
}

impl SavesCommand {
    pub fn run(&self, json: bool) -> Done {
        match &self.direction {
            Direction::Export { file } if has_extension(file, SaveArchive::EXTENSION) => export(file, json),
            Direction::Export { file } => export(&file.with_added_extension(SaveArchive::EXTENSION), json),
            Direction::Import { file } => import(file, json),
        }
    }
}

fn export(file: &Path, json: bool) -> Done {
    let exported = save_archive::export(&Storage::standard()).map_err(|cause| about(file, cause))?;
    write_file(file, &exported.bytes)?;
    let name = file.to_string_lossy();
    if json {
        return say(json!({ "file": name, "bytes": exported.bytes.len(), "left_out": exported.left_out }));
    }
    say(exported.summary(&name))
}

fn import(file: &Path, json: bool) -> Done {
    let imported = save_archive::import(&Storage::standard(), file).map_err(|cause| about(file, cause))?;
    if json {
        let files = imported.files;
        return say(json!({ "replays": files.replays, "stage_files": files.stage_files, "renamed": files.renamed }));
    }
    say(imported.summary())
}
