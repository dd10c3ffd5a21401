//! The page asks the browser, which may ask the player first.

use bevy::prelude::Resource;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./clipboard.js")]
extern "C" {
    #[wasm_bindgen(js_name = writeClipboard)]
    fn write_clipboard(text: &str);

    #[wasm_bindgen(js_name = askForClipboard)]
    fn ask_for_clipboard();

    #[wasm_bindgen(js_name = takeClipboard)]
    fn take_clipboard() -> Option<String>;
}

#[derive(Resource, Default)]
pub struct Clipboard;

impl Clipboard {
    pub fn write(&mut self, text: String) {
        write_clipboard(&text);
    }

    pub fn ask(&mut self) {
        ask_for_clipboard();
    }

    /// It is empty if the clipboard holds no text.
    pub fn take_answer(&mut self) -> Option<String> {
        take_clipboard()
    }
}
