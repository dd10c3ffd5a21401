//! A world's objects. They are built as a stage that nobody plays, so that all a stage can draw and move is theirs too.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use sha2::{Digest, Sha256};

use crate::mechanics;
use crate::source::{Files, Memory, Problems, Reader};
use crate::stage::loader::FileLoader;
use crate::stage::{Stage, build, lint};

/// The rest of that stage. Its ball floats far above everything.
const EMPTY_STAGE: &str = "format = 1\nname = ''\nstart.position = [0, 900, 0]\nphysics.gravity = 0";

/// `loader` has opened the world's file.
pub(super) async fn build(mut loader: FileLoader<'_>, path: &Path) -> Result<Stage, Problems> {
    let empty_file = Memory([("".into(), EMPTY_STAGE.into())].into());
    let empty = Arc::unwrap_or_clone(FileLoader::open(&empty_file, Path::new(""))?.documents.remove(0).value);
    loader.documents[0].value = Arc::new(empty.with_keys_of(&loader.documents[0].value));
    build::build(loader, path, warn).await
}

fn warn(scenery: &Stage, order: &[usize], reader: &mut Reader) {
    lint::no_effect::warn(scenery, order, reader);
    for object in scenery.objects.iter().filter(|object| object.part_of.is_none()) {
        let mechanics = mechanics::written_in(&object.keys).map(|(description, table)| (description.key, table));
        let others = ["hidden", "touch"].into_iter().filter_map(|key| Some((key, object.get(key)?)));
        for (key, value) in mechanics.chain(others) {
            let help = "a world is only seen. Put this object in the stage";
            reader.warn(value.span, format!("`{key}` has no effect in a world"), help);
        }
        if let Some(stand) = object.get("look").and_then(|look| look.get("stand")) {
            reader.warn(
                stand.span,
                "`stand` has no effect in a world",
                "its ground is at y = 0, so build down to that",
            );
        }
    }
}

/// Files that keep a hash of all that is read from them.
pub(super) struct HashedFiles<'a> {
    files: &'a dyn Files,
    hasher: Mutex<Sha256>,
}

impl<'a> HashedFiles<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, hasher: Mutex::default() }
    }

    pub fn digest(&self) -> [u8; 32] {
        self.hasher.lock().unwrap_or_else(PoisonError::into_inner).clone().finalize().into()
    }
}

impl Files for HashedFiles<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        let read = self.files.read(path, limit);
        let bytes = read.as_deref().unwrap_or_default();
        let mut hasher = self.hasher.lock().unwrap_or_else(PoisonError::into_inner);
        hasher.update((bytes.len() as u64).to_le_bytes());
        hasher.update(bytes);
        read
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.files.list(folder)
    }

    fn spelling(&self, name: &str) -> String {
        self.files.spelling(name)
    }
}
