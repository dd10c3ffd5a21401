//! What can be told of a TOML file from its tokens alone, before it is parsed and even if it is broken.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_parser::lexer::TokenKind;

/// What these add to a file's weight, besides 1 for each token. The figures follow the parser's use of memory.
const ITEM_WEIGHT: u64 = 2;
const CONTAINER_WEIGHT: u64 = 6;
/// A file with more top-level keys is of no kind that we know.
const MOST_KEYS: usize = 1000;

#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// The top-level keys, each with the bytes where it is first written.
    pub keys: BTreeMap<&'a str, Range<usize>>,
    /// The work of parsing it.
    pub weight: u64,
}

/// What a line is, outside any list or inline table.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Blank,
    /// `[` or `[[`, with no key yet.
    HeaderStart,
    Header,
    KeyAndValue,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut outline = Self::default();
        let mut line = Line::Blank;
        let mut is_under_header = false;
        let mut depth = 0u32;
        // Each dot of a key makes a table. Those of a number do not, but only an `=` tells the two apart.
        let mut dots = 0;
        for token in toml_parser::Source::new(text).lex() {
            let bytes = token.span().start()..token.span().end();
            outline.weight += 1;
            match (token.kind(), line) {
                (TokenKind::Whitespace | TokenKind::Comment | TokenKind::Eof, _) => {}
                (TokenKind::Newline, _) => {
                    dots = 0;
                    if depth == 0 {
                        line = Line::Blank;
                    }
                }
                (TokenKind::LeftSquareBracket, Line::Blank) => {
                    outline.weight += CONTAINER_WEIGHT;
                    is_under_header = true;
                    line = Line::HeaderStart;
                }
                (TokenKind::LeftSquareBracket, Line::HeaderStart) => {}
                (_, Line::HeaderStart) => {
                    outline.add_key(text, bytes);
                    line = Line::Header;
                }
                (_, Line::Blank) => {
                    if !is_under_header {
                        outline.add_key(text, bytes);
                    }
                    line = Line::KeyAndValue;
                }
                (TokenKind::Dot, Line::Header) => outline.weight += CONTAINER_WEIGHT,
                (TokenKind::Dot, _) => dots += 1,
                (TokenKind::Equals, _) => {
                    outline.weight += ITEM_WEIGHT + dots * CONTAINER_WEIGHT;
                    dots = 0;
                }
                (TokenKind::Comma, _) => {
                    outline.weight += ITEM_WEIGHT;
                    dots = 0;
                }
                (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket, _) => {
                    outline.weight += CONTAINER_WEIGHT;
                    depth += 1;
                }
                (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        outline
    }

    fn add_key(&mut self, text: &'a str, bytes: Range<usize>) {
        if self.keys.len() < MOST_KEYS {
            self.keys.entry(text[bytes.clone()].trim_matches(['"', '\''])).or_insert(bytes);
        }
    }
}
