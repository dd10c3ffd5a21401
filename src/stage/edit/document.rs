mod blocks;

use toml::de::DeTable;

use super::address::{Address, AddressPart};
use super::data::{Data, dotted};
use super::encoding::ByteOrderMark;
use super::history::History;
use super::splice::{Splice, Splicer};
use super::tree::{Notation, SyntaxNode};
use super::{Edited, Refusal};
use crate::source::decode;

/// Tables and lists that mean nothing when they are empty, unlike `bumper = {}`.
const GO_WHEN_EMPTY: [&str; 7] = ["look", "physics", "part", "object", "on", "route", "shortcut"];

/// A TOML file that is being edited. Edits gather into one step of undo until [`settle`](Self::settle) is called.
#[derive(Debug)]
pub struct Document {
    text: String,
    mark: ByteOrderMark,
    data: Data,
    /// `None` while the text is not TOML.
    tree: Option<SyntaxNode>,
    history: History,
    revision: u64,
}

impl Document {
    /// Opens any text. If it is not TOML it has no data, and refuses every edit but [`replace`](Self::replace).
    pub fn from_bytes(bytes: &[u8]) -> Edited<Self> {
        let text = text_of(bytes)?;
        let (data, tree) = parse(&text);
        let history = History::new(&text);
        Ok(Self { text, mark: ByteOrderMark::of(bytes), data, tree, history, revision: 0 })
    }

    /// The file, in the encoding that it came in.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.mark.encode(&self.text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn data(&self) -> &Data {
        &self.data
    }

    /// It goes up whenever the text changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Takes another file's text and encoding, as a step that can be undone.
    pub fn replace(&mut self, bytes: &[u8]) -> Edited {
        let text = text_of(bytes)?;
        self.settle();
        self.adopt(text);
        self.mark = ByteOrderMark::of(bytes);
        self.settle();
        Ok(())
    }

    /// Ends a step of undo.
    pub fn settle(&mut self) {
        self.history.settle(&self.text);
    }

    /// Whether there is no edit since the last step ended. Only the game needs it, and it may change.
    #[doc(hidden)]
    pub fn is_settled(&self) -> bool {
        self.text == self.history.settled
    }

    /// Takes back the edits since the last step ended.
    pub fn abandon(&mut self) {
        self.adopt(self.history.settled.clone());
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        self.history.depths().map(|depth| depth > 0)
    }

    pub fn undo(&mut self) -> bool {
        self.travel(History::undo)
    }

    pub fn redo(&mut self) -> bool {
        self.travel(History::redo)
    }

    /// Makes all of some edits, or none.
    pub fn attempt<T>(&mut self, edits: impl FnOnce(&mut Self) -> Edited<T>) -> Edited<T> {
        let before = self.text.clone();
        let result = edits(self);
        if result.is_err() {
            self.adopt(before);
        }
        result
    }

    /// Writes a value, and any tables that it needs above it.
    pub fn set(&mut self, address: &Address, data: &Data) -> Edited {
        let Some((node, old)) = self.tree()?.find(&address.0).zip(self.data.at(address)) else {
            return self.add_key(address, data);
        };
        if node.notation == Notation::Inline {
            return self.apply(differences(node, old, data));
        }
        self.attempt(|document| {
            if let Some(AddressPart::Item(_)) = address.0.last() {
                document.insert_after(address, data)?;
                document.cut(address)
            } else {
                document.cut(address)?;
                document.add_key(address, data)
            }
        })
    }

    /// Takes a value out, if it is there. The table or list that held it stays.
    pub fn remove(&mut self, address: &Address) -> Edited {
        if self.tree()?.find(&address.0).is_none() {
            return Ok(());
        }
        let parent = address.parent();
        let empty = if matches!(address.0.last(), Some(AddressPart::Item(_))) {
            Data::List(Vec::new())
        } else {
            Data::table([])
        };
        let may_go = parent.0.last().and_then(AddressPart::as_key).is_some_and(|key| GO_WHEN_EMPTY.contains(&key));
        self.attempt(|document| {
            document.cut(address)?;
            if may_go || document.data.at(&parent).is_some() { Ok(()) } else { document.add_key(&parent, &empty) }
        })
    }

    /// Adds to the end of a list, which is made if it is missing.
    pub fn push(&mut self, list: &Address, data: &Data) -> Edited {
        match self.tree()?.find(&list.0) {
            Some(node) if !node.children.is_empty() => self.insert_after(&list.item(node.children.len() - 1), data),
            Some(node) => self.apply(vec![Splicer(&self.text).add(node, None, &data.to_string())]),
            None if *list == Address::TOP.key("object") => {
                self.apply(vec![Splicer(&self.text).add_block(None, &block(list, data))])
            }
            None => self.add_key(list, &Data::List(vec![data.clone()])),
        }
    }

    /// Copies one item of a list, comments and all, to just after another.
    pub fn copy(&mut self, list: &Address, from: usize, after: usize) -> Edited {
        let written = self.text[Splicer(&self.text).extent(self.node(&list.item(from))?)].to_owned();
        self.write_after(&list.item(after), &written)
    }

    pub fn swap(&mut self, list: &Address, a: usize, b: usize) -> Edited {
        let extent = |index| self.node(&list.item(index)).map(|node| Splicer(&self.text).extent(node));
        let first = extent(a.min(b))?;
        let second = extent(a.max(b))?;
        let written = [&second, &first].map(|extent| self.text[extent.clone()].to_owned());
        self.apply([first, second].into_iter().zip(written).collect())
    }

    /// The `[[object]]` that a line and column, each counted from 1, are in.
    pub fn entry_at(&self, line: usize, column: usize) -> Option<usize> {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let at = start + self.text[start..].char_indices().nth(column.saturating_sub(1))?.0;
        let objects = &self.node(&Address::TOP.key("object")).ok()?.children;
        objects.iter().position(|(_, object)| Splicer(&self.text).extent(object).contains(&at))
    }

    /// Undoes or redoes one step, and takes the text that this leaves in the history.
    fn travel(&mut self, way: fn(&mut History) -> bool) -> bool {
        self.settle();
        let has_moved = way(&mut self.history);
        self.abandon();
        has_moved
    }

    fn tree(&self) -> Edited<&SyntaxNode> {
        self.tree.as_ref().ok_or(Refusal::NotToml)
    }

    pub(super) fn node(&self, address: &Address) -> Edited<&SyntaxNode> {
        self.tree()?.find(&address.0).ok_or(Refusal::Missing)
    }

    fn add_key(&mut self, address: &Address, data: &Data) -> Edited {
        let trail = self.tree()?.trail(&address.0);
        let host = trail.iter().rposition(|node| node.notation != Notation::Implied).unwrap_or(0);
        let keys: Vec<_> =
            address.0[host..].iter().map(AddressPart::as_key).collect::<Option<_>>().ok_or(Refusal::Missing)?;
        let nearest = trail[host..].iter().rev().find_map(|node| node.members().pop());
        self.apply(vec![Splicer(&self.text).add(trail[host], nearest, &data.statement(keys))])
    }

    pub(super) fn insert_after(&mut self, item: &Address, data: &Data) -> Edited {
        let written = if self.node(item)?.notation == Notation::Block { block(item, data) } else { data.to_string() };
        self.write_after(item, &written)
    }

    fn write_after(&mut self, item: &Address, written: &str) -> Edited {
        let text = Splicer(&self.text);
        let after = self.node(item)?;
        let splice = match after.notation {
            Notation::Block => text.add_block(Some(after), written),
            _ => text.add(self.node(&item.parent())?, Some(after), written),
        };
        self.apply(vec![splice])
    }

    /// Removes a value's text. A table may be written in several places, which are cut one at a time from the last.
    fn cut(&mut self, address: &Address) -> Edited {
        while let Ok(node) = self.node(address) {
            let piece = [address.0.clone(), node.last_piece()].concat();
            let mut trail = self.tree()?.trail(&piece);
            let node = trail.pop().ok_or(Refusal::Missing)?;
            let host = trail.iter().rfind(|node| node.notation != Notation::Implied).ok_or(Refusal::Missing)?;
            self.apply(Splicer(&self.text).cut(host, node))?;
            if piece == address.0 {
                break;
            }
        }
        Ok(())
    }

    /// The splices are in order.
    pub(super) fn apply(&mut self, splices: Vec<Splice>) -> Edited {
        if splices.is_empty() {
            return Ok(());
        }
        let is_crlf = self.text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
        let mut text = self.text.clone();
        for (range, new) in splices.into_iter().rev() {
            text.replace_range(range, &if is_crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new });
        }
        let (data, tree) = parse(&text);
        self.tree = Some(tree.ok_or(Refusal::Awkward)?);
        self.text = text;
        self.data = data;
        self.revision += 1;
        Ok(())
    }

    fn adopt(&mut self, text: String) {
        if text != self.text {
            (self.data, self.tree) = parse(&text);
            self.text = text;
            self.revision += 1;
        }
    }
}

fn text_of(bytes: &[u8]) -> Edited<String> {
    let (text, malformed) = decode(bytes);
    if malformed { Err(Refusal::NotText) } else { Ok(text.into()) }
}

fn parse(text: &str) -> (Data, Option<SyntaxNode>) {
    match DeTable::parse(text) {
        Ok(table) => (Data::of_table(table.get_ref()), Some(SyntaxNode::of_file(table.get_ref(), text))),
        Err(_) => (Data::table([]), None),
    }
}

pub(super) fn block(list: &Address, data: &Data) -> String {
    [vec![format!("[[{}]]", dotted(list.keys()))], data.block_statements()].concat().join("\n")
}

/// The splices that turn `old` into `new`. In lists of one length, only the items that differ are written again.
fn differences(node: &SyntaxNode, old: &Data, new: &Data) -> Vec<Splice> {
    match (old, new) {
        _ if old == new => Vec::new(),
        (Data::List(old), Data::List(new)) if old.len() == new.len() => {
            let items = node.children.iter().zip(old).zip(new);
            items.flat_map(|(((_, node), old), new)| differences(node, old, new)).collect()
        }
        _ => vec![(node.span.clone(), new.to_string())],
    }
}
