//! The files beside a stage, as they will be once its new proofs are written.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use crate::source::Files;

pub(super) struct NewFiles<'a> {
    pub old: &'a dyn Files,
    /// In the order in which they are to be written.
    pub new: Vec<(PathBuf, Vec<u8>)>,
}

impl Files for NewFiles<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        match self.new.iter().rfind(|(new, _)| new == path) {
            Some((_, bytes)) => Ok(bytes.into()),
            None => self.old.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let new = self.new.iter().filter(|(path, _)| path.parent() == Some(folder));
        let mut names = self.old.list(folder);
        names.extend(new.filter_map(|(path, _)| Some(path.file_name()?.to_string_lossy().into_owned())));
        names.sort();
        names.dedup();
        names
    }
}
