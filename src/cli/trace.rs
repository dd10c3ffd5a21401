//! What `--trace` prints: a line of JSON for each tick.

use std::io::{self, BufWriter, StdoutLock, Write};

use serde_json::json;
use tiltway::scene::TICK_RATE;
use tiltway::sim::{EventKind, State};
use tiltway::source::printable;
use tiltway::stage::Stage;

use super::Done;
use super::console::unless_closed;

/// It stops printing at the first failure, and keeps that for the end, so that the run is still finished and saved.
pub struct Trace {
    out: BufWriter<StdoutLock<'static>>,
    written: io::Result<()>,
}

impl Trace {
    pub fn new() -> Self {
        Self { out: BufWriter::new(io::stdout().lock()), written: Ok(()) }
    }

    /// Prints a lone ball's tick.
    pub fn print(&mut self, stage: &Stage, state: &State) {
        self.print_line(&trace_line(stage, state));
    }

    pub fn print_line(&mut self, line: &serde_json::Value) {
        if self.written.is_ok() {
            self.written = writeln!(self.out, "{}", printable(&line.to_string()));
        }
    }

    pub fn finish(mut self) -> Done {
        unless_closed(self.written.and_then(|()| self.out.flush()))
    }
}

fn trace_line(stage: &Stage, state: &State) -> serde_json::Value {
    let events = state.events().iter().filter_map(|event| {
        let kind = match event.kind {
            EventKind::Touch => "touch",
            EventKind::Enter => "enter",
            EventKind::Exit => "exit",
            EventKind::Collect => "collect",
            _ => return None,
        };
        Some(json!({ "kind": kind, "object": stage.objects[event.object].id }))
    });
    json!({
        "tick": state.tick(),
        "time": f64::from(state.tick()) / f64::from(TICK_RATE),
        "position": state.position(),
        "velocity": state.velocity(),
        "down": state.down(),
        "events": events.collect::<Vec<_>>(),
    })
}
