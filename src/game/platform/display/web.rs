//! The page fills the screen.

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

pub use crate::game::platform::page::is_handheld;

#[wasm_bindgen(raw_module = "./fullscreen.js")]
extern "C" {
    #[wasm_bindgen(js_name = canFillScreen)]
    pub fn can_fill_screen() -> bool;
    #[wasm_bindgen(js_name = fillsScreen)]
    pub fn fills_screen() -> bool;
    #[wasm_bindgen(js_name = fillScreen)]
    fn ask_browser(is_wanted: bool);
}

pub fn fill_screen(_: &mut Window, is_wanted: bool) {
    if is_wanted != fills_screen() {
        ask_browser(is_wanted);
    }
}
