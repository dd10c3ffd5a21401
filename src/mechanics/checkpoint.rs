use super::{Behaviour, Context, EventKind, Mechanic, Needs};
use crate::physics::{Form, Happened, Sensing};
use crate::source::{Field, Kind};

const HEIGHT: f64 = 3.0;

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "checkpoint",
    help: "After the ball has passed, a fall brings it back to this origin, with the stage, the score, *down* and \
           the heading as they were. The clock runs on. It needs no shape: stand it on a floor.",
    needs: Needs::Place,
    fields: || vec![Field::defaulted("radius", Kind::LENGTH, 2.5, "Of the upright cylinder, 3 m high, that senses.")],
    install: |value, site| {
        let form = Form::Cylinder { radius: value.number("radius"), height: HEIGHT };
        site.add_trigger(form, Sensing::default(), Checkpoint);
    },
};

#[derive(Debug)]
struct Checkpoint;

impl Behaviour for Checkpoint {
    fn answer(&self, what: &Happened, context: &mut Context) {
        if matches!(what, Happened::Entered) && context.world.checkpoint.replace(context.object) != Some(context.object)
        {
            context.effects.reached_checkpoint = true;
            context.announce_at(context.object, EventKind::Checkpoint);
        }
    }
}
