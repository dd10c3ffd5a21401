//! Brings files to a stage, and takes a stage to another folder, so that all that is named is still found.
//!
//! Nothing here writes a file: each function says what to write. Every path is absolute, with no `.` or `..` in it.
//! It is the editor's own plumbing, and may change in any release.

mod copying;
mod error;
mod import;
mod names;
mod relocate;

pub use copying::{NewFile, with_named_files};
pub use error::CopyError;
pub use import::{Import, ImportKind};
pub use names::relative_name;
pub use relocate::relocate;
