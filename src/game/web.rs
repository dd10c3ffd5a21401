//! How a web page starts the game.

use std::path::Path;

use tiltway::replay::Replay;
use tiltway::stage::Stage;
use wasm_bindgen::prelude::*;

use super::launch::WindowOptions;
use super::platform::Storage;
use super::start::{Opening, start};
use crate::shipped::STAGES;

/// It returns at once, and the browser then runs each frame.
#[wasm_bindgen]
pub fn play() -> Result<(), JsError> {
    start(&WindowOptions::default(), Storage::standard(), Opening::Title)?;
    Ok(())
}

/// Verifies a replay on a built-in stage, such as `1-breakfast/apple-peel.toml`. Gives why it fails, or else nothing.
#[wasm_bindgen(js_name = verifyReplay)]
pub fn verify_replay(stage_path: &str, replay: &[u8]) -> String {
    let verify = || -> Result<(), Box<dyn std::error::Error>> {
        let stage = Stage::load(&STAGES, Path::new(stage_path))?;
        Replay::from_bytes(replay)?.verify(&stage)?;
        Ok(())
    };
    verify().err().map(|reason| reason.to_string()).unwrap_or_default()
}
