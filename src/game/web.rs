//! How a web page starts the game, and what the game tells it.

use std::path::Path;

use bevy::prelude::*;
use serde_json::{Value, json};
use tiltway::replay::Replay;
use tiltway::stage::Stage;
use wasm_bindgen::prelude::*;

use super::FrameSystems;
use super::json_events::JsonEvents;
use super::launch::WindowOptions;
use super::platform::{Storage, console, display, page};
use super::screens::Screen;
use super::settings::Settings;
use super::start::{Opening, assemble};
use crate::shipped::STAGES;

/// The menus are laid out, and their shaders compiled, within this many frames.
const FRAMES_UNTIL_SHOWN: u32 = 4;

/// It returns at once, and the browser then runs each frame.
#[wasm_bindgen]
pub fn play() -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| console::print_error(panic)));
    let storage = Storage::standard();
    let mut app = assemble(&WindowOptions::default(), storage.clone(), Opening::Title)?;
    if page::is_scripted() {
        app.insert_resource(JsonEvents::printing(storage));
        app.add_systems(Last, list_texts.in_set(FrameSystems::End));
    }
    let systems = (show_game, name_screen.run_if(state_changed::<Screen>), follow_full_screen);
    app.add_systems(Last, systems.in_set(FrameSystems::End));
    app.run();
    Ok(())
}

/// Verifies a replay on a built-in stage, such as `1-breakfast/apple-peel.toml`. Gives why it fails, or an empty text.
#[wasm_bindgen(js_name = verifyReplay)]
pub fn verify_replay(stage_path: &str, replay: &[u8]) -> String {
    let verify = || -> Result<(), Box<dyn std::error::Error>> {
        let stage = Stage::load(&STAGES, Path::new(stage_path))?;
        Replay::from_bytes(replay)?.verify(&stage)?;
        Ok(())
    };
    verify().err().map(|reason| reason.to_string()).unwrap_or_default()
}

fn show_game(mut frames: Local<u32>) {
    *frames = frames.saturating_add(1);
    if *frames == FRAMES_UNTIL_SHOWN {
        page::show_game();
    }
}

fn name_screen(screen: Res<State<Screen>>) {
    page::name_screen(&format!("{:?}", screen.get()));
}

/// Each with its middle, in the page's pixels.
fn list_texts(texts: Query<(&Text, &UiGlobalTransform, &ComputedNode)>, window: Single<&Window>) {
    let mut listed = Vec::new();
    for (text, transform, _) in texts.iter().filter(|(.., node)| !node.is_empty()) {
        let middle = transform.translation / window.scale_factor();
        listed.push(json!({"text": text.0, "x": middle.x, "y": middle.y}));
    }
    page::list_texts(&Value::Array(listed).to_string());
}

/// A page starts in its window, and the browser has its own ways back there.
fn follow_full_screen(mut settings: ResMut<Settings>, mut filled_screen: Local<Option<bool>>) {
    let fills_screen = display::fills_screen();
    if filled_screen.replace(fills_screen) != Some(fills_screen) {
        settings.fullscreen = fills_screen;
    }
}
