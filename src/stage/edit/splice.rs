//! Works out the smallest change of text that adds or removes a value, in the style of its neighbours.

use std::ops::Range;

use super::tree::{Form, Node};

/// A stretch of text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

#[derive(Clone, Copy)]
pub(super) struct Text<'a>(pub &'a str);

impl Text<'_> {
    /// All of a value or of a block, with a block's sub-tables.
    pub fn extent(self, node: &Node) -> Range<usize> {
        node.span.start..if node.form == Form::Inline { node.span.end } else { self.line_end(node.end()) }
    }

    /// Adds `written` to `host`, after one of its members or else as its first.
    pub fn add(self, host: &Node, after: Option<&Node>, written: &str) -> Splice {
        let insert = |at: usize, text: String| (at..at, text);
        match (host.form, after) {
            (Form::Inline, Some(after)) => {
                let start = self.start_of(host, after);
                match self.lone_line_end(start, after.span.end) {
                    Some(end) => insert(end, format!("\n{}{written},", self.indent(start))),
                    None => insert(after.span.end, format!(", {written}")),
                }
            }
            (Form::Inline, None) if self.0[host.span.start..].starts_with('{') => {
                insert(host.span.start + 1, format!(" {written} "))
            }
            (Form::Inline, None) => insert(host.span.start + 1, written.into()),
            (_, None) if host.span.is_empty() => insert(0, format!("{written}\n")),
            (_, after) => {
                let span = &after.unwrap_or(host).span;
                insert(self.line_end(span.end), format!("\n{}{written}", self.indent(span.start)))
            }
        }
    }

    /// Adds a block after another, as far from it as it is from the one before, or else at the end of the file.
    pub fn add_block(self, after: Option<&Node>, written: &str) -> Splice {
        let at = self.line_end(after.map_or(self.0.trim_end().len(), Node::end));
        let is_tight = after.is_some_and(|after| {
            let above = self.0[..self.line_start(after.span.start)].lines().next_back().unwrap_or_default().trim();
            !above.is_empty() && !above.starts_with('#')
        });
        (at..at, format!("{}{written}", if is_tight { "\n" } else { "\n\n" }))
    }

    /// Cuts a value, with its key and its comma or its line, out of `host`.
    pub fn cut(self, host: &Node, node: &Node) -> Vec<Splice> {
        if host.form == Form::Inline {
            return self.cut_inline(host, node);
        }
        let lines = self.lines(node.span.start, node.end());
        let above = self.line_start(lines.start);
        let follows_a_blank = node.form == Form::Block && above > 0 && above == lines.start;
        vec![erase(if follows_a_blank { self.lines(above, node.end()) } else { lines })]
    }

    fn cut_inline(self, host: &Node, node: &Node) -> Vec<Splice> {
        let (members, start, end) = (host.members(), self.start_of(host, node), node.span.end);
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
    fn start_of(self, host: &Node, member: &Node) -> usize {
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
