//! Where each value is in the text, and how it is written.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::address::Step;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// After an `=`, or in a list that is.
    Inline,
    /// A `[table]`, a `[[table]]` or the file, with a line for each key.
    Block,
    /// A table or list that only its members' dotted keys or headers make.
    Implied,
}

#[derive(Debug)]
pub(super) struct Node {
    pub form: Form,
    /// Of the value or, for a block, its header.
    pub span: Range<usize>,
    pub children: Vec<(Step, Node)>,
}

impl Node {
    pub fn of_file(table: &DeTable, text: &str) -> Self {
        Self { form: Form::Block, span: 0..0, children: children_of(table, text) }
    }

    fn of(value: &DeValue, span: Range<usize>, text: &str) -> Self {
        let (form, children) = match value {
            DeValue::Table(table) => match text.as_bytes().get(span.start) {
                Some(b'{') => (Form::Inline, children_of(table, text)),
                Some(b'[') => (Form::Block, children_of(table, text)),
                _ => (Form::Implied, children_of(table, text)),
            },
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Self::of(item.get_ref(), item.span(), text));
                let children: Vec<_> = items.enumerate().map(|(index, item)| (Step::Item(index), item)).collect();
                let has_headers = children.first().is_some_and(|(_, first)| first.form == Form::Block);
                (if has_headers { Form::Implied } else { Form::Inline }, children)
            }
            _ => (Form::Inline, Vec::new()),
        };
        Self { form, span, children }
    }

    /// This node and each below it on the way, for as far as the way exists.
    pub fn trail(&self, way: &[Step]) -> Vec<&Self> {
        let mut steps = way.iter();
        std::iter::successors(Some(self), |node| node.child(steps.next()?)).collect()
    }

    pub fn find(&self, way: &[Step]) -> Option<&Self> {
        way.iter().try_fold(self, Self::child)
    }

    fn child(&self, step: &Step) -> Option<&Self> {
        let child = match step {
            Step::Item(index) => self.children.get(*index).filter(|child| child.0 == *step),
            Step::Key(_) => self.children.iter().find(|child| child.0 == *step),
        };
        child.map(|child| &child.1)
    }

    /// The values that are written directly in it, dotted ones too, in order.
    pub fn members(&self) -> Vec<&Self> {
        let mut members = Vec::new();
        for (_, child) in &self.children {
            match child.form {
                Form::Inline => members.push(child),
                Form::Implied => members.extend(child.members()),
                Form::Block => {}
            }
        }
        members.sort_by_key(|member| member.span.start);
        members
    }

    /// Where the last thing written for it ends, with its sub-tables.
    pub fn end(&self) -> usize {
        let below = self.children.iter().filter(|_| self.form != Form::Inline).map(|(_, child)| child.end());
        below.fold(self.span.end, usize::max)
    }

    /// The way to the last stretch of text that can be cut out of it by itself.
    pub fn last_piece(&self) -> Vec<Step> {
        let apart = self.children.iter().filter(|(_, child)| self.form == Form::Implied || child.has_header());
        let last = apart.max_by_key(|(_, child)| child.end());
        last.map_or(Vec::new(), |(step, child)| [vec![step.clone()], child.last_piece()].concat())
    }

    fn has_header(&self) -> bool {
        match self.form {
            Form::Implied => self.children.iter().any(|(_, child)| child.has_header()),
            form => form == Form::Block,
        }
    }
}

fn children_of(table: &DeTable, text: &str) -> Vec<(Step, Node)> {
    let children = table.iter();
    children
        .map(|(key, value)| (Step::Key(key.get_ref().to_string()), Node::of(value.get_ref(), value.span(), text)))
        .collect()
}
