//! Makes one kind of document out of the keys of another.

use super::Value;
use super::value::ValueData;

impl Value {
    /// This table, with each key of `other` that its own description has too. Its span becomes that of `other`.
    pub(crate) fn with_keys_of(mut self, other: &Self) -> Self {
        self.span = other.span;
        let ValueData::Table(fields, entries) = &mut self.data else { return self };
        let fields: &'static [_] = fields;
        for (written, value) in other.entries() {
            let Some(field) = fields.iter().find(|field| field.key == written.key) else { continue };
            entries.retain(|(own, _)| own.key != field.key);
            entries.push((field, value.clone()));
        }
        self
    }
}
