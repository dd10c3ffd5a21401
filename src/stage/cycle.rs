//! The message for things that need each other.

use crate::source::{Reader, Span};

/// Names every member. They are not read once the reader only counts errors.
pub(super) fn report_cycle<'a>(reader: &mut Reader, span: Span, what: &str, members: impl Iterator<Item = &'a str>) {
    if reader.is_full() {
        return reader.error(span, what);
    }
    let mut names: Vec<_> = members.collect();
    names.extend(names.first().copied());
    reader.error(span, format!("{what}, in a cycle: `{}`", names.join("` → `")));
}
