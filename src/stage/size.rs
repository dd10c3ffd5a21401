//! How much there is to load in a stage, counted without building it.

use std::path::Path;

use super::expand::expand;
use super::loader::FileLoader;
use super::{MAX_OBJECTS, shapes};
use crate::source::{Files, MAX_TOML_BYTES};

#[derive(Default)]
pub(crate) struct LoadSize {
    /// Of the stage, its kits and its goal models. Each value that is worked out again counts as one more.
    pub toml_bytes: u64,
    pub objects: u64,
    pub triangles: u64,
    pub gltf_bytes: u64,
    pub gltf_values: u64,
}

impl LoadSize {
    /// A stage with a mistake counts for as much as its load may do before it stops.
    pub fn of(files: &dyn Files, path: &Path) -> Self {
        let own_bytes = files.read(path, MAX_TOML_BYTES).map_or(0, |bytes| bytes.len() as u64);
        let Ok(mut loader) = FileLoader::open(files, path) else {
            return Self { toml_bytes: own_bytes, ..Self::default() };
        };
        let (objects, triangles) = match expand(&mut loader) {
            Ok(expansion) => (expansion.objects.len() as u64, shapes::triangle_count(&expansion, &mut loader)),
            Err(_) => (MAX_OBJECTS, 0),
        };
        Self {
            toml_bytes: own_bytes + loader.reader.named_bytes + loader.worked_values.total(),
            objects,
            triangles,
            gltf_bytes: loader.allowance.bytes,
            gltf_values: loader.allowance.values,
        }
    }
}
