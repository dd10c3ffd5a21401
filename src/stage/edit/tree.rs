//! Where each value is in the text, and how it is written.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::address::AddressPart;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Notation {
    /// After an `=`, or in a list that is.
    Inline,
    /// A `[table]`, a `[[table]]` or the file, with a line for each key.
    Block,
    /// A table or list that only its members' dotted keys or headers make.
    Implied,
}

#[derive(Debug)]
pub(super) struct SyntaxNode {
    pub notation: Notation,
    /// Of the value or, for a block, its header.
    pub span: Range<usize>,
    pub children: Vec<(AddressPart, SyntaxNode)>,
}

impl SyntaxNode {
    pub fn of_file(table: &DeTable, text: &str) -> Self {
        Self { notation: Notation::Block, span: 0..0, children: children_of(table, text) }
    }

    fn of(value: &DeValue, span: Range<usize>, text: &str) -> Self {
        let (notation, children) = match value {
            DeValue::Table(table) => match text.as_bytes().get(span.start) {
                Some(b'{') => (Notation::Inline, children_of(table, text)),
                Some(b'[') => (Notation::Block, children_of(table, text)),
                _ => (Notation::Implied, children_of(table, text)),
            },
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Self::of(item.get_ref(), item.span(), text));
                let children: Vec<_> =
                    items.enumerate().map(|(index, item)| (AddressPart::Item(index), item)).collect();
                let has_headers = children.first().is_some_and(|(_, first)| first.notation == Notation::Block);
                (if has_headers { Notation::Implied } else { Notation::Inline }, children)
            }
            _ => (Notation::Inline, Vec::new()),
        };
        Self { notation, span, children }
    }

    /// This node and each below it on the path, for as far as the path exists.
    pub fn trail(&self, path: &[AddressPart]) -> Vec<&Self> {
        let mut parts = path.iter();
        std::iter::successors(Some(self), |node| node.child(parts.next()?)).collect()
    }

    pub fn find(&self, path: &[AddressPart]) -> Option<&Self> {
        path.iter().try_fold(self, Self::child)
    }

    fn child(&self, part: &AddressPart) -> Option<&Self> {
        let child = match part {
            AddressPart::Item(index) => self.children.get(*index).filter(|child| child.0 == *part),
            AddressPart::Key(_) => self.children.iter().find(|child| child.0 == *part),
        };
        child.map(|child| &child.1)
    }

    /// The values that are written directly in it, dotted ones too, in order.
    pub fn members(&self) -> Vec<&Self> {
        let mut members = Vec::new();
        for (_, child) in &self.children {
            match child.notation {
                Notation::Inline => members.push(child),
                Notation::Implied => members.extend(child.members()),
                Notation::Block => {}
            }
        }
        members.sort_by_key(|member| member.span.start);
        members
    }

    /// Where the last thing written for it ends, with its sub-tables.
    pub fn end(&self) -> usize {
        let below = self.children.iter().filter(|_| self.notation != Notation::Inline).map(|(_, child)| child.end());
        below.fold(self.span.end, usize::max)
    }

    /// The path to the last stretch of text that can be cut out of it by itself.
    pub fn last_piece(&self) -> Vec<AddressPart> {
        let apart = self.children.iter().filter(|(_, child)| self.notation == Notation::Implied || child.has_header());
        let last = apart.max_by_key(|(_, child)| child.end());
        last.map_or(Vec::new(), |(part, child)| [vec![part.clone()], child.last_piece()].concat())
    }

    fn has_header(&self) -> bool {
        match self.notation {
            Notation::Implied => self.children.iter().any(|(_, child)| child.has_header()),
            notation => notation == Notation::Block,
        }
    }
}

fn children_of(table: &DeTable, text: &str) -> Vec<(AddressPart, SyntaxNode)> {
    let children = table.iter();
    children
        .map(|(key, value)| {
            (AddressPart::Key(key.get_ref().to_string()), SyntaxNode::of(value.get_ref(), value.span(), text))
        })
        .collect()
}
