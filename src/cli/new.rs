//! `tiltway new`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use serde_json::json;
use tiltway::party::Mode;
use tiltway::source::has_extension;
use tiltway::stage::edit::{arena_starter, name_for, starter};
use tiltway::stage::world;

use super::overwrite::resolved;
use super::party::mode_parser;
use super::{Done, about, say, write_file};

/// Write a small stage, an arena or a world to begin from, with comments that explain it
#[derive(clap::Args)]
pub struct NewCommand {
    /// The file to write. `.toml` is added if it is left off
    stage: PathBuf,
    /// What players will see [default: made from the file's name]
    #[arg(long)]
    name: Option<String>,
    /// Write an arena for this mode of Party
    #[arg(long, value_name = "MODE", conflicts_with = "world", value_parser = mode_parser())]
    arena: Option<Mode>,
    /// Write a world, and not a stage
    #[arg(long, conflicts_with = "name")]
    world: bool,
    /// The built-in world that the new one begins from [default: breakfast]
    #[arg(long, requires = "world", value_parser = PossibleValuesParser::new(world::BUILT_IN))]
    base: Option<String>,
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
        if self.world {
            return write_world(&path, self.base.as_deref().unwrap_or(world::BUILT_IN[0]), json);
        }
        let name = self.name.clone().unwrap_or_else(|| name_for(&path));
        let text = self.arena.map_or_else(|| starter(&name), |mode| arena_starter(&name, mode));
        write_file(&path, text.as_bytes())?;
        if json {
            return say(json!({ "file": path.to_string_lossy(), "name": name }));
        }
        say(format_args!("Wrote {0}. Try `tiltway play {0}` or `tiltway edit {0}`.", path.display()))
    }
}

fn write_world(path: &Path, base: &str, json: bool) -> Done {
    write_file(path, world::starter(base).as_bytes())?;
    if json {
        return say(json!({ "file": path.to_string_lossy(), "base": base }));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    say(format_args!("Wrote {}. In a stage beside it, write `look.world = {name:?}`.", path.display()))
}

pub fn with_toml(path: &Path) -> PathBuf {
    if has_extension(path, "toml") { path.to_owned() } else { path.with_added_extension("toml") }
}
