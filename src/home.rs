//! Where the player's own files are kept.

use std::path::{Path, PathBuf};

pub use crate::disk::write_atomically;

/// The home in a browser. All that is under it is stored.
pub const BROWSER_FOLDER: &str = "/storage";

/// `$TILTWAY_HOME` if it is set, and otherwise the platform's folder for the game's data.
pub fn folder() -> PathBuf {
    if cfg!(web) {
        return BROWSER_FOLDER.into();
    }
    let usual = || Some(directories::ProjectDirs::from("", "", "Tiltway")?.data_dir().to_owned());
    let chosen = std::env::var_os("TILTWAY_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    chosen.or_else(usual).unwrap_or_else(|| "tiltway-data".into())
}

/// A path to write into a file that may be shared: absolute, but with `~` for the user's own folder.
pub fn abbreviate(path: &Path) -> String {
    let path = crate::disk::absolute(path).unwrap_or_else(|_| path.to_owned());
    let inside = std::env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    inside.unwrap_or(path).to_string_lossy().into_owned()
}

/// Undoes [`abbreviate`].
pub fn expand(path: &str) -> PathBuf {
    if let Ok(rest) = Path::new(path).strip_prefix("~")
        && let Some(home) = std::env::home_dir()
    {
        return home.join(rest);
    }
    path.into()
}
