/// The way from the top of a file to one of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address(pub(super) Vec<AddressPart>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum AddressPart {
    Key(String),
    Item(usize),
}

impl Address {
    /// The file's own table.
    pub const TOP: Self = Self(Vec::new());

    /// One `[[object]]`.
    pub fn object(entry: usize) -> Self {
        Self::TOP.key("object").item(entry)
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(AddressPart::Key(key.into()))
    }

    pub fn item(&self, index: usize) -> Self {
        self.then(AddressPart::Item(index))
    }

    /// The `[[object]]` that it leads into.
    pub fn entry(&self) -> Option<usize> {
        match &self.0[..] {
            [AddressPart::Key(key), AddressPart::Item(entry), ..] if key == "object" => Some(*entry),
            _ => None,
        }
    }

    pub fn last_key(&self) -> Option<&str> {
        self.keys().last()
    }

    /// Its keys from the top, without the items of lists.
    ///
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(AddressPart::as_key)
    }

    pub(super) fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    fn then(&self, part: AddressPart) -> Self {
        Self(self.0.iter().cloned().chain([part]).collect())
    }
}

impl AddressPart {
    pub fn as_key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}
