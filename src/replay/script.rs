//! Plain text scripts of stick moves.

use std::path::Path;

use crate::math::DVec2;
use crate::scene::TICK_RATE;
use crate::sim::{ENDLESS, Input};
use crate::source::{Files, MAX_TOML_BYTES, Problem, Problems, decode};

/// Reads lines of `SECONDS X Y [HEADING]`, each a stick that is held for that long, and gives an input for each tick.
/// A `#` begins a comment.
pub fn read_script(files: &dyn Files, path: &Path) -> Result<Vec<Input>, Problems> {
    let read = files.read(path, MAX_TOML_BYTES);
    let bytes = read.map_err(|error| Problem::in_file(path, format!("cannot read this file: {error}")))?;
    let (mut inputs, mut problems, mut clock) = (Vec::new(), Vec::new(), 0.0);
    for (index, line) in decode(&bytes).0.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        match read_move(line, clock) {
            Ok(None) => {}
            Ok(Some((seconds, input))) => {
                // Rounding the running total keeps short moves from drifting.
                clock += seconds;
                inputs.resize((clock * f64::from(TICK_RATE)).round() as usize, input);
            }
            Err(message) if problems.len() < 100 => {
                let mut problem = Problem::in_file(path, message);
                (problem.line, problem.help) =
                    (index + 1, Some("write SECONDS X Y [HEADING], such as `1.5 0 1`".into()));
                problems.push(problem);
            }
            Err(_) => break,
        }
    }
    if problems.is_empty() { Ok(inputs) } else { Err(Problems(problems)) }
}

fn read_move(line: &str, clock: f64) -> Result<Option<(f64, Input)>, String> {
    let words = line.split('#').next().unwrap_or_default().split_whitespace();
    let number = |word: &str| {
        let number = word.strip_suffix(',').unwrap_or(word).parse().ok().filter(|number: &f64| number.is_finite());
        number
            .ok_or_else(|| format!("`{word}` is not a number: put spaces between numbers, and a point before decimals"))
    };
    let (seconds, stick, heading) = match words.map(number).collect::<Result<Vec<_>, _>>()?[..] {
        [] => return Ok(None),
        [seconds, x, y] => (seconds, DVec2::new(x, y), 0.0),
        [seconds, x, y, heading] => (seconds, DVec2::new(x, y), heading),
        ref numbers => return Err(format!("a move has 3 or 4 numbers, not {}", numbers.len())),
    };
    match () {
        () if seconds < 0.0 => Err("a move cannot last a negative time".into()),
        () if clock + seconds > ENDLESS => Err(format!("the script goes past the limit of {ENDLESS} s")),
        () if stick.abs().max_element() > 1.0 => Err("the stick goes from -1 to 1".into()),
        () => Ok(Some((seconds, Input::new(stick, heading % 360.0)))),
    }
}
