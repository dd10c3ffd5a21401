//! The names that arithmetic can use at one place in a file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::arithmetic::ArithmeticError;

/// Named numbers. Its own hide those of the same name further out.
#[derive(Debug, Default)]
pub(crate) struct Numbers {
    /// One that could not be worked out is `None`, and has been reported.
    own: BTreeMap<String, Option<f64>>,
    outer: Option<Arc<Numbers>>,
}

impl Numbers {
    /// The top-level key of a file's named numbers. Only a format that has it takes arithmetic.
    pub const KEY: &str = "numbers";

    pub fn within(outer: &Arc<Self>) -> Self {
        Self { own: BTreeMap::new(), outer: Some(outer.clone()) }
    }

    pub fn set(&mut self, name: &str, number: Option<f64>) {
        self.own.insert(name.into(), number);
    }

    pub fn has_own(&self, name: &str) -> bool {
        self.own.contains_key(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.layers().any(|layer| layer.has_own(name))
    }

    pub(super) fn get(&self, name: &str) -> Result<f64, ArithmeticError> {
        match self.layers().find_map(|layer| layer.own.get(name)) {
            Some(Some(number)) => Ok(*number),
            Some(None) => Err(ArithmeticError::FailedName(name.into())),
            None => Err(ArithmeticError::UnknownName(name.into())),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.layers().flat_map(|layer| layer.own.keys().map(String::as_str))
    }

    fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |layer| layer.outer.as_deref())
    }
}
