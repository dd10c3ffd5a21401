//! The worlds and the balls. Each is a stage file under `assets/`, with its colours in `[meta]`.

use std::path::Path;
use std::sync::LazyLock;

use bevy::prelude::*;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tiltway::pausing::run_through;
use tiltway::source::Embedded;
use tiltway::stage::Stage;

use super::grade::Grade;
use super::pattern::Pattern;

static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/worlds");
const NAMES: [&str; 5] = ["breakfast", "harbour", "amber", "polar", "atlas"];

pub static WORLDS: LazyLock<[WorldTheme; 5]> = LazyLock::new(|| NAMES.map(|name| WorldTheme { name, ..meta(name) }));

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct HexColour(pub Srgba);

impl TryFrom<String> for HexColour {
    type Error = bevy::color::HexColorError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Srgba::hex(text).map(Self)
    }
}

impl HexColour {
    pub fn linear(self) -> Vec4 {
        LinearRgba::from(self.0).to_vec4()
    }
}

/// One world.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldTheme {
    #[serde(skip)]
    pub name: &'static str,
    pub palette: Palette,
    pub sky: Sky,
    #[serde(default)]
    pub grade: Grade,
    pub ball: BallStyle,
    pub stand: StandStyle,
}

/// How a floor with no `look` is painted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    pub pattern: Pattern,
    pub floor: HexColour,
    pub accent: HexColour,
    pub side: HexColour,
    pub rail: HexColour,
    pub trim: HexColour,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sky {
    pub above: Pattern,
    pub below: Pattern,
    /// Where the light comes from.
    pub light: Vec3,
    /// Where the sun or the moon is drawn, which is lower so that it can be seen.
    pub sun: Vec3,
    pub sunlight: HexColour,
    pub shade: HexColour,
    pub haze: HexColour,
    pub zenith: HexColour,
    pub cloud: HexColour,
    pub ground: HexColour,
    pub ground_accent: HexColour,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BallStyle {
    pub name: String,
    pub colour: HexColour,
}

/// What a `look.stand` is in this world.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandStyle {
    /// Each point's radius and depth below the top, in the stand's radii.
    pub neck: Vec<Vec2>,
    /// Each point's radius and height above the ground, in the stand's radii.
    pub foot: Vec<Vec2>,
    pub sides: u32,
    pub colour: HexColour,
    pub accent: HexColour,
    /// Metres from one band of colour to the next.
    pub band: f32,
    pub gloss: f32,
}

/// A stage's world.
pub fn of(stage: &Stage) -> &'static WorldTheme {
    &WORLDS[index_of(stage)]
}

/// The place of a stage's world in [`WORLDS`].
fn index_of(stage: &Stage) -> usize {
    let name = stage.look().map(|look| look.text("world"));
    NAMES.iter().position(|&world| Some(world) == name).unwrap_or(0)
}

/// The place in [`WORLDS`] of the ball that was chosen, or else of the stage's own.
pub fn ball_of(stage: &Stage, chosen: Option<usize>) -> usize {
    chosen.filter(|&ball| ball < WORLDS.len()).unwrap_or_else(|| index_of(stage))
}

/// The names of the balls.
pub fn balls() -> Vec<&'static str> {
    WORLDS.iter().map(|world| world.ball.name.as_str()).collect()
}

/// One of the game's own models, such as `fittings/coil`.
pub fn load_model(name: &str) -> Stage {
    run_through(load_model_pausing(name))
}

pub async fn load_model_pausing(name: &str) -> Stage {
    let path = format!("{name}.toml");
    let loaded = Stage::load_pausing(&Embedded(&MODELS), Path::new(&path)).await;
    loaded.unwrap_or_else(|problems| panic!("a built-in model is wrong:\n{problems}"))
}

fn meta<T: DeserializeOwned>(name: &str) -> T {
    #[derive(Deserialize)]
    struct WorldFile<T> {
        meta: T,
    }
    let text = MODELS.get_file(format!("{name}.toml")).and_then(|file| file.contents_utf8()).unwrap_or_default();
    toml::from_str::<WorldFile<T>>(text).unwrap_or_else(|error| panic!("the world `{name}` is wrong: {error}")).meta
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_world_has_its_colours_scenery_and_runner() {
        for world in WORLDS.iter() {
            assert!(load_model(world.name).objects.len() > 20, "{}", world.name);
            assert!(load_model(&format!("runners/{}", world.name)).objects.iter().any(|object| object.moves));
        }
    }

    #[test]
    fn every_fitting_loads() {
        for file in MODELS.get_dir("fittings").unwrap().files() {
            assert!(!load_model(&file.path().with_extension("").to_string_lossy()).objects.is_empty());
        }
    }
}
