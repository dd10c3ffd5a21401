//! The `look` table of an object in a stage's file.

use bevy::prelude::*;
use tiltway::source::Value;
use tiltway::stage::Stage;

use super::pattern::{Pattern, Wrap};

/// An object's `look`, and then those that it inherits.
pub struct InheritedLook<'a>(Vec<&'a Value>);

impl<'a> InheritedLook<'a> {
    pub fn of(stage: &'a Stage, object: usize) -> Self {
        Self(stage.looks_of(object).collect())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        Some(self.nearest_with(key)?.flag(key))
    }

    pub fn colour(&self, key: &str) -> Option<Srgba> {
        self.nearest_with(key)?.colour(key).map(Srgba::from_f32_array_no_alpha)
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        Some(self.nearest_with(key)?.number(key) as f32)
    }

    pub fn pattern(&self) -> Option<(Pattern, Wrap)> {
        Some(Pattern::named(self.nearest_with("pattern")?.text("pattern")))
    }

    fn nearest_with(&self, key: &str) -> Option<&'a Value> {
        self.0.iter().copied().find(|look| look.has(key))
    }
}
