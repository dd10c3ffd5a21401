//! Edits of many values at once, each of which parses the file only once.

use super::{Document, block};
use crate::stage::edit::address::{Address, AddressPart};
use crate::stage::edit::data::dotted;
use crate::stage::edit::splice::Splicer;
use crate::stage::edit::tree::{Notation, SyntaxNode};
use crate::stage::edit::{Data, Edited, Refusal};

impl Document {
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
