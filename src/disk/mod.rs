//! The calls that touch a file. They go to the system's files, or in a browser to a tree in memory.

#[cfg(any(web, test))]
mod memory;
#[cfg(not(web))]
mod system;
#[cfg(web)]
mod web;

mod metadata;
mod numbering;

use std::path::Path;

pub use metadata::{Kind, Metadata};
pub use numbering::{first_free_name, numbered_names};
#[cfg(not(web))]
pub use system::*;
#[cfg(web)]
pub use web::*;

pub fn exists(path: &Path) -> bool {
    metadata(path).is_ok()
}

pub fn is_file(path: &Path) -> bool {
    metadata(path).is_ok_and(|metadata| metadata.kind == Kind::File)
}

pub fn is_folder(path: &Path) -> bool {
    metadata(path).is_ok_and(|metadata| metadata.kind == Kind::Folder)
}
