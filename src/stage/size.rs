//! How much there is to load in a stage, counted without building it.

use std::path::Path;
use std::sync::Arc;

use super::expand::expand;
use super::loader::FileLoader;
use super::{MAX_OBJECTS, format, shapes, world};
use crate::source::{Field, Files, MAX_TOML_BYTES, Value};

#[derive(Default)]
pub(crate) struct LoadSize {
    /// Of the stage, its kits, its goal models, its world and its score.
    /// Each value that is worked out again counts as one more.
    pub toml_bytes: u64,
    pub objects: u64,
    pub triangles: u64,
    pub gltf_bytes: u64,
    pub gltf_values: u64,
    /// Of its world's music and picture, as files and once they are read.
    pub media_bytes: u64,
}

impl LoadSize {
    /// A stage with a mistake counts for as much as its load may do before it stops.
    pub fn of(files: &dyn Files, path: &Path) -> Self {
        let mut size = Self::default();
        let stage = size.add_file(files, path, format::fields());
        let Some(world_path) = stage.and_then(|stage| world::path_named_by(&stage, path)) else { return size };
        if let Some(world) = size.add_file(files, &world_path, world::world_fields()) {
            world::add_media(&mut size, files, &world, &world_path);
        }
        size
    }

    /// Adds a stage or a world, with all that its objects name. Gives its keys, if it can be read.
    fn add_file(&mut self, files: &dyn Files, path: &Path, fields: &'static [Field]) -> Option<Arc<Value>> {
        self.toml_bytes += files.read(path, MAX_TOML_BYTES).map_or(0, |bytes| bytes.len() as u64);
        let mut loader = FileLoader::open_as(files, path, fields).ok()?;
        let (objects, triangles) = match expand(&mut loader) {
            Ok(expansion) => (expansion.objects.len() as u64, shapes::triangle_count(&expansion, &mut loader)),
            Err(_) => (MAX_OBJECTS, 0),
        };
        self.toml_bytes += loader.reader.named_bytes + loader.worked_values.total();
        self.objects += objects;
        self.triangles += triangles;
        self.gltf_bytes += loader.allowance.bytes;
        self.gltf_values += loader.allowance.values;
        Some(loader.documents[0].value.clone())
    }
}
