//! The patterns that the shaders know, and the ways of laying one on a shape.

use bevy::prelude::*;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    #[default]
    Plain,
    Texture,
    Shell,
    // A designer's.
    Checks,
    Gingham,
    Stripes,
    Dots,
    Tiles,
    Planks,
    Bricks,
    Waves,
    Speckle,
    Stars,
    // The mechanics'.
    Chevrons,
    Ice,
    Honeycomb,
    Swirl,
    Grid,
    Ripples,
    Zigzag,
    Crosses,
    Bullseyes,
    Badge,
    Badges,
    Streaks,
    Arrows,
    Vortex,
    Field,
    // Skies and grounds.
    Clouds,
    Aurora,
    Nebula,
    Cloth,
    CloudSea,
    Quarry,
    Floes,
    Chart,
    Rainbow,
    Embers,
    Fireworks,
    Pond,
    Melt,
    Lights,
}

impl Pattern {
    /// The name by which the shaders test for it.
    pub fn switch(self) -> String {
        format!("{self:?}").to_uppercase()
    }

    /// What a `pattern` of a `look` or of a world means.
    pub fn named(name: &str) -> (Self, Wrap) {
        match name {
            "diamonds" => (Self::Checks, Wrap::Along(Vec3::new(1.0, 1.0, -1.0))),
            "bands" => (Self::Stripes, Wrap::Height),
            "rings" => (Self::Stripes, Wrap::Radius),
            "rays" => (Self::Stripes, Wrap::Angle),
            _ => (toml::Value::from(name).try_into().unwrap_or_default(), Wrap::Flat),
        }
    }
}

/// How places on a shape become places in a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wrap {
    /// Along a track, or else from the nearest axis.
    #[default]
    Flat,
    /// The same, turned to run in this direction of the object's frame.
    Along(Vec3),
    /// In this direction, whichever way a track bends.
    Straight(Vec3),
    Height,
    Radius,
    Angle,
    /// Round the Y axis and over the top, as on a drum.
    Round,
}
