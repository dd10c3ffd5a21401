//! Lists that are written with one item to a line, such as a map's rows.

use super::tree::Notation;
use super::{Address, Data, Document, Edited};

const INDENT: &str = "  ";

impl Document {
    /// Whether a value is written after an `=`, or in a list that is.
    pub(super) fn is_inline(&self, address: &Address) -> bool {
        self.node(address).is_ok_and(|node| node.notation == Notation::Inline)
    }

    /// Adds to the end of a list, on a line of its own.
    pub(super) fn push_line(&mut self, list: &Address, data: &Data) -> Edited {
        self.break_lines(list)?;
        let last = self.node(list).ok().and_then(|node| node.children.last()).map(|(_, last)| last);
        if let Some(last) = last.filter(|last| last.notation == Notation::Inline)
            && let Some(indent) = self.indent_before(last.span.start)
            && !self.text()[last.span.end..].trim_start().starts_with(',')
        {
            let end = last.span.end;
            return self.apply(vec![(end..end, format!(",\n{indent}{data}"))]);
        }
        self.push(list, data)
    }

    /// Adds to the front of an inline list that has items, on a line of its own.
    pub(super) fn push_first_line(&mut self, list: &Address, data: &Data) -> Edited {
        self.break_lines(list)?;
        let start = self.node(&list.item(0))?.span.start;
        let gap = self.indent_before(start).map_or(" ".into(), |indent| format!("\n{indent}"));
        self.apply(vec![(start..start, format!("{data},{gap}"))])
    }

    /// Gives each item a line, if the list is all on one. Such a list has no comments in it.
    pub(super) fn break_lines(&mut self, list: &Address) -> Edited {
        let Ok(node) = self.node(list) else { return Ok(()) };
        let text = self.text();
        if node.notation != Notation::Inline || node.children.is_empty() || text[node.span.clone()].contains('\n') {
            return Ok(());
        }
        let lines: String =
            node.children.iter().map(|(_, item)| format!("{INDENT}{},\n", &text[item.span.clone()])).collect();
        self.apply(vec![(node.span.clone(), format!("[\n{lines}]"))])
    }

    /// The white space before a place, if nothing else is before it on its line.
    fn indent_before(&self, at: usize) -> Option<&str> {
        let (_, before) = self.text()[..at].rsplit_once('\n')?;
        before.trim().is_empty().then_some(before)
    }
}
