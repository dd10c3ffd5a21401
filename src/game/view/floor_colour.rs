//! The one colour that stands for an object's floor.

use bevy::prelude::*;
use tiltway::stage::Stage;

use super::look::InheritedLook;
use super::markings::Marking;
use super::worlds::srgb;

/// The colour behind its pattern: a mechanic's, or its own, or its model's first, or else the world's.
pub fn floor_colour(stage: &Stage, object: usize, markings: &[Marking], model_colour: Option<Srgba>) -> Srgba {
    let marked = markings.iter().find(|marking| !marking.is_decal).map(|marking| marking.finish.paper);
    let own = InheritedLook::of(stage, object).colour("colour");
    marked.or(own).or(model_colour).unwrap_or(srgb(stage.world().floor.colour))
}

#[cfg(test)]
mod tests {
    use bevy::color::color_difference::EuclideanDistance;
    use bevy::math::DAffine3;
    use tiltway::mechanics::{Bumper, Spring};
    use tiltway::stage::world::{BUILT_IN, World};
    use tiltway::stage::{BodyKind, Shape};

    use super::super::appearance::MechanicAppearance;
    use super::super::bake::model_colour;
    use super::super::fittings::WormholePairs;
    use super::super::placed::Subject;
    use super::*;
    use crate::shipped::{STAGES, stage_paths};

    /// In Oklab, where black and white are 1 apart.
    const LEAST_DIFFERENCE: f32 = 0.17;
    /// In metres. A narrower thing is a post or a wall.
    const NARROWEST_FLOOR: f32 = 1.5;

    fn colour_of(stage: &Stage, object: usize) -> Srgba {
        let subject = Subject::new(stage, object, &DAffine3::IDENTITY);
        let markings = MechanicAppearance::of(&subject, &WormholePairs::new(stage)).markings;
        let modelled = match &subject.object.shape {
            Some(Shape::Model(model)) => model.submeshes().first().and_then(model_colour),
            _ => None,
        };
        floor_colour(stage, object, &markings, modelled)
    }

    /// Light and shade change a colour's lightness, so that counts for only half.
    fn difference(first: Srgba, second: Srgba) -> f32 {
        let flattened = |colour: Srgba| {
            let colour = Oklaba::from(colour);
            colour.with_lightness(colour.lightness / 2.0)
        };
        flattened(first).distance(&flattened(second))
    }

    #[test]
    fn no_worlds_ball_has_the_colour_of_its_floors_or_its_sky() {
        let mut faults = Vec::new();
        for name in BUILT_IN {
            let world = World::built_in(name);
            for colour in [world.floor.colour, world.haze.colour, world.ground.colour].map(srgb) {
                if difference(colour, srgb(world.ball.colour)) < LEAST_DIFFERENCE {
                    faults.push(format!("{name}: {}", colour.to_hex()));
                }
            }
        }
        for path in stage_paths() {
            let stage = Stage::load(&STAGES, &path).unwrap();
            let ball = srgb(stage.world().ball.colour);
            for (index, object) in stage.objects.iter().enumerate() {
                let breadth = Subject::new(&stage, index, &DAffine3::IDENTITY).size().xz().min_element();
                // The ball never rolls on what throws it off at a touch.
                let throws = object.has::<Bumper>() || object.has::<Spring>();
                let is_floor = object.body == BodyKind::Hard && breadth >= NARROWEST_FLOOR && !throws;
                if is_floor && difference(colour_of(&stage, index), ball) < LEAST_DIFFERENCE {
                    faults.push(format!("{}: {}", path.display(), colour_of(&stage, index).to_hex()));
                }
            }
        }
        faults.dedup();
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
