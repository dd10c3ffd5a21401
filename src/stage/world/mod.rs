//! Worlds: all that is seen and heard round a stage. See `docs/worlds.md`.
//!
//! A world never affects play. This module serves the game, and may change in any release.

mod built_in;
mod format;
mod media;
mod named;
mod scenery;
mod settings;
mod starter;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use built_in::{BUILT_IN_FILES, built_in_scenery};
pub(super) use format::TELLING_KEYS;
pub use format::world_fields;
pub use media::FloorTexture;
pub(super) use media::add_media;
pub(super) use named::{load_stage, path_named_by};
use scenery::HashedFiles;
use settings::Layers;
pub use settings::{Ball, Colour, Floor, Grade, Ground, Haze, Light, Sky, Stand};
pub use starter::starter;

use super::Stage;
use super::loader::FileLoader;
use super::look::WORLDS;
use crate::pausing::{pause, run_through};
use crate::sound::Tune;
use crate::source::{Files, Problems, Reader, Value};

/// The names of the built-in worlds.
pub const BUILT_IN: [&str; 8] = WORLDS;
/// The character of each of them.
pub const CHARACTERS: [&str; 8] = ["Sunny", "Skipper", "Ember", "Frost", "Comet", "Sprig", "Rivet", "Jinks"];
/// No scenery, or no music.
const NONE: &str = "none";
/// The limit on the points of each end of a stand.
const MAX_STAND_POINTS: usize = 32;

/// A world, with what it takes from its base filled in.
#[derive(Debug)]
pub struct World {
    pub sky: Sky,
    pub light: Light,
    pub haze: Haze,
    pub ground: Ground,
    pub floor: Floor,
    pub floor_texture: Option<FloorTexture>,
    pub ball: Ball,
    pub grade: Grade,
    pub stand: Stand,
    pub music: Tune,
    /// The built-in world whose scenery it has.
    pub built_in_scenery: Option<&'static str>,
    /// The objects of a world that is not built in, as a stage that nobody plays.
    pub own_scenery: Option<Arc<Stage>>,
    /// A hash of every file that its picture is made from. Names do not tell worlds apart, since packs may share them.
    pub picture_digest: [u8; 32],
    /// Every file that was read.
    pub sources: Vec<PathBuf>,
    pub warnings: Problems,
}

impl World {
    /// Reads a world file and the files that it names, or gives every mistake in them.
    pub fn load(files: &dyn Files, path: &Path) -> Result<Self, Problems> {
        run_through(Self::load_pausing(files, path))
    }

    async fn load_pausing(files: &dyn Files, path: &Path) -> Result<Self, Problems> {
        let hashed = HashedFiles::new(files);
        let mut loader = FileLoader::open_as(&hashed, path, world_fields())?;
        let keys = loader.documents[0].value.clone();
        let mut world = Self::of(&keys, keys.text("base"));
        check_stand(&keys, &mut loader.reader);
        pause().await;
        world.floor_texture = media::floor_texture(&hashed, &keys, path, &mut loader);
        if let Some(texture) = &world.floor_texture {
            world.floor.colour = texture.overall_colour();
        }
        pause().await;
        let music = media::music(files, &keys, path, &mut loader);
        let (scenery, music) = both(scenery::build(loader, path).await, music)?;
        if let Some(music) = music {
            world.music = music;
        }
        let scenery_name = keys.given_text("scenery").or(keys.given_text("base"));
        world.built_in_scenery = BUILT_IN.into_iter().find(|&name| Some(name) == scenery_name);
        world.picture_digest = hashed.digest();
        world.sources = scenery.sources.clone();
        world.warnings = scenery.warnings.clone();
        world.own_scenery = Some(Arc::new(scenery));
        Ok(world)
    }

    /// A file's tables over those of a built-in world. It has that world's music, and no scenery.
    fn of(keys: &Value, base: &str) -> Self {
        let base = built_in::keys(base);
        let layers = Layers([keys, base]);
        let character = layers.character();
        Self {
            sky: layers.sky(),
            light: layers.light(),
            haze: layers.haze(),
            ground: layers.ground(),
            floor: layers.floor(),
            floor_texture: None,
            ball: Layers([keys, built_in::keys(BUILT_IN[character])]).ball(),
            grade: layers.grade(),
            stand: layers.stand(),
            music: Tune::built_in(base.text("music")).expect("a built-in world has built-in music"),
            built_in_scenery: None,
            own_scenery: None,
            picture_digest: [0; 32],
            sources: Vec::new(),
            warnings: Problems::default(),
        }
    }
}

fn check_stand(keys: &Value, reader: &mut Reader) {
    let Some(stand) = keys.get("stand") else { return };
    for end in ["neck", "foot"] {
        if stand.get(end).is_some_and(|points| !(1..=MAX_STAND_POINTS).contains(&points.as_list().len())) {
            reader
                .error(stand.span_of(end), format!("`{end}` is outside the limits of 1 to {MAX_STAND_POINTS} points"));
        }
    }
}

/// Two things that were loaded, or else the mistakes of both.
fn both<A, B>(first: Result<A, Problems>, second: Result<B, Problems>) -> Result<(A, B), Problems> {
    match (first, second) {
        (Ok(first), Ok(second)) => Ok((first, second)),
        (first, second) => {
            let mut problems: Vec<_> =
                [first.err(), second.err()].into_iter().flatten().flat_map(|all| all.0).collect();
            problems.sort_by_key(|problem| problem.severity);
            Err(Problems(problems))
        }
    }
}
