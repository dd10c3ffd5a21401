//! Plain text scripts of stick moves.

use std::path::Path;

use crate::math::DVec2;
use crate::scene::TICK_RATE;
use crate::sim::{ENDLESS, Input};
use crate::source::{Files, MAX_TOML_BYTES, Problem, Problems, decode};

const MAX_PROBLEMS: usize = 100;

/// One line of a script.
struct ScriptMove {
    seconds: f64,
    input: Input,
}

#[derive(Debug, thiserror::Error)]
enum ScriptError {
    #[error("`{0}` is not a number: put spaces between numbers, and a point before decimals")]
    NotANumber(String),
    #[error("a move has 3 or 4 numbers, not {0}")]
    WrongCount(usize),
    #[error("a move cannot last a negative time")]
    NegativeTime,
    #[error("the script goes past the limit of {ENDLESS} s")]
    TooLong,
    #[error("the stick goes from -1 to 1")]
    StickOutOfRange,
}

/// Reads lines of `SECONDS X Y [HEADING]`, each a stick that is held for that long, and gives an input for each tick.
/// A `#` begins a comment.
pub fn read_script(files: &dyn Files, path: &Path) -> Result<Vec<Input>, Problems> {
    let read = files.read(path, MAX_TOML_BYTES);
    let bytes = read.map_err(|error| Problem::in_file(path, format!("cannot read this file: {error}")))?;
    let mut inputs = Vec::new();
    let mut problems = Vec::new();
    let mut clock = 0.0;
    let (text, _) = decode(&bytes);
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        match read_move(line, clock) {
            Ok(None) => {}
            Ok(Some(ScriptMove { seconds, input })) => {
                // Rounding the running total keeps short moves from drifting.
                clock += seconds;
                inputs.resize((clock * f64::from(TICK_RATE)).round() as usize, input);
            }
            Err(error) if problems.len() < MAX_PROBLEMS => {
                let mut problem = Problem::in_file(path, error.to_string());
                problem.line = index + 1;
                problem.help = Some("write SECONDS X Y [HEADING], such as `1.5 0 1`".into());
                problems.push(problem);
            }
            Err(_) => break,
        }
    }
    if problems.is_empty() { Ok(inputs) } else { Err(Problems(problems)) }
}

/// Reads a line that begins `clock` seconds into the script. A blank one gives `None`.
fn read_move(line: &str, clock: f64) -> Result<Option<ScriptMove>, ScriptError> {
    let words = line.split('#').next().unwrap_or_default().split_whitespace();
    let numbers = words.map(read_number).collect::<Result<Vec<_>, _>>()?;
    let [seconds, x, y, heading] = match numbers[..] {
        [] => return Ok(None),
        [seconds, x, y] => [seconds, x, y, 0.0],
        [seconds, x, y, heading] => [seconds, x, y, heading],
        _ => return Err(ScriptError::WrongCount(numbers.len())),
    };
    let stick = DVec2::new(x, y);
    if seconds < 0.0 {
        return Err(ScriptError::NegativeTime);
    }
    if clock + seconds > ENDLESS {
        return Err(ScriptError::TooLong);
    }
    if stick.abs().max_element() > 1.0 {
        return Err(ScriptError::StickOutOfRange);
    }
    Ok(Some(ScriptMove { seconds, input: Input::new(stick, heading % 360.0) }))
}

/// A finite number, which may have a comma after it.
fn read_number(word: &str) -> Result<f64, ScriptError> {
    match word.strip_suffix(',').unwrap_or(word).parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(ScriptError::NotANumber(word.into())),
    }
}
