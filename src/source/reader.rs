//! Reads TOML files, and collects their mistakes with the line and column of each.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::{Field, Files, Problem, Problems, Severity, Value, decode};

mod check;

pub(crate) const MAX_TOML_BYTES: u64 = 16 << 20;
/// Past this many, more messages help nobody, and finding suggestions for them would be slow.
const MAX_PROBLEMS: usize = 100;
/// An excerpt shows this many characters on each side of where a mistake starts.
const EXCERPT_REACH: usize = 60;

/// A stretch of one of the files that a [`Reader`] has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    file: u32,
    start: u32,
    end: u32,
}

impl Span {
    fn at(self, bytes: std::ops::Range<usize>) -> Self {
        Self { start: bytes.start as u32, end: bytes.end as u32, ..self }
    }
}

/// A file that has been read.
struct SourceFile {
    path: PathBuf,
    text: String,
}

/// A [`Problem`] whose line and column are not yet worked out. These sort in the order in which they are printed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PendingProblem {
    severity: Severity,
    span: Span,
    message: String,
}

/// Reads TOML files against their descriptions, and collects every mistake in them.
#[derive(Default)]
pub(crate) struct Reader {
    sources: Vec<SourceFile>,
    /// Each problem with its help. It is a map because the copies of a repeated object all make the same mistake.
    found: BTreeMap<PendingProblem, Option<String>>,
    errors: usize,
    /// The size of all the files but the first.
    pub named_bytes: u64,
}

impl Reader {
    /// Gives `None` if the file is too broken to say more about it than is already reported.
    pub fn read(&mut self, files: &dyn Files, path: &Path, fields: &'static [Field]) -> io::Result<Option<Value>> {
        let bytes = files.read(path, MAX_TOML_BYTES)?;
        if !self.sources.is_empty() {
            self.named_bytes += bytes.len() as u64;
        }
        if self.named_bytes > MAX_TOML_BYTES {
            let cause = format!("with it the kits and goal models go past the limit of {} MB", MAX_TOML_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        let (text, malformed) = decode(&bytes);
        let file = Span { file: self.sources.len() as u32, start: 0, end: 0 };
        self.sources.push(SourceFile { path: path.to_owned(), text: text.to_string() });
        if let Some(at) = text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) {
            self.error_with(file.at(at..at), "this is not UTF-8 text", "save the file as UTF-8");
            return Ok(None);
        }
        let (table, errors) = DeTable::parse_recoverable(&text);
        if errors.is_empty() {
            return Ok(self.document(table.get_ref(), fields, file));
        }
        self.syntax_errors(&errors, &text, file);
        Ok(None)
    }

    fn syntax_errors(&mut self, errors: &[toml::de::Error], text: &str, file: Span) {
        let mut last_line_start = None;
        for error in errors.iter().take(MAX_PROBLEMS) {
            let span = error.span().unwrap_or(0..0);
            let before = &text[..text.floor_char_boundary(span.start)];
            let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
            // The parser's further complaints about one line only follow from its first.
            if last_line_start == Some(line_start) {
                continue;
            }
            last_line_start = Some(line_start);
            // The parser may stop just before the odd character, or just after it.
            let near = text.floor_char_boundary(span.start.saturating_sub(2))..text.ceil_char_boundary(span.end + 1);
            let help = text[near].chars().find_map(look_alike);
            self.report(Severity::Error, file.at(span), error.message().into(), help);
        }
    }

    /// Like [`read`](Self::read), for the file that the user asked for.
    pub fn read_first(&mut self, files: &dyn Files, path: &Path, fields: &'static [Field]) -> Result<Value, Problems> {
        let read = self.read(files, path, fields);
        let value = read.map_err(|error| Problem::in_file(path, format!("cannot read this file: {error}")))?;
        value.ok_or_else(|| self.problems())
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Severity::Error, span, message.into(), None);
    }

    pub fn error_with(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Severity::Error, span, message.into(), Some(help.into()));
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Severity::Warning, span, message.into(), Some(help.into()));
    }

    /// Reports a name that is none of the `known` ones, and suggests the nearest.
    pub fn unknown<'a>(&mut self, span: Span, message: String, name: &str, known: impl IntoIterator<Item = &'a str>) {
        let help = if self.errors < MAX_PROBLEMS { suggestion(name, known.into_iter().collect()) } else { None };
        self.report(Severity::Error, span, message, help);
    }

    /// Reports a file that could not be read, and suggests one in its folder if it is missing.
    pub fn unreadable(&mut self, span: Span, files: &dyn Files, path: &Path, error: &io::Error) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if error.kind() != io::ErrorKind::NotFound {
            return self.error(span, format!("cannot read `{name}`: {error}"));
        }
        let others = files.list(path.parent().unwrap_or(Path::new("")));
        self.unknown(span, format!("there is no file `{}`", path.display()), &name, others.iter().map(String::as_str));
    }

    pub fn stop_on_errors(&self) -> Result<(), Problems> {
        if self.errors == 0 { Ok(()) } else { Err(self.problems()) }
    }

    pub fn problems(&self) -> Problems {
        let mut problems: Vec<_> = self.found.iter().map(|(pending, help)| self.locate(pending, help)).collect();
        if self.errors > MAX_PROBLEMS {
            problems.push(Problem::in_file(&self.sources[0].path, "there are more errors, which are not shown"));
        }
        Problems(problems)
    }

    fn report(&mut self, severity: Severity, span: Span, message: String, help: Option<String>) {
        let is_error = severity == Severity::Error;
        let count = if is_error { self.errors } else { self.found.len() };
        // Past the limit, a problem is counted but not kept.
        if count < MAX_PROBLEMS {
            let earlier = self.found.insert(PendingProblem { severity, span, message }, help);
            if earlier.is_some() {
                return;
            }
        }
        if is_error {
            self.errors += 1;
        }
    }

    fn locate(&self, pending: &PendingProblem, help: &Option<String>) -> Problem {
        let span = pending.span;
        let SourceFile { path, text } = &self.sources[span.file as usize];
        let (before, after) = text.split_at(text.floor_char_boundary(span.start as usize));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let column = lead.chars().count();
        let shown = column.min(EXCERPT_REACH);
        let marked = rest[..rest.floor_char_boundary(span.end.saturating_sub(span.start) as usize)].chars().count();
        Problem {
            severity: pending.severity,
            file: path.clone(),
            line: before.matches('\n').count() + 1,
            column: column + 1,
            message: pending.message.clone(),
            help: help.clone(),
            excerpt: lead.chars().skip(column - shown).chain(rest.chars().take(EXCERPT_REACH)).collect(),
            underline: shown..shown + marked.min(EXCERPT_REACH),
        }
    }
}

/// Help for a character that looks like an ASCII one, as text pasted from a web page often has.
fn look_alike(character: char) -> Option<String> {
    let (what, remedy) = match character {
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "type a straight one, \""),
        '−' | '–' | '—' => ("a long dash", "type a plain minus, -"),
        '\u{200b}'..='\u{200f}' | '\u{feff}' => ("an invisible character", "delete it"),
        _ if character.is_whitespace() && !character.is_ascii() => ("a special space", "type a plain one"),
        _ => return None,
    };
    Some(format!("there is {what} here (U+{:04X}): {remedy}", u32::from(character)))
}

fn suggestion(name: &str, mut known: Vec<&str>) -> Option<String> {
    known.sort_unstable();
    known.dedup();
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    let similar = known.iter().filter(|other| name.len() < 100 && other.len().abs_diff(name.len()) <= 4 * allowed);
    let nearest = similar.map(|other| (strsim::damerau_levenshtein(&name, &other.to_lowercase()), other)).min();
    match nearest {
        Some((distance, other)) if distance <= allowed => Some(format!("did you mean `{other}`?")),
        _ if (1..=40).contains(&known.len()) => Some(format!("there are: {}", known.join(", "))),
        _ => None,
    }
}
