//! Where a browser's files are put in the tree in memory, and how the player is spared those paths.

use std::path::{Path, PathBuf};

use tiltway::home::BROWSER_FOLDER;

/// It has a numbered folder for each set of files that came in together.
pub const OPENED: &str = "/opened/";

/// `name` is a file's name, or its path within a folder that was dropped. Whatever it holds, it stays in the batch.
pub fn opened_path(batch: u32, name: &str) -> PathBuf {
    let mut path = Path::new(OPENED).join(batch.to_string());
    for part in name.split(['/', '\\']) {
        path.push(if matches!(part, "" | "." | "..") { "_" } else { part });
    }
    path
}

/// A message with its paths as the player knows them.
pub fn with_known_paths(message: &str) -> String {
    let mut pieces = message.split(OPENED);
    let mut known = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_batch = piece.trim_start_matches(|letter: char| letter.is_ascii_digit());
        known += after_batch.strip_prefix('/').unwrap_or(piece);
    }
    known.replace(&format!("{BROWSER_FOLDER}/stages/"), "").replace(&format!("{BROWSER_FOLDER}/"), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_its_batch() {
        let paths = ["world/a.toml", "../../storage/records.json", "/a", "..\\a", ""].map(|name| opened_path(7, name));
        let inside = ["world/a.toml", "_/_/storage/records.json", "_/a", "_/a", "_"];
        assert_eq!(paths, inside.map(|path| Path::new("/opened/7").join(path)));
    }

    #[test]
    fn a_message_names_only_what_the_player_named() {
        let message = "/opened/12/3d/a.toml:4:1: /storage/stages/mine/b.glb and /storage/records.json";
        assert_eq!(with_known_paths(message), "3d/a.toml:4:1: mine/b.glb and records.json");
    }
}
