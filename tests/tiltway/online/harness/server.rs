//! A `tiltway serve` process.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// It stops by itself after this many seconds, even if its test is killed.
const LIFETIME: &str = "900";

/// Dropping it kills it, with no warning.
pub struct Server {
    pub url: String,
    pub process: Child,
}

impl Server {
    /// Its log is added to `server.log` in `home`.
    pub fn start(home: &Path, arguments: &[&str]) -> Self {
        std::fs::create_dir_all(home).unwrap();
        let log = File::options().create(true).append(true).open(home.join("server.log")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tiltway"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--json", "--seconds", LIFETIME]).args(arguments);
        command.env("TILTWAY_HOME", home).current_dir(home).stdout(Stdio::piped()).stderr(log);
        let mut process = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let event: Value = serde_json::from_str(&line).unwrap();
        let url = event["url"].as_str().unwrap_or_else(|| panic!("it did not start: {line}")).into();
        Self { url, process }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
