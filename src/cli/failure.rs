//! Why a command failed.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use tiltway::source::Problems;

/// What a command returns.
pub type Done = Result<(), Failure>;

/// Why a command failed. Its text goes to standard error, and the exit status is 1.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The mistakes in a stage, course, pack or script.
    #[error(transparent)]
    Problems(#[from] Problems),
    /// Something is wrong with one file. See [`about`].
    #[error("{}: {cause}", .path.display())]
    File { path: PathBuf, cause: Box<dyn Error> },
    #[error("{}: cannot write this file: {cause}", .path.display())]
    CannotWrite { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Listing(#[from] walkdir::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("{failed} of {stages} stages have errors")]
    NotValid { failed: usize, stages: usize },
    #[error("{failed} of {stages} stages are not proved")]
    NotProved { failed: usize, stages: usize },
    #[error("the physics broke a promise on {failed} of {stages} stages")]
    PromiseBroken { failed: usize, stages: usize },
    /// The last line of JSON has been printed, with an `error` in it.
    #[error(transparent)]
    InJson(Box<Failure>),
    /// The game could not start, or could not do what the command asked of it.
    #[cfg(feature = "game")]
    #[error(transparent)]
    Game(Box<dyn Error>),
    /// A server refused or did not answer, or could not be run.
    #[cfg(feature = "client")]
    #[error(transparent)]
    Online(Box<dyn Error>),
    /// A command went on after a failure, and met these in all.
    #[cfg(feature = "game")]
    #[error("{}", Vec::from_iter(.0.iter().map(ToString::to_string)).join("\n"))]
    Several(Vec<Failure>),
    #[cfg(not(feature = "game"))]
    #[error("this build has no game in it: `tiltway --help` lists its commands")]
    NoGame,
}

#[cfg(feature = "game")]
impl Failure {
    pub fn game(cause: impl Into<Box<dyn Error>>) -> Self {
        Self::Game(cause.into())
    }
}

#[cfg(feature = "client")]
impl Failure {
    pub fn online(cause: impl Into<Box<dyn Error>>) -> Self {
        Self::Online(cause.into())
    }
}

/// A failure that names a file.
pub fn about(path: &Path, cause: impl Into<Box<dyn Error>>) -> Failure {
    Failure::File { path: path.to_owned(), cause: cause.into() }
}

pub fn cannot_write(path: &Path, cause: io::Error) -> Failure {
    Failure::CannotWrite { path: path.to_owned(), cause }
}
