//! Why files cannot be brought to a stage.

use std::io;
use std::path::PathBuf;

use crate::stage::edit::Refusal;

/// For one file and all that it names.
pub(super) const MOST_FILES: usize = 1000;
pub(super) const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("{} cannot be read: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("with all that it names, it is past the limit of {MOST_FILES} files or {} MB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("it is not a glTF mesh, a kit, a goal model, a world, a score or Ogg music")]
    UnknownKind,
    #[error("{} is another goal model than the one of that name which this stage uses", .0.display())]
    OtherGoalModel(PathBuf),
    #[error(transparent)]
    Refused(#[from] Refusal),
}
