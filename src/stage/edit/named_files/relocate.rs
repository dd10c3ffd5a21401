//! Makes a stage ready to be saved in another folder.

use std::path::{Path, PathBuf};

use super::copying::{NewFile, copy_into};
use super::error::CopyError;
use super::names::rewrite_names;
use crate::source::{Files, beside, has_extension};
use crate::stage::edit::Document;
use crate::stage::loader::GOAL_FOLDER;

/// Has the stage at `from` name the same files from `to`. `sources` are the files that it read when it was loaded.
///
/// Goal models are found only by being beside a stage, so it gives copies of those to write.
pub fn relocate(
    files: &dyn Files,
    document: &mut Document,
    [from, to]: [&Path; 2],
    sources: &[PathBuf],
) -> Result<Vec<NewFile>, CopyError> {
    let [old_models, new_models] = [from, to].map(|stage| beside(stage, GOAL_FOLDER));
    let is_model = |source: &&PathBuf| source.parent() == Some(&old_models) && has_extension(source, "toml");
    let mut new_files: Vec<NewFile> = Vec::new();
    for model in sources.iter().filter(is_model) {
        let wanted = new_models.join(model.file_name().unwrap_or_default());
        let copy = copy_into(files, model, &new_models, |_| true)?;
        if copy.path != wanted {
            return Err(CopyError::OtherGoalModel(wanted));
        }
        new_files.extend(copy.new_files);
    }
    // Two models may name one mesh.
    new_files.sort();
    new_files.dedup();
    document.attempt(|document| rewrite_names(files, document, [from, to], Path::to_owned))?;
    Ok(new_files)
}
