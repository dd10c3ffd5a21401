//! Names and finds the replays that prove that a stage can be finished.

use std::path::{Path, PathBuf};

use crate::source::{Files, has_extension};

/// The replays that are kept beside a stage: `NAME.replay`, `NAME.gold.replay` and the like.
pub fn proofs(files: &dyn Files, stage: &Path) -> Vec<PathBuf> {
    let name = stage.file_stem();
    let beside = files_beside(files, stage);
    let is_plain = |path: &Path| path.file_stem() == name;
    let is_of_a_kind = |path: &Path| path.with_extension("").file_stem() == name && !has_own_stage(path, &beside);
    let replays = beside.iter().filter(|path| has_extension(path, "replay"));
    replays.filter(|path| is_plain(path) || is_of_a_kind(path)).cloned().collect()
}

/// Where a stage's proof of one kind, such as `gold`, is kept.
///
/// That is `NAME.KIND.replay`, unless a stage `NAME.KIND.toml` is there to own it. Then it is `NAME.KIND-2.replay`.
pub fn proof_path(files: &dyn Files, stage: &Path, kind: &str) -> PathBuf {
    let beside = files_beside(files, stage);
    let mut path = stage.with_extension(format!("{kind}.replay"));
    let mut number = 1;
    while has_own_stage(&path, &beside) {
        number += 1;
        path = stage.with_extension(format!("{kind}-{number}.replay"));
    }
    path
}

fn files_beside(files: &dyn Files, stage: &Path) -> Vec<PathBuf> {
    let folder = stage.parent().unwrap_or(Path::new(""));
    files.list(folder).into_iter().map(|file| folder.join(file)).collect()
}

/// Whether a stage has the replay's whole name. Case is ignored, as it is by many file systems.
fn has_own_stage(replay: &Path, beside: &[PathBuf]) -> bool {
    let name = replay.file_stem().unwrap_or_default();
    beside
        .iter()
        .any(|file| has_extension(file, "toml") && file.file_stem().unwrap_or_default().eq_ignore_ascii_case(name))
}
