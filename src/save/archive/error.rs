use std::io;
use std::path::PathBuf;

use super::{MAX_DOCUMENT_BYTES, MAX_FILES, MAX_NAMESAKES, ROOM_FOR_FILES, SaveArchive};

/// Why saves cannot be exported or imported. Its text is meant for the player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveArchiveError {
    #[error("the file cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("the file is cut short, or is not an export of saves")]
    Foreign,
    #[error("the file is from a newer Tiltway")]
    Newer,
    #[error("`{0}` in the file is damaged")]
    DamagedMember(String),
    #[error("`{0}` in the file is not a path within the game's folder")]
    UnsafePath(String),
    #[error(
        "the file is past the limit of {MAX_FILES} files, {} MB in all, or {} MB of records and settings",
        SaveArchive::MAX_BYTES >> 20,
        MAX_DOCUMENT_BYTES >> 20
    )]
    TooLarge,
    #[error("more than {MAX_NAMESAKES} files in the file would be called `{0}`")]
    TooManyNamesakes(String),
    #[error("your stages and the replays of your records are past the limit of {MAX_FILES} files or {} MB", ROOM_FOR_FILES >> 20)]
    TooMuchToExport,
    /// A file of the home folder cannot be read or written.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
}
