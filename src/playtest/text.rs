//! Text that goes into a file that will be shared.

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
    let homes = [home.replace('\\', r"\\"), home.to_owned()];
    let text = homes.iter().fold(text.to_owned(), |text, home| replace_whole(&text, home, "~"));
    let in_paths =
        names.filter(|name| !name.is_empty()).flat_map(|name| ['/', '\\'].map(|slash| (slash, name.clone())));
    in_paths.fold(text, |text, (slash, name)| replace_whole(&text, &format!("{slash}{name}"), &format!("{slash}USER")))
}

/// Replaces `word` in any case, except where more letters follow it.
fn replace_whole(text: &str, word: &str, with: &str) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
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
    // Counted in eras of 400 years that begin on 1 March, so that a leap day is a year's last.
    let days = seconds / 86_400 + 719_468;
    let (era, in_era) = (days / 146_097, days % 146_097);
    let year = (in_era - in_era / 1460 + in_era / 36_524 - in_era / 146_096) / 365;
    let in_year = in_era - (365 * year + year / 4 - year / 100);
    let from_march = (5 * in_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, in_year - (153 * from_march + 2) / 5 + 1);
    let year = era * 400 + year + u64::from(month <= 2);
    format!("{year}-{month:02}-{day:02} {:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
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
}
