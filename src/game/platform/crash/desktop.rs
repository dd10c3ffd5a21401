//! The terminal is told now, and a mark is left for the next start.

use std::io;
use std::path::PathBuf;

use tiltway::playtest::anonymise;

use crate::game::platform::console;
use crate::game::platform::storage::Storage;

pub fn announce_crash(report: io::Result<PathBuf>, storage: &Storage) {
    let outcome = match report {
        Ok(path) => {
            _ = storage.mark_crash(&anonymise(&path.to_string_lossy()));
            format!("Please send this report: {}", path.display())
        }
        Err(error) => format!("Its report could not be saved in {}: {error}", storage.outbox().display()),
    };
    console::print_error(format_args!("Tiltway has crashed. {outcome}"));
}
