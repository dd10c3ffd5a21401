//! The terminal that the game was started from, or a browser's console.

use std::fmt::Display;

use tiltway::source::printable;

pub fn print(line: impl Display) {
    host::log(&printable(&line.to_string()));
}

pub fn print_error(line: impl Display) {
    host::warn(&printable(&line.to_string()));
}

/// A terminal's reader may have gone, which is no reason to stop the game.
#[cfg(not(web))]
mod host {
    use std::io::{Write, stderr, stdout};

    pub fn log(line: &str) {
        _ = writeln!(stdout(), "{line}");
    }

    pub fn warn(line: &str) {
        _ = writeln!(stderr(), "{line}");
    }
}

#[cfg(web)]
mod host {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(js_namespace = console)]
    extern "C" {
        pub fn log(line: &str);
        pub fn warn(line: &str);
    }
}
