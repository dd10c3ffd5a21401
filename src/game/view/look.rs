//! The `look` table of an object in a stage's file.

use bevy::prelude::*;
use tiltway::source::Value;
use tiltway::stage::Stage;

use super::pattern::{Pattern, Wrap};

/// How many shapeless ancestors can hand a look down.
const GENERATIONS: usize = 16;

/// An object's `look`, and then those that it inherits.
pub struct InheritedLook<'a>(Vec<&'a Value>);

impl<'a> InheritedLook<'a> {
    pub fn of(stage: &'a Stage, object: usize) -> Self {
        let parent =
            |&child: &usize| stage.objects[child].parent.filter(|&parent| stage.objects[parent].shape.is_none());
        let family = std::iter::successors(Some(object), parent).take(GENERATIONS);
        Self(family.filter_map(|member| stage.objects[member].get("look")).collect())
    }

    pub fn is_invisible(&self) -> bool {
        self.flag("invisible").unwrap_or(false)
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
