//! `tiltway new`.

use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::source::has_extension;
use tiltway::stage::edit::{name_for, starter};

use super::overwrite::resolved;
use super::{Done, about, say, write_file};

/// Write a small stage to begin from, with comments that explain it
#[derive(clap::Args)]
pub struct NewCommand {
    /// The file to write. `.toml` is added if it is left off
    stage: PathBuf,
    /// What players will see [default: made from the file's name]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is already a file of this name, which was left as it is")]
struct AlreadyExists;

impl NewCommand {
    pub fn run(&self, json: bool) -> Done {
        let path = with_toml(&self.stage);
        if path.symlink_metadata().is_ok() || resolved(&path).symlink_metadata().is_ok() {
            return Err(about(&path, AlreadyExists));
        }
        let name = self.name.clone().unwrap_or_else(|| name_for(&path));
        write_file(&path, starter(&name).as_bytes())?;
        if json {
            return say(json!({ "file": path.to_string_lossy(), "name": name }));
        }
        say(format_args!("Wrote {0}. Try `tiltway play {0}` or `tiltway edit {0}`.", path.display()))
    }
}

pub fn with_toml(path: &Path) -> PathBuf {
    if has_extension(path, "toml") { path.to_owned() } else { path.with_added_extension("toml") }
}
