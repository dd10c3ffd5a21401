//! Works out the smallest change of text that adds or removes a value, in the style of its neighbours.

use std::ops::Range;

use super::tree::{Notation, SyntaxNode};

/// A stretch of text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

/// A file's text, for which it works out splices.
#[derive(Clone, Copy)]
pub(super) struct Splicer<'a>(pub &'a str);

impl Splicer<'_> {
    /// All of a value or of a block, with a block's sub-tables.
    pub fn extent(self, node: &SyntaxNode) -> Range<usize> {
        node.span.start..if node.notation == Notation::Inline { node.span.end } else { self.line_end(node.end()) }
    }

    /// Adds `written` to `host`, after one of its members or else as its first.
    pub fn add(self, host: &SyntaxNode, after: Option<&SyntaxNode>, written: &str) -> Splice {
        let insert = |at: usize, text: String| (at..at, text);
        match (host.notation, after) {
            (Notation::Inline, Some(after)) => {
                let start = self.start_of(host, after);
                match self.lone_line_end(start, after.span.end) {
                    Some(end) => insert(end, format!("\n{}{written},", self.indent(start))),
                    None => insert(after.span.end, format!(", {written}")),
                }
            }
            (Notation::Inline, None) if self.0[host.span.start..].starts_with('{') => {
                insert(host.span.start + 1, format!(" {written} "))
            }
            (Notation::Inline, None) => insert(host.span.start + 1, written.into()),
            (_, None) if host.span.is_empty() => insert(0, format!("{written}\n")),
            (_, after) => {
                let span = &after.unwrap_or(host).span;
                insert(self.line_end(span.end), format!("\n{}{written}", self.indent(span.start)))
            }
        }
    }

    /// Adds a block after another, or else at the end of the file. It gets a blank line above it if the other has one.
    pub fn add_block(self, after: Option<&SyntaxNode>, written: &str) -> Splice {
        let at = self.line_end(after.map_or(self.0.trim_end().len(), SyntaxNode::end));
        let is_tight = after.is_some_and(|after| {
            let above = self.0[..self.line_start(after.span.start)].lines().next_back().unwrap_or_default().trim();
            !above.is_empty() && !above.starts_with('#')
        });
        (at..at, format!("{}{written}", if is_tight { "\n" } else { "\n\n" }))
    }

    /// Cuts a value, with its key and its comma or its line, out of `host`.
    pub fn cut(self, host: &SyntaxNode, node: &SyntaxNode) -> Vec<Splice> {
        if host.notation == Notation::Inline {
            return self.cut_inline(host, node);
        }
        let lines = self.lines(node.span.start, node.end());
        let above = self.line_start(lines.start);
        let follows_a_blank = node.notation == Notation::Block && above > 0 && above == lines.start;
        vec![erase(if follows_a_blank { self.lines(above, node.end()) } else { lines })]
    }

    fn cut_inline(self, host: &SyntaxNode, node: &SyntaxNode) -> Vec<Splice> {
        let members = host.members();
        let start = self.start_of(host, node);
        let end = node.span.end;
        let has_no_comment = |gap: &Range<usize>| !self.0[gap.clone()].contains('#');
        let inside = host.span.start + 1..host.span.end - 1;
        if members.len() == 1 && has_no_comment(&(inside.start..start)) && has_no_comment(&(end..inside.end)) {
            return vec![erase(inside)];
        }
        if self.lone_line_end(start, end).is_some() {
            return vec![erase(self.lines(start, end))];
        }
        let before = members.iter().rfind(|member| member.span.end <= start).map(|before| before.span.end..start);
        if let Some(gap) = before.filter(has_no_comment) {
            return vec![erase(gap.start..end)];
        }
        let next = self.skip(end, &[]);
        let comma =
            self.0[next..].strip_prefix(',').map(|rest| next..self.0.len() - rest.trim_start_matches(' ').len());
        std::iter::once(start..end).chain(comma).map(erase).collect()
    }

    /// Where a member of an inline table or list begins, with its key.
    fn start_of(self, host: &SyntaxNode, member: &SyntaxNode) -> usize {
        let before = host.members().into_iter().rfind(|other| other.span.start < member.span.start);
        self.skip(before.map_or(host.span.start + 1, |before| before.span.end), &[','])
    }

    /// The first place from `at` that is not white space, a comment or one of `also`.
    fn skip(self, at: usize, also: &[char]) -> usize {
        let mut rest = &self.0[at..];
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || also.contains(&c));
            match rest.strip_prefix('#').and_then(|comment| comment.split_once('\n')) {
                Some((_, after)) => rest = after,
                None => return self.0.len() - rest.len(),
            }
        }
    }

    /// The end of the line, if a member has its lines to itself but for its comma and a comment.
    fn lone_line_end(self, start: usize, end: usize) -> Option<usize> {
        let rest = self.0[end..self.line_end(end)].trim_start().strip_prefix(',')?.trim_start();
        let is_first = self.0[self.line_start(start)..start].trim().is_empty();
        (is_first && (rest.is_empty() || rest.starts_with('#'))).then(|| self.line_end(end))
    }

    /// Whole lines with the break before them or, at the top of the file, the one after.
    fn lines(self, from: usize, to: usize) -> Range<usize> {
        match self.line_start(from) {
            0 => 0..self.0[to..].find('\n').map_or(self.0.len(), |end| to + end + 1),
            start => self.line_end(self.line_start(start - 1))..self.line_end(to),
        }
    }

    fn indent(self, at: usize) -> String {
        self.0[self.line_start(at)..].chars().take_while(|c| matches!(c, ' ' | '\t')).collect()
    }

    fn line_start(self, at: usize) -> usize {
        self.0[..at].rfind('\n').map_or(0, |before| before + 1)
    }

    fn line_end(self, at: usize) -> usize {
        at + self.0[at..].lines().next().map_or(0, str::len)
    }
}

fn erase(range: Range<usize>) -> Splice {
    (range, String::new())
}
