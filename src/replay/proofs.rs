//! Finds the replays that prove that a stage can be finished.

use std::path::{Path, PathBuf};

use crate::source::{Files, has_extension};

/// The replays that are kept beside a stage: `NAME.replay`, `NAME.gold.replay` and the like.
pub fn proofs(files: &dyn Files, stage: &Path) -> Vec<PathBuf> {
    let folder = stage.parent().unwrap_or(Path::new(""));
    let name = stage.file_stem();
    let is_named = |path: &Path| path.file_stem() == name || path.with_extension("").file_stem() == name;
    let all = files.list(folder).into_iter().map(|file| folder.join(file));
    all.filter(|path| has_extension(path, "replay") && is_named(path)).collect()
}
