//! The page listens to the sensor, asks for permission, and tells the player when either fails.

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::sensor::{Orientation, TiltSensor};
use crate::game::FrameSystems;

#[wasm_bindgen(raw_module = "./tilt.js")]
extern "C" {
    #[wasm_bindgen(js_name = wantTilt)]
    fn want_tilt(is_wanted: bool);

    #[wasm_bindgen(js_name = readTilt)]
    fn read_tilt() -> Vec<f32>;
}

pub fn plugin(app: &mut App) {
    app.init_resource::<TiltSensor>();
    app.add_systems(First, read.in_set(FrameSystems::Begin));
}

fn read(mut sensor: ResMut<TiltSensor>) {
    want_tilt(sensor.is_wanted);
    sensor.orientation = match read_tilt()[..] {
        [beta, gamma, screen_angle] => Some(Orientation { beta, gamma, screen_angle }),
        _ => None,
    };
}
