//! Gathers what each written key does, over all the objects that share it.

use std::collections::BTreeMap;

use crate::source::{Reader, Span, Value};

/// Why a key changes nothing, and what to do about it.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub reason: &'static str,
    pub help: &'static str,
}

/// A key is reported only if it has no effect in any copy or use of its object.
#[derive(Default)]
pub(super) struct Findings<'a> {
    /// By where it is written, and its name. It is `None` once the key has had an effect.
    keys: BTreeMap<(Span, &'a str), Option<Cause>>,
}

impl Cause {
    pub const fn new(reason: &'static str, help: &'static str) -> Self {
        Self { reason, help }
    }

    pub fn when(self, applies: bool) -> Option<Self> {
        applies.then_some(self)
    }
}

impl<'a> Findings<'a> {
    /// Notes what a table's key does for one object. One that is left out or at its default is passed over, since
    /// tools write those.
    pub fn note_key(&mut self, table: &Value, key: &'a str, cause: Option<Cause>) {
        let written = table.entries().iter().find(|(field, _)| field.key == key);
        if let Some((_, value)) = written.filter(|(field, value)| !value.is_default_of(field)) {
            self.note(value.span, key, cause);
        }
    }

    pub fn note(&mut self, span: Span, name: &'a str, cause: Option<Cause>) {
        let known = self.keys.entry((span, name)).or_insert(cause);
        if cause.is_none() {
            *known = None;
        }
    }

    pub fn report(self, reader: &mut Reader) {
        for ((span, name), cause) in self.keys {
            if let Some(Cause { reason, help }) = cause {
                reader.warn(span, format!("`{name}` has no effect, because {reason}"), help);
            }
        }
    }
}
