//! The `look` table of an object in a stage's file.

use bevy::prelude::*;
use tiltway::source::Value;
use tiltway::stage::Stage;

use super::pattern::{Pattern, Wrap};

/// In Oklab. A colour with less chroma is a white, a cream or a dark, and a goal's tint leaves it as it is.
const LEAST_TINTED_CHROMA: f32 = 0.07;

pub struct InheritedLook<'a> {
    /// An object's `look`, and then those that it inherits.
    looks: Vec<&'a Value>,
    /// For a piece of a goal's model.
    tint: Option<Srgba>,
}

/// The colour that takes the place of the bright colours of a goal's model. It is the goal's own, and never one that
/// the goal inherits. The colour of a goal that has a shape is that shape's.
pub fn goal_tint(stage: &Stage, goal: usize) -> Option<Srgba> {
    let look = stage.objects[goal].get("look").filter(|_| stage.objects[goal].shape.is_none())?;
    look.colour("colour").map(Srgba::from_f32_array_no_alpha)
}

impl<'a> InheritedLook<'a> {
    pub fn of(stage: &'a Stage, object: usize) -> Self {
        let tint = stage.objects[object].part_of.and_then(|goal| goal_tint(stage, goal));
        Self { looks: stage.looks_of(object).collect(), tint }
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        Some(self.nearest_with(key)?.flag(key))
    }

    pub fn colour(&self, key: &str) -> Option<Srgba> {
        let colour = Srgba::from_f32_array_no_alpha(self.nearest_with(key)?.colour(key)?);
        Some(self.tint.filter(|_| Oklcha::from(colour).chroma >= LEAST_TINTED_CHROMA).unwrap_or(colour))
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        Some(self.nearest_with(key)?.number(key) as f32)
    }

    pub fn pattern(&self) -> Option<(Pattern, Wrap)> {
        Some(Pattern::named(self.nearest_with("pattern")?.text("pattern")))
    }

    fn nearest_with(&self, key: &str) -> Option<&'a Value> {
        self.looks.iter().copied().find(|look| look.has(key))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::view_of;
    use super::*;

    /// The two colours of a post of the gate.
    fn post_colours(objects: &str) -> [String; 2] {
        let stage = view_of(&format!("object = [{objects}]")).stage;
        let post = stage.objects.iter().position(|object| object.part_of.is_some()).unwrap();
        ["colour", "accent"].map(|key| InheritedLook::of(&stage, post).colour(key).unwrap().to_hex())
    }

    #[test]
    fn only_a_goals_own_colour_tints_its_model_and_white_stays_white() {
        assert_eq!(post_colours("{ goal = {}, look.colour = '#0000ff' }"), ["#FFFFFF", "#0000FF"]);
        let inherited = "{ id = 'a', look.colour = '#0000ff' }, { parent = 'a', goal = {} }";
        assert_eq!(post_colours(inherited), ["#FFFFFF", "#FF3B4E"]);
    }
}
