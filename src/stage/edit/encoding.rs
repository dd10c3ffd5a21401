//! How a file's text was stored, so that it can be stored the same way again.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// The encoding that a file's byte order mark names, if it has one.
#[derive(Clone, Copy, Debug)]
pub(super) struct ByteOrderMark(Option<&'static Encoding>);

impl ByteOrderMark {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Encoding::for_bom(bytes).map(|(encoding, _)| encoding))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.0 else { return text.into() };
        let marked = format!("\u{feff}{text}");
        // encoding_rs only reads UTF-16.
        let order = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        if encoding == UTF_8 { marked.into() } else { marked.encode_utf16().flat_map(order).collect() }
    }
}
