//! The web page round the game.

use std::io;
use std::path::Path;

use tiltway::disk;
use tiltway::source::{Disk, Files};
use wasm_bindgen::prelude::*;

/// The element that the game is drawn in.
pub const CANVAS: &str = "#game";

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    /// Takes away the progress bar, which covers the game until now.
    #[wasm_bindgen(js_name = showGame)]
    pub fn show_game();

    #[wasm_bindgen(js_name = showCrash)]
    fn show_crash(report_name: &str, report: Vec<u8>);

    #[wasm_bindgen(js_name = nameScreen)]
    pub fn name_screen(name: &str);

    /// Whether the page's address has `?script`, which a program that plays the game adds.
    #[wasm_bindgen(js_name = isScripted)]
    pub fn is_scripted() -> bool;

    #[wasm_bindgen(js_name = listTexts)]
    pub fn list_texts(json: &str);

    /// Whether the player's main pointer is a finger, as on a phone.
    #[wasm_bindgen(js_name = isHandheld)]
    pub fn is_handheld() -> bool;
}

#[wasm_bindgen(raw_module = "./leaving.js")]
extern "C" {
    /// The browser asks before it closes the page, while any reason holds.
    #[wasm_bindgen(js_name = askBeforeLeaving)]
    pub(super) fn ask_before_leaving(reason: &str, holds: bool);
}

/// Covers the game with an apology, and a button that downloads the report. No copy of it is kept.
pub fn offer_crash_report(path: &Path) -> io::Result<()> {
    let report = Disk.read(path, u64::MAX)?.into_owned();
    show_crash(&path.file_name().unwrap_or_default().to_string_lossy(), report);
    disk::remove(path)
}
