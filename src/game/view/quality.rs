//! The player's settings for the picture.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Low,
    Medium,
    #[default]
    High,
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comfort {
    /// Vertical, in degrees.
    pub field_of_view: f32,
    /// The share of the lean by which the stage is drawn tilted.
    pub drawn_tilt: f32,
    /// Stills the sky and the scenery, and leaves out sparks and confetti.
    pub reduced_motion: bool,
}

impl Default for Comfort {
    fn default() -> Self {
        Self { field_of_view: 60.0, drawn_tilt: 0.6, reduced_motion: false }
    }
}
