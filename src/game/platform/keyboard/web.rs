//! The page asks the browser, whose codes for keys have the same names as Bevy's.

use bevy::prelude::*;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./keyboard.js")]
extern "C" {
    #[wasm_bindgen(js_name = askForLayout)]
    fn ask_for_layout();

    #[wasm_bindgen(js_name = takeLayout)]
    fn take_layout() -> Option<String>;
}

#[derive(Default)]
pub struct LayoutQuery;

impl LayoutQuery {
    pub fn ask(&mut self) {
        ask_for_layout();
    }

    /// It leaves out a key that Bevy does not know, or that types several characters.
    pub fn take_answer(&mut self) -> Option<Vec<(KeyCode, char)>> {
        let pairs: Vec<Value> = serde_json::from_str(&take_layout()?).ok()?;
        Some(pairs.into_iter().filter_map(|pair| serde_json::from_value(pair).ok()).collect())
    }
}
