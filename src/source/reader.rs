//! Reads TOML files, and collects their mistakes with the line and column of each.

use std::cell::OnceCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use suggest::{Suggester, look_alike};
use toml::de::DeTable;

use super::{Field, Files, Kind, Outline, Problem, Problems, Severity, Value, decode, has_extension};

mod check;
mod numeric;
mod suggest;
mod value_error;
mod work_out;

/// The largest TOML file that is read.
pub const MAX_TOML_BYTES: u64 = 16 << 20;
/// The limit on the [`Outline::weight`] of all the files together. Parsing that much takes nearly 1 GB.
const MAX_WEIGHT: u64 = 13_000_000;
const MAX_NAMED_FILES: usize = 10_000;
/// A larger file is parsed only as far as its first syntax error, since it could have millions.
const MAX_RECOVERED_BYTES: usize = 1 << 20;
const ZIP_SIGNATURE: &str = "PK\x03\x04";
/// The only files that a suggestion names.
const SUGGESTED_EXTENSIONS: [&str; 8] = ["toml", "glb", "gltf", "ogg", "png", "jpg", "jpeg", "webp"];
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

    /// Where some bytes are of the text that is in quotes here, which is `length` long. If escapes make the file differ
    /// from the text, it gives the whole.
    pub(super) fn within_quotes(self, length: usize, bytes: std::ops::Range<usize>) -> Self {
        if (self.end - self.start) as usize != length + 2 {
            return self;
        }
        let first = self.start as usize + 1;
        self.at(first + bytes.start..first + bytes.end)
    }
}

/// A file that has been read.
struct SourceFile {
    path: PathBuf,
    text: String,
    /// Whether it is plainly of the kind that was expected. If not, it may be anything on the computer that a stage, a
    /// course or a link points to, and no problem shows any of its text.
    may_quote: bool,
    /// Where each newline is.
    newlines: OnceCell<Vec<u32>>,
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
    weight: u64,
    suggester: Suggester,
    /// Whether the file that is being checked is of a format that has arithmetic.
    takes_arithmetic: bool,
    /// Where arithmetic has failed. It is worked out for each copy, and only its first failure is reported.
    failed_formulas: BTreeSet<Span>,
}

impl Reader {
    /// Gives `None` if the file is too broken to say more about it than is already reported.
    pub fn read(&mut self, files: &dyn Files, path: &Path, fields: &'static [Field]) -> io::Result<Option<Value>> {
        let is_named = !self.sources.is_empty();
        // Past a limit, no more files are read.
        self.check_limits()?;
        let bytes = files.read(path, MAX_TOML_BYTES)?;
        if is_named {
            self.named_bytes += bytes.len() as u64;
        }
        let (text, malformed) = decode(&bytes);
        let outline = Outline::of(&text);
        self.weight += outline.weight;
        self.check_limits()?;
        let may_quote = is_of_kind(&outline, fields, is_named);
        let file = Span { file: self.sources.len() as u32, start: 0, end: 0 };
        self.sources.push(SourceFile {
            path: path.to_owned(),
            text: text.to_string(),
            may_quote,
            newlines: OnceCell::new(),
        });
        let table = self.parse(&text, malformed, file).filter(|table| self.is_known_format(table, fields, file));
        if let Some(table) = table {
            match first_unknown_key(&outline, fields).filter(|_| !may_quote) {
                Some(key) => {
                    let help = self.suggester.nearest_or_all(key, fields.iter().map(|field| field.key));
                    self.report(Severity::Error, file.at(outline.keys[key].clone()), "unknown key".into(), help);
                }
                None => return Ok(Some(self.document(&table, fields, file))),
            }
        }
        if is_named && !may_quote {
            return Err(io::Error::other("it does not look like a kit or a goal model"));
        }
        Ok(None)
    }

    fn check_limits(&self) -> io::Result<()> {
        let cause = if self.named_bytes > MAX_TOML_BYTES {
            format!("with it the kits and goal models go past the limit of {} MB", MAX_TOML_BYTES >> 20)
        } else if self.sources.len() > MAX_NAMED_FILES {
            format!("with it the kits and goal models go past the limit of {MAX_NAMED_FILES} files")
        } else if self.weight > MAX_WEIGHT {
            format!("with it the TOML goes past the limit of {MAX_WEIGHT} tokens, counting more for tables and lists")
        } else {
            return Ok(());
        };
        Err(io::Error::new(io::ErrorKind::FileTooLarge, cause))
    }

    /// Reports the syntax errors, if there are any.
    fn parse<'a>(&mut self, text: &'a str, malformed: bool, file: Span) -> Option<DeTable<'a>> {
        if text.starts_with(ZIP_SIGNATURE) {
            let help = "`check` and `play` take a pack. For the other commands, unzip it and name a stage in it";
            self.error_with(file.at(0..0), "this is a pack or another zip, and not a text file", help);
            return None;
        }
        if let Some(at) = text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) {
            self.error_with(file.at(at..at), "this is not UTF-8 text", "save the file as UTF-8");
            return None;
        }
        let errors = match DeTable::parse(text) {
            Ok(table) => return Some(table.into_inner()),
            Err(first) if text.len() > MAX_RECOVERED_BYTES => vec![first],
            Err(_) => DeTable::parse_recoverable(text).1,
        };
        self.syntax_errors(&errors, text, file);
        None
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
        let problem = PendingProblem { severity: Severity::Error, span, message };
        let is_kept = !self.is_full() && !self.found.contains_key(&problem);
        let help = if is_kept { self.suggester.nearest_or_all(name, known) } else { None };
        self.report(Severity::Error, span, problem.message, help);
    }

    /// Reports a file that could not be read. If it is missing, one in its folder with nearly that name is suggested.
    /// The folder is never listed, since a stage can name any folder.
    pub fn unreadable(&mut self, span: Span, files: &dyn Files, path: &Path, error: &io::Error) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if error.kind() != io::ErrorKind::NotFound {
            return self.error(span, format!("cannot read `{name}`: {error}"));
        }
        let mut others = if self.is_full() { Vec::new() } else { files.list(path.parent().unwrap_or(Path::new(""))) };
        others.retain(|other| SUGGESTED_EXTENSIONS.iter().any(|extension| has_extension(Path::new(other), extension)));
        let with_extension = others.iter().find(|other| Path::new(other).file_stem() == path.file_name());
        let meant = with_extension.map_or(&*name, String::as_str);
        let help = self.suggester.nearest(meant, others.iter().map(String::as_str));
        self.report(Severity::Error, span, format!("there is no file `{}`", path.display()), help);
    }

    /// Whether further errors will only be counted.
    pub fn is_full(&self) -> bool {
        self.errors >= MAX_PROBLEMS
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
            let Entry::Vacant(new) = self.found.entry(PendingProblem { severity, span, message }) else { return };
            new.insert(help);
        }
        if is_error {
            self.errors += 1;
        }
    }

    fn locate(&self, pending: &PendingProblem, help: &Option<String>) -> Problem {
        let span = pending.span;
        let SourceFile { path, text, may_quote, newlines } = &self.sources[span.file as usize];
        let newlines = newlines.get_or_init(|| text.match_indices('\n').map(|(at, _)| at as u32).collect());
        let (before, after) = text.split_at(text.floor_char_boundary(span.start as usize));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let column = lead.chars().count();
        let shown = column.min(EXCERPT_REACH);
        let marked = rest[..rest.floor_char_boundary(span.end.saturating_sub(span.start) as usize)].chars().count();
        let excerpt = lead.chars().skip(column - shown).chain(rest.chars().take(EXCERPT_REACH));
        Problem {
            severity: pending.severity,
            file: path.clone(),
            line: newlines.partition_point(|&newline| newline < span.start) + 1,
            column: column + 1,
            message: pending.message.clone(),
            help: help.clone(),
            excerpt: if *may_quote { excerpt.collect() } else { String::new() },
            underline: shown..shown + marked.min(EXCERPT_REACH),
        }
    }
}

/// Whether a file has two of a description's keys, and one of them is a table, a list or a choice. A file that another
/// names must also have no more keys that are unknown, so that a stage is not taken for a kit.
fn is_of_kind(outline: &Outline, fields: &[Field], is_named: bool) -> bool {
    let known: Vec<_> = fields.iter().filter(|field| outline.keys.contains_key(field.key)).collect();
    let is_telling = |kind: &Kind| matches!(kind, Kind::Table(_) | Kind::List(_) | Kind::Names(_) | Kind::Choice(_));
    let has_structure = known.iter().any(|field| is_telling(&field.kind));
    let unknown = outline.keys.len() - known.len();
    known.len() >= 2 && has_structure && (!is_named || unknown <= known.len())
}

fn first_unknown_key<'a>(outline: &Outline<'a>, fields: &[Field]) -> Option<&'a str> {
    let unknown = outline.keys.iter().filter(|(key, _)| fields.iter().all(|field| field.key != **key));
    unknown.min_by_key(|(_, bytes)| bytes.start).map(|(key, _)| *key)
}
