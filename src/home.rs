//! Where the player's own files are kept, and how they are written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// `$TILTWAY_HOME` if it is set, and otherwise the platform's folder for the game's data.
pub fn folder() -> PathBuf {
    let usual = || Some(directories::ProjectDirs::from("", "", "Tiltway")?.data_dir().to_owned());
    let chosen = std::env::var_os("TILTWAY_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    chosen.or_else(usual).unwrap_or_else(|| "tiltway-data".into())
}

/// Writes a whole file or leaves the old one as it was. It makes any missing folders.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Writing through a link keeps the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// A path to write into a file that may be shared: absolute, but with `~` for the user's own folder.
pub fn abbreviate(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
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
