//! When a replay was made. The replay itself does not say.

use std::path::Path;

use jiff::Timestamp;

use crate::game::platform::files;

/// A time in microseconds has this many digits, from the year 2001 to 2286.
const DIGITS: usize = 16;
const MINUTES_A_DAY: i64 = 24 * 60;

/// The game begins a replay's name with the time, which outlasts copying. Any other goes by its file's date.
///
/// It blocks, so call it from a task.
pub fn of_file(file: &Path) -> Option<Timestamp> {
    in_name(file).or_else(|| files::modified(file))
}

fn in_name(file: &Path) -> Option<Timestamp> {
    let (number, _) = file.file_name()?.to_str()?.split_once('-')?;
    let microseconds = number.parse().ok().filter(|_| number.len() == DIGITS)?;
    Timestamp::from_microsecond(microseconds).ok()
}

/// Its age within the first day, and after that its date in UTC.
pub fn words(made: Timestamp, now: Timestamp) -> String {
    match now.duration_since(made).as_mins() {
        0 => "Just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..MINUTES_A_DAY => format!("{} h ago", minutes / 60),
        _ => made.strftime("%-d %b %Y").to_string(),
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;

    #[test]
    fn a_recent_run_has_an_age_and_any_other_a_date() {
        let now: Timestamp = "2026-03-05T12:00:00Z".parse().unwrap();
        let written = [59, 60, 3599, 3600, 86_399, 86_400, -86_400]
            .map(|seconds| words(now - SignedDuration::from_secs(seconds), now));
        assert_eq!(written, ["Just now", "1 min ago", "59 min ago", "1 h ago", "23 h ago", "4 Mar 2026", "6 Mar 2026"]);
    }
}
