//! A panic ends the program in a browser, but its page is still there to offer the report.

use std::io;
use std::path::PathBuf;

use crate::game::platform::storage::Storage;
use crate::game::platform::{console, page};

pub fn announce_crash(report: io::Result<PathBuf>, _: &Storage) {
    if let Err(error) = report.and_then(|path| page::offer_crash_report(&path)) {
        console::print_error(format_args!("Tiltway has crashed. Its report could not be made: {error}"));
    }
}
