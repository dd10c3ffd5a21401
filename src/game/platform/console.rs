//! The terminal that the game was started from. Its reader may have gone, which is no reason to stop the game.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use tiltway::source::printable;

pub fn print(line: impl Display) {
    _ = writeln!(stdout(), "{}", printable(&line.to_string()));
}

pub fn print_error(line: impl Display) {
    _ = writeln!(stderr(), "{}", printable(&line.to_string()));
}
