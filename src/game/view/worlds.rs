//! A stage's world as the picture needs it, the balls, and the game's own models.

use std::path::Path;

use bevy::prelude::*;
use tiltway::pausing::run_through;
use tiltway::stage::Stage;
use tiltway::stage::world::{BUILT_IN, BUILT_IN_FILES, CHARACTERS, Colour, World};

use super::pattern::{Pattern, Wrap};

pub fn srgb(colour: Colour) -> Srgba {
    Srgba::from_f32_array_no_alpha(colour)
}

pub fn linear(colour: Colour) -> Vec4 {
    LinearRgba::from(srgb(colour)).to_vec4()
}

/// How a floor with no `look` is painted.
pub struct Palette {
    pub pattern: (Pattern, Wrap),
    /// The side of a square of the pattern, or of a copy of the texture.
    pub size: f32,
    pub texture: Option<FloorImage>,
    pub floor: Srgba,
    pub accent: Srgba,
    pub side: Srgba,
    pub rail: Srgba,
    pub trim: Srgba,
}

#[derive(Clone)]
pub struct FloorImage {
    pub image: Handle<Image>,
    pub tint: Srgba,
}

impl Palette {
    /// It has no texture yet.
    pub fn of(world: &World) -> Self {
        let floor = &world.floor;
        Self {
            pattern: Pattern::named(&floor.pattern),
            size: floor.size,
            texture: None,
            floor: srgb(floor.colour),
            accent: srgb(floor.accent),
            side: srgb(floor.side),
            rail: srgb(floor.rail),
            trim: srgb(floor.trim),
        }
    }
}

/// The place in [`CHARACTERS`] of the ball that was chosen, or else of the stage's own.
pub fn ball_of(stage: &Stage, chosen: Option<usize>) -> usize {
    chosen.filter(|&ball| ball < CHARACTERS.len()).unwrap_or_else(|| stage.world().ball.character)
}

/// The colour of a character's own ball.
pub fn character_colour(character: usize) -> Srgba {
    srgb(World::built_in(BUILT_IN[character]).ball.colour)
}

/// The colour of the ball that was chosen, or else of the stage's own.
pub fn ball_colour(stage: &Stage, chosen: Option<usize>) -> Srgba {
    chosen.filter(|&ball| ball < CHARACTERS.len()).map_or_else(|| srgb(stage.world().ball.colour), character_colour)
}

/// The names of the balls.
pub fn balls() -> Vec<&'static str> {
    CHARACTERS.to_vec()
}

/// One of the game's own models, such as `fittings/coil`.
pub fn load_model(name: &str) -> Stage {
    run_through(load_model_pausing(name))
}

pub async fn load_model_pausing(name: &str) -> Stage {
    let path = format!("{name}.toml");
    let loaded = Stage::load_pausing(&BUILT_IN_FILES, Path::new(&path)).await;
    loaded.unwrap_or_else(|problems| panic!("a built-in model is wrong:\n{problems}"))
}

#[cfg(test)]
mod tests {
    use tiltway::source::Files;

    use super::*;

    #[test]
    fn every_world_has_its_runner() {
        for world in BUILT_IN {
            assert!(load_model(&format!("runners/{world}")).objects.iter().any(|object| object.moves));
        }
    }

    #[test]
    fn every_fitting_loads() {
        let files = BUILT_IN_FILES.list(Path::new("fittings"));
        assert!(!files.is_empty());
        for file in files {
            assert!(!load_model(&format!("fittings/{}", file.trim_end_matches(".toml"))).objects.is_empty());
        }
    }
}
