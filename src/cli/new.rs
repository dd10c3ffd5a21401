use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::home::write_atomically;
use tiltway::source::has_extension;
use tiltway::stage::edit::{name_for, starter};

use super::{Done, about, say};

/// Write a small stage to begin from, with comments that explain it
#[derive(clap::Args)]
pub struct New {
    /// The file to write. `.toml` is added if it is left off
    stage: PathBuf,
    /// What players will see [default: made from the file's name]
    #[arg(long)]
    name: Option<String>,
}

impl New {
    pub fn run(&self, json: bool) -> Done {
        let path = with_toml(&self.stage);
        if path.symlink_metadata().is_ok() {
            return Err(about(&path, "there is already a file of this name, which was left as it is"));
        }
        let name = self.name.clone().unwrap_or_else(|| name_for(&path));
        let written = write_atomically(&path, starter(&name).as_bytes());
        written.map_err(|error| about(&path, format!("cannot write this file: {error}")))?;
        if json {
            return say(json!({ "file": path.to_string_lossy(), "name": name }));
        }
        say(format_args!("Wrote {0}. Try `tiltway play {0}` or `tiltway edit {0}`.", path.display()))
    }
}

pub fn with_toml(path: &Path) -> PathBuf {
    if has_extension(path, "toml") { path.to_owned() } else { path.with_added_extension("toml") }
}
