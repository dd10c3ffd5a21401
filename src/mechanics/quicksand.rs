use super::{Behaviour, Context, Mechanic, Needs};
use crate::physics::Happened;
use crate::source::{Field, Kind, MAX_SPEED};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "quicksand",
    help: "A slow ball sinks and a fast one climbs out. One diameter down, it has fallen.",
    needs: Needs::Surface,
    fields: || {
        vec![
            Field::defaulted("sink", Kind::SPEED, 0.5, "How fast a still ball sinks."),
            Field::defaulted("escape_speed", Kind::number(0.001, MAX_SPEED, "m/s"), 6.0, "A faster ball climbs."),
        ]
    },
    install: |value, site| {
        site.surface.yielding = true;
        site.listen(Quicksand { sink: value.number("sink"), escape_speed: value.number("escape_speed") });
    },
};

#[derive(Debug)]
struct Quicksand {
    sink: f64,
    escape_speed: f64,
}

impl Behaviour for Quicksand {
    fn answer(&self, what: &Happened, context: &mut Context) {
        if let Happened::Pressed(press) = what
            && context.effects.sinking.is_none_or(|(impulse, _)| press.impulse > impulse)
        {
            let along = (context.world.ball.velocity - press.surface_velocity).reject_from_normalized(press.normal);
            context.effects.sinking = Some((press.impulse, self.sink * (1.0 - along.length() / self.escape_speed)));
        }
    }
}
