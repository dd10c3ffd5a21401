//! The page knows where the notch is, and can bring up the keyboard.

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::handset::{Handset, Insets};
use crate::game::FrameSystems;
use crate::game::platform::page;

/// A phone shows no keyboard for a canvas.
pub const CAN_ASK_FOR_TEXT: bool = true;

#[wasm_bindgen(raw_module = "./phone.js")]
extern "C" {
    #[wasm_bindgen(js_name = safeAreaInsets)]
    fn safe_area_insets() -> Vec<f32>;

    /// Has the browser ask the player to edit `text`. The game stands still meanwhile. None if they cancel.
    #[wasm_bindgen(js_name = askForText)]
    pub fn ask_for_text(question: &str, text: &str) -> Option<String>;
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Handset { is_handheld: page::is_handheld(), ..default() });
    app.add_systems(First, read_insets.in_set(FrameSystems::Begin));
}

fn read_insets(mut handset: ResMut<Handset>) {
    if let [top, right, bottom, left] = safe_area_insets()[..] {
        handset.insets = Insets::new(top, right, bottom, left);
    }
}
