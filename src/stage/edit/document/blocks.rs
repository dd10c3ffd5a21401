//! Edits of many values at once, which parse the file only once, or else are limited.

use super::{Document, block};
use crate::stage::edit::address::{Address, AddressPart};
use crate::stage::edit::data::dotted;
use crate::stage::edit::splice::Splicer;
use crate::stage::edit::tree::{Notation, SyntaxNode};
use crate::stage::edit::{Data, Edited, Refusal};

/// For an edit that parses the file for each object: the most that their count, times the file's bytes, may come to.
const MOST_WORK: usize = 50_000_000;

impl Document {
    /// Refuses an edit of so many objects, one at a time, that it would take long. Only the game needs this, and it may
    /// change in any release.
    #[doc(hidden)]
    pub fn check_size_of_edit(&self, objects: usize) -> Edited {
        check_work(objects, self.text.len())
    }

    /// Whether each entry is a `[[block]]` with no table under a header of its own, and so is one stretch of text.
    pub(in crate::stage::edit) fn are_plain_blocks(&self, entries: &[usize]) -> bool {
        let is_plain = |node: &SyntaxNode| node.notation == Notation::Block && node.last_piece().is_empty();
        entries.iter().all(|&entry| self.node(&Address::object(entry)).is_ok_and(is_plain))
    }

    /// The entries are in order.
    pub(in crate::stage::edit) fn remove_entries(&mut self, entries: &[usize]) -> Edited {
        if !self.are_plain_blocks(entries) {
            return entries.iter().rev().try_for_each(|&entry| self.remove(&Address::object(entry)));
        }
        let mut splices = Vec::new();
        let mut end = 0;
        for &entry in entries {
            for (range, nothing) in Splicer(&self.text).cut(self.tree()?, self.node(&Address::object(entry))?) {
                // At the top of the file, two neighbours may claim one line break.
                splices.push((range.start.max(end)..range.end, nothing));
                end = range.end;
            }
        }
        self.apply(splices)
    }

    /// One table of a list, written as a `[[block]]` of the list at `into`. If it is a plain block, it keeps its comments.
    pub(in crate::stage::edit) fn as_block(&self, item: &Address, into: &Address) -> Edited<String> {
        let node = self.node(item)?;
        if node.notation != Notation::Block || !node.last_piece().is_empty() {
            return Ok(block(into, self.data.at(item).ok_or(Refusal::Missing)?));
        }
        let body = &self.text[node.span.end..Splicer(&self.text).extent(node).end];
        Ok(format!("[[{}]]{}", dotted(into.keys()), body.replace("\r\n", "\n")))
    }

    /// Puts tables of another document in a list, after its item `after` or else at its end.
    pub(in crate::stage::edit) fn insert_from(
        &mut self,
        list: &Address,
        after: Option<usize>,
        source: &Self,
        items: &[Address],
    ) -> Edited {
        let count = self.data.at(list).map_or(0, |list| list.items().len());
        let after = after.or(count.checked_sub(1));
        let blocks = items.iter().map(|item| source.as_block(item, list)).collect::<Edited<Vec<_>>>()?.join("\n\n");
        let last = after.map(|after| self.node(&list.item(after))).transpose()?;
        let takes_blocks = self.tree()?.trail(&list.0).iter().all(|node| node.notation != Notation::Inline);
        if takes_blocks {
            return self.apply(vec![Splicer(&self.text).add_block(last, &blocks)]);
        }
        check_work(items.len(), self.text.len() + blocks.len())?;
        for (index, item) in items.iter().enumerate() {
            let data = source.data.at(item).ok_or(Refusal::Missing)?;
            match after {
                Some(after) => self.insert_after(&list.item(after + index), data)?,
                None => self.push(list, data)?,
            }
        }
        Ok(())
    }

    /// Changes values that are text.
    pub(in crate::stage::edit) fn set_texts(&mut self, texts: Vec<(Address, String)>) -> Edited {
        let mut splices = Vec::new();
        for (address, text) in texts {
            splices.push((self.node(&address)?.span.clone(), Data::Text(text).to_string()));
        }
        splices.sort_by_key(|(range, _)| range.start);
        self.apply(splices)
    }

    /// The way to what is written at a line and column, each counted from 1. A key counts as a part of its value, and a
    /// table's header or bracket as the table.
    pub(in crate::stage::edit) fn address_at(&self, line: usize, column: usize) -> Option<Address> {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let at = start + self.text[start..].char_indices().nth(column.saturating_sub(1))?.0;
        let (_, path) = first_to_end_after(self.tree.as_ref()?, at)?;
        Some(Address(path))
    }
}

fn check_work(objects: usize, bytes: usize) -> Edited {
    if objects.saturating_mul(bytes) > MOST_WORK { Err(Refusal::TooManyObjects) } else { Ok(()) }
}

/// Of the values and headers in a node that end after `at`, the first: where it ends, and the way to it.
fn first_to_end_after(node: &SyntaxNode, at: usize) -> Option<(usize, Vec<AddressPart>)> {
    let own = (node.notation != Notation::Implied && node.span.end > at).then(|| (node.span.end, Vec::new()));
    if node.notation == Notation::Inline && (at <= node.span.start || own.is_none()) {
        return own;
    }
    let within = node.children.iter().filter_map(|(part, child)| {
        let (end, mut path) = first_to_end_after(child, at)?;
        path.insert(0, part.clone());
        Some((end, path))
    });
    within.chain(own).min_by_key(|(end, _)| *end)
}
