//! A desktop has no sensor, so it never answers.

use bevy::prelude::*;

use super::sensor::TiltSensor;

pub fn plugin(app: &mut App) {
    app.init_resource::<TiltSensor>();
}
