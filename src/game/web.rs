//! How a web page starts the game.

use wasm_bindgen::prelude::*;

use super::launch::WindowOptions;
use super::platform::Storage;
use super::start::{Opening, start};

/// It returns at once, and the browser then runs each frame.
#[wasm_bindgen]
pub fn play() -> Result<(), JsError> {
    start(&WindowOptions::default(), Storage::standard(), Opening::Title)?;
    Ok(())
}
