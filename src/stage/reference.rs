//! A format's description as a page of Markdown.

use super::edit::Data;
use crate::source::{Field, Kind, Presence};

/// Only an object has this many keys.
const LARGE_TABLE: usize = 25;

/// A table of keys for each kind of file, followed by one for each table within it. A table is described once.
pub fn reference(files: &[(&str, &[Field])]) -> String {
    let mut page = ReferencePage::default();
    for (title, fields) in files {
        page.text += &format!("\n## {title}\n");
        page.section("", fields);
    }
    page.text
}

#[derive(Default)]
struct ReferencePage {
    text: String,
    /// The keys of each table that has a section, and that section's name.
    described: Vec<(Vec<&'static str>, String)>,
    /// The name and the help of each key of the first large table, and that table's name.
    first_large: Option<(Vec<[&'static str; 2]>, String)>,
}

impl ReferencePage {
    fn section(&mut self, path: &str, fields: &[Field]) {
        let mut below = Vec::new();
        let fields = self.leave_out_known(path, fields);
        if !fields.is_empty() {
            self.text += "\n| key | value | default | meaning |\n|---|---|---|---|\n";
        }
        for field in fields {
            let value = match inner(&field.kind) {
                Some([]) => "`{}`".into(),
                Some(inner) => {
                    let name = self.name(format!("{path}{}", field.key), field, inner, &mut below);
                    format!("[{}](#{})", value(&field.kind), name.replace('.', ""))
                }
                None => value(&field.kind),
            };
            let default = match field.presence {
                Presence::Required => "required".into(),
                Presence::Optional => String::new(),
                Presence::Default(literal) => format!("`{}`", Data::from(literal)),
            };
            self.text += &format!("| `{}` | {value} | {default} | {} |\n", field.key, field.help.replace('|', "\\|"));
        }
        for PendingSection { name, field, inner } in below {
            self.text += &format!("\n### `{name}`\n\n{}\n", field.help);
            self.section(&format!("{name}."), inner);
        }
    }

    /// A tile and a changed copy have most of an object's keys. This says so, and gives their other keys.
    fn leave_out_known<'a>(&mut self, path: &str, fields: &'a [Field]) -> Vec<&'a Field> {
        let label = |field: &Field| [field.key, field.help];
        if fields.len() < LARGE_TABLE {
            return fields.iter().collect();
        }
        let Some((known, name)) = &self.first_large else {
            self.first_large = Some((fields.iter().map(label).collect(), path.trim_end_matches('.').into()));
            return fields.iter().collect();
        };
        let (shared, own): (Vec<_>, Vec<_>) = fields.iter().partition(|field| known.contains(&label(field)));
        if shared.len() < LARGE_TABLE {
            return fields.iter().collect();
        }
        let lacking = known.iter().filter(|known| shared.iter().all(|field| label(field) != **known));
        let lacking: Vec<_> = lacking.map(|[key, _]| format!("`{key}`")).collect();
        self.text += &format!("\nIt takes every key of [`{name}`](#{name}), but for {}.\n", lacking.join(", "));
        own
    }

    /// The name of a table's section. One that has none yet is added to `below`.
    fn name<'a>(
        &mut self,
        own: String,
        field: &'a Field,
        inner: &'a [Field],
        below: &mut Vec<PendingSection<'a>>,
    ) -> String {
        let keys: Vec<_> = inner.iter().flat_map(|field| [field.key, field.help]).collect();
        if let Some((_, name)) = self.described.iter().find(|(known, _)| *known == keys) {
            return name.clone();
        }
        self.described.push((keys, own.clone()));
        below.push(PendingSection { name: own.clone(), field, inner });
        own
    }
}

/// A table that has been linked to, and is described below the current one.
struct PendingSection<'a> {
    name: String,
    field: &'a Field,
    inner: &'a [Field],
}

fn inner(kind: &Kind) -> Option<&[Field]> {
    match kind {
        Kind::Table(fields) => Some(fields),
        Kind::List(of) | Kind::Names(of) => inner(of),
        Kind::Either(kinds) => kinds.iter().find_map(inner),
        _ => None,
    }
}

fn value(kind: &Kind) -> String {
    let range = |min: f64, max: f64| format!("{min} to {max}");
    let plain = match kind {
        Kind::Number { min, max, .. } if *min <= -1e9 && *max >= 1e9 => "any number of".into(),
        Kind::Number { min, max, .. } => range(*min, *max),
        Kind::Whole { min, max } if min == max => min.to_string(),
        Kind::Whole { min, max } => format!("whole, {}", range(*min, *max)),
        Kind::Text | Kind::Name => "text".into(),
        Kind::Object => "an id".into(),
        Kind::Colour => "`\"#rrggbb\"`".into(),
        Kind::Choice(words) => words.iter().map(|word| format!("`\"{word}\"`")).collect::<Vec<_>>().join(", "),
        Kind::Vector { .. } => "`[x, y, z]`".into(),
        Kind::Direction => "`[x, y, z]`, a direction".into(),
        Kind::Pair { .. } => "`[a, b]`".into(),
        Kind::List(of) => format!("a list, each {}", value(of)),
        Kind::Names(of) => format!("by name, {}", value(of)),
        Kind::Either(kinds) => return kinds.iter().map(value).collect::<Vec<_>>().join(", or "),
        Kind::Flag | Kind::Table(_) | Kind::Free => kind.describe(),
    };
    format!("{plain} {}", kind.unit()).trim_end().into()
}
