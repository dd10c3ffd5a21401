//! Text that goes into a file that will be shared.

use jiff::Timestamp;

/// The most characters in a tester's note.
pub const MAX_NOTE: usize = 2000;
/// The most characters in a name or an id.
const MAX_LABEL: usize = 200;

pub(super) fn clip(text: &str, most: usize) -> String {
    text.chars().take(most).collect()
}

pub(super) fn label(text: &str) -> String {
    clip(text, MAX_LABEL)
}

pub(super) fn is_label(text: &str) -> bool {
    text.chars().count() <= MAX_LABEL
}

/// Writes `~` for the user's own folder, and `USER` for their name wherever else it is part of a path.
pub fn anonymise(text: &str) -> String {
    let home = std::env::home_dir().filter(|home| home.parent().is_some()).unwrap_or_default();
    let names = ["USER", "USERNAME", "LOGNAME"].into_iter().filter_map(|variable| std::env::var(variable).ok());
    let names = names.chain(home.file_name().map(|name| name.to_string_lossy().into_owned()));
    hide(text, &home.to_string_lossy(), names)
}

fn hide(text: &str, home: &str, names: impl Iterator<Item = String>) -> String {
    // A path in a panic message has its backslashes doubled.
    let mut text = replace_whole(text, &home.replace('\\', r"\\"), "~");
    text = replace_whole(&text, home, "~");
    for name in names.filter(|name| !name.is_empty()) {
        for slash in ['/', '\\'] {
            text = replace_whole(&text, &format!("{slash}{name}"), &format!("{slash}USER"));
        }
    }
    text
}

/// Replaces `word` in any case, except where more letters follow it.
fn replace_whole(text: &str, word: &str, with: &str) -> String {
    let mut replaced = String::new();
    let mut done = 0;
    for (at, _) in text.to_ascii_lowercase().match_indices(&word.to_ascii_lowercase()) {
        let end = at + word.len();
        if !word.is_empty() && !text[end..].starts_with(char::is_alphanumeric) {
            replaced.extend([&text[done..at], with]);
            done = end;
        }
    }
    replaced + &text[done..]
}

/// Seconds since 1970 as `2001-09-09 01:46:40`, in UTC.
pub(super) fn date(seconds: u64) -> String {
    timestamp(seconds).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// Seconds since 1970. A file can claim any number, so one past the calendar's end gives the end.
pub(super) fn timestamp(seconds: u64) -> Timestamp {
    let in_calendar = i64::try_from(seconds).ok().and_then(|seconds| Timestamp::from_second(seconds).ok());
    in_calendar.unwrap_or(Timestamp::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homes_and_user_names_are_hidden_in_paths_and_nowhere_else() {
        let hidden = |text, home| hide(text, home, ["ada".to_owned(), String::new()].into_iter());
        assert_eq!(hidden("/home/ada/a.toml, /home/adam/b", "/home/ada"), "~/a.toml, /home/adam/b");
        assert_eq!(
            hidden("/media/ada/stick and /mnt/c/Users/Ada", "/home/ada"),
            "/media/USER/stick and /mnt/c/Users/USER"
        );
        assert_eq!(hidden(r#""C:\\Users\\Ada\\x" c:\users\ada D:\ada\y"#, r"C:\Users\Ada"), r#""~\\x" ~ D:\USER\y"#);
        assert_eq!(hidden("ada in Canada, é/", ""), "ada in Canada, é/");
    }

    #[test]
    fn dates_follow_the_calendar() {
        assert_eq!(date(0), "1970-01-01 00:00:00");
        assert_eq!(date(1_000_000_000), "2001-09-09 01:46:40");
        assert_eq!(date(1_709_251_199), "2024-02-29 23:59:59");
        assert_eq!(date(4_107_542_400), "2100-03-01 00:00:00");
    }

    #[test]
    fn a_time_past_the_calendar_is_shown_as_its_last_year() {
        assert!(date(1 << 40).starts_with("9999-"));
        assert!(date(u64::MAX).starts_with("9999-"));
    }
}
