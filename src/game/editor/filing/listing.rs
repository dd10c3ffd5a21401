//! What the chooser needs to know of the disk. Every call here blocks.

use std::path::{Path, PathBuf};

use tiltway::source::{Files, MAX_TOML_BYTES, has_extension};
use tiltway::stage::FileKind;
use tiltway::stage::edit::Document;
use tiltway::stage::edit::named_files::ImportKind;

use crate::game::editor::file_command::Purpose;
use crate::game::platform::files::{self, LocalFiles};

/// Of one folder. Any other can still be typed.
const MOST_ENTRIES: usize = 500;

#[derive(Debug, PartialEq)]
pub struct FolderEntry {
    pub name: String,
    pub is_folder: bool,
}

/// What a path that was chosen is.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    Folder(PathBuf),
    Good(PathBuf),
    /// It is a stage, which the designer must agree to replace.
    Taken(PathBuf),
    Bad(&'static str),
}

/// Whether the file is one to be written, and not one to be read.
pub fn names_a_new_file(purpose: Purpose) -> bool {
    matches!(purpose, Purpose::NewStage | Purpose::NewArena(_) | Purpose::SaveAs | Purpose::NewCourse)
}

/// The folders, and then the files that suit the purpose.
pub fn list(folder: &Path, purpose: Purpose) -> Vec<FolderEntry> {
    let mut paths = files::find(folder, 1);
    paths.sort();
    let entry = |path: PathBuf| {
        let is_folder = files::is_folder(&path);
        let name = path.file_name()?.to_str()?.to_owned();
        (is_folder || suits(&path, purpose)).then_some(FolderEntry { name, is_folder })
    };
    let mut entries: Vec<_> = paths.into_iter().filter_map(entry).take(MOST_ENTRIES).collect();
    entries.sort_by_key(|entry| !entry.is_folder);
    entries
}

pub fn judge(path: PathBuf, purpose: Purpose) -> Verdict {
    if files::is_folder(&path) {
        return Verdict::Folder(path);
    }
    let is_new = names_a_new_file(purpose);
    let lacks_ending = !has_extension(&path, "toml") && (is_new || !files::is_taken(&path));
    let path = if lacks_ending { path.with_added_extension("toml") } else { path };
    match (files::is_taken(&path), is_new) {
        (false, true) => Verdict::Good(path),
        (false, false) => Verdict::Bad("There is no such file."),
        (true, true) if purpose == Purpose::SaveAs && has_start(&path) => Verdict::Taken(path),
        (true, true) => Verdict::Bad("There is already a file of that name."),
        (true, false) if suits(&path, purpose) => Verdict::Good(path),
        (true, false) => Verdict::Bad("That is another kind of file."),
    }
}

/// Any TOML that is of no other kind is opened as a stage, but only one that plainly is a stage may be replaced.
fn has_start(path: &Path) -> bool {
    let bytes = LocalFiles.read(path, MAX_TOML_BYTES).unwrap_or_default();
    Document::from_bytes(&bytes).is_ok_and(|document| document.data().get("start").is_some())
}

fn suits(path: &Path, purpose: Purpose) -> bool {
    let kind = || has_extension(path, "toml").then(|| FileKind::of(&LocalFiles, path));
    match purpose {
        Purpose::NewStage | Purpose::NewArena(_) | Purpose::SaveAs | Purpose::AddToCourse => {
            kind() == Some(FileKind::Stage)
        }
        Purpose::NewCourse | Purpose::Open => matches!(kind(), Some(FileKind::Stage | FileKind::Course)),
        Purpose::Import => ImportKind::of(&LocalFiles, path).is_some(),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_files_that_suit_are_offered_and_only_a_stage_may_be_replaced() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        for (name, text) in
            [("a.toml", "start = 1"), ("kit.toml", "part = 1"), ("tour.toml", "course = 1"), ("m.glb", "")]
        {
            fs::write(path(name), text).unwrap();
        }
        fs::create_dir(path("old")).unwrap();
        let names = |purpose| Vec::from_iter(list(top.path(), purpose).into_iter().map(|entry| entry.name));
        assert_eq!(names(Purpose::Open), ["old", "a.toml", "tour.toml"]);
        assert_eq!(names(Purpose::Import), ["old", "kit.toml", "m.glb"]);

        fs::write(path("Cargo.toml"), "[package]").unwrap();
        assert!(matches!(judge(path("Cargo"), Purpose::SaveAs), Verdict::Bad(_)));
        assert_eq!(judge(path("b.2"), Purpose::SaveAs), Verdict::Good(path("b.2.toml")));
        assert_eq!(judge(path("a"), Purpose::SaveAs), Verdict::Taken(path("a.toml")));
        assert_eq!(judge(path("a"), Purpose::Open), Verdict::Good(path("a.toml")));
        assert_eq!(judge(path("old"), Purpose::NewStage), Verdict::Folder(path("old")));
        for (name, purpose) in
            [("kit", Purpose::SaveAs), ("a", Purpose::NewStage), ("b", Purpose::Open), ("m.glb", Purpose::Open)]
        {
            assert!(matches!(judge(path(name), purpose), Verdict::Bad(_)), "{name}");
        }
    }
}
