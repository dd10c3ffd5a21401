use super::{Behaviour, Definition, EventKind, Installer, Needs, TickContext};
use crate::physics::{Collider, Happened, Sensing};
use crate::source::{Field, Kind, Value};

const HEIGHT: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    pub radius: f64,
}

impl Definition for Checkpoint {
    const KEY: &str = "checkpoint";
    const HELP: &str = "After the ball has passed, a fall brings it back to this origin, with the stage, the score, \
                        *down* and the heading as they were. The clock runs on. It needs no shape: stand it on a floor.";
    const NEEDS: Needs = Needs::Place;

    fn fields() -> Vec<Field> {
        vec![Field::defaulted("radius", Kind::LENGTH, 2.5, "Of the upright cylinder, 3 m high, that senses.")]
    }

    fn read(table: &Value) -> Self {
        Self { radius: table.number("radius") }
    }

    fn install(&self, installer: &mut Installer) {
        let collider = Collider::Cylinder { radius: self.radius, height: HEIGHT };
        installer.add_trigger(collider, Sensing::default(), *self);
    }
}

impl Behaviour for Checkpoint {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        if matches!(what, Happened::Entered) && context.ball.checkpoint != Some(context.object) {
            context.ball.checkpoint = Some(context.object);
            context.effects.reached_checkpoint = true;
            context.announce_at(context.object, EventKind::Checkpoint);
        }
    }
}
