//! The worlds that the game has. Each is read when it is first needed.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{BUILT_IN, World, scenery, world_fields};
use crate::source::{Embedded, Value};
use crate::stage::Stage;
use crate::stage::loader::FileLoader;

/// The worlds, and the game's other models.
pub static BUILT_IN_FILES: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/worlds"));

/// Any other name means the first.
fn index_of(name: &str) -> usize {
    BUILT_IN.iter().position(|&own| own == name).unwrap_or(0)
}

pub(super) fn path_of(name: &str) -> PathBuf {
    format!("{}.toml", BUILT_IN[index_of(name)]).into()
}

fn open(name: &str) -> FileLoader<'static> {
    let opened = FileLoader::open_as(&BUILT_IN_FILES, &path_of(name), world_fields());
    opened.unwrap_or_else(|problems| panic!("a built-in world is wrong:\n{problems}"))
}

pub(super) fn keys(name: &str) -> &'static Value {
    static KEYS: [OnceLock<Arc<Value>>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
    KEYS[index_of(name)].get_or_init(|| open(name).documents[0].value.clone())
}

/// The objects of a built-in world, as a stage that nobody plays.
pub async fn built_in_scenery(name: &str) -> Stage {
    let built = scenery::build(open(name), &path_of(name)).await;
    built.unwrap_or_else(|problems| panic!("a built-in world is wrong:\n{problems}"))
}

impl World {
    /// One of [`BUILT_IN`]. Any other name gives the first.
    pub fn built_in(name: &str) -> &'static Self {
        static WORLDS: [OnceLock<World>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
        let index = index_of(name);
        WORLDS[index].get_or_init(|| Self { built_in_scenery: Some(BUILT_IN[index]), ..Self::of(keys(name), name) })
    }
}
