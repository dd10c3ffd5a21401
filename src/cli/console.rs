//! All that the commands print. Text from a file reaches the terminal only through here, and so only as text.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::Value;
use tiltway::source::{Problems, printable};

use super::{Done, Failure};

/// Prints one line of output.
pub fn say(line: impl Display) -> Done {
    unless_closed(writeln!(io::stdout(), "{}", printable(&line.to_string())))
}

/// A reader that has gone, as `head` does, is no failure and no success: the command goes on, and its work decides.
pub fn unless_closed(written: io::Result<()>) -> Done {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints one line on standard error. If that fails, there is nowhere left to say so.
pub fn complain(line: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub fn warn(message: impl Display) {
    complain(format_args!("warning: {message}"));
}

/// Prints mistakes on standard error. A problem makes its own text safe.
pub fn print_problems(problems: &Problems) {
    for problem in &problems.0 {
        _ = writeln!(io::stderr(), "{problem}");
    }
}

/// Prints why a command, or a part of its work, failed.
pub fn print_failure(failure: &Failure) {
    match failure {
        Failure::Problems(problems) => print_problems(problems),
        Failure::InJson(failure) => print_failure(failure),
        #[cfg(feature = "game")]
        Failure::Several(failures) => {
            for failure in failures {
                print_failure(failure);
            }
        }
        _ => complain(failure),
    }
}

/// The JSON of a command that prints a line for each stage, and no other line.
///
/// The newest line is held back, so that the last can carry the command's `error`.
#[derive(Default)]
pub struct ResultLines {
    held: Option<Value>,
}

impl ResultLines {
    pub fn push(&mut self, line: Value) -> Done {
        self.flush()?;
        self.held = Some(line);
        Ok(())
    }

    /// Prints the line that is held. Call it before more work, so that the line does not wait for that.
    pub fn flush(&mut self) -> Done {
        self.held.take().map_or(Ok(()), say)
    }

    /// Prints the last line, with the failure in it unless it has an `error` of its own.
    pub fn finish(self, done: Done) -> Done {
        let Some(mut line) = self.held else { return done };
        if let Err(failure) = &done
            && line.get("error").is_none()
        {
            line["error"] = failure.to_string().into();
        }
        say(line)?;
        done.map_err(|failure| Failure::InJson(Box::new(failure)))
    }
}
