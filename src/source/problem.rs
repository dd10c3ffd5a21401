//! Mistakes in files, and how they are printed.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// One mistake in a file: where it is, its cause and what to try.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub severity: Severity,
    pub file: PathBuf,
    /// Lines and columns count from 1.
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub help: Option<String>,
    /// The source line, or the part of a long one that holds the mistake.
    #[serde(skip)]
    pub(super) excerpt: String,
    /// The characters of `excerpt` to underline.
    #[serde(skip)]
    pub(super) underline: std::ops::Range<usize>,
}

impl Problem {
    /// An error about a file as a whole.
    pub fn in_file(file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: file.into(),
            line: 1,
            column: 1,
            message: message.into(),
            help: None,
            excerpt: String::new(),
            underline: 0..0,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let file = printable(&self.file.to_string_lossy());
        write!(out, "{file}:{}:{}: {severity}: {}", self.line, self.column, blanked(&self.message))?;
        if !self.excerpt.is_empty() {
            let indent = " ".repeat(self.underline.start);
            let marks = "^".repeat(self.underline.len().max(1));
            write!(out, "\n{:>5} | {}\n      | {indent}{marks}", self.line, blanked(&self.excerpt))?;
        }
        if let Some(help) = &self.help {
            write!(out, "\n      = help: {}", blanked(help))?;
        }
        Ok(())
    }
}

/// One line that is safe to show on a terminal. Each control character becomes an escape, such as `\u001b`.
///
/// JSON reads those escapes, so a line of JSON keeps its meaning.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line
}

/// Like [`printable`], but each character keeps its column.
fn blanked(text: &str) -> String {
    text.replace(is_control, " ")
}

/// Whether a character can give a terminal a command, end a line, or change the order in which text is shown.
fn is_control(character: char) -> bool {
    let separates_lines = matches!(character, '\u{2028}' | '\u{2029}');
    let sets_direction =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || separates_lines || sets_direction
}

/// Every mistake found in a file and in those that it names, in order of position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problems(pub Vec<Problem>);

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}
