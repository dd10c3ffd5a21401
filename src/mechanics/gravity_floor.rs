use super::effects::Claim;
use super::{Behaviour, Context, Mechanic, Needs};
use crate::physics::Happened;
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "gravity_floor",
    help: "*Down* turns to face this surface when the ball touches it, and stays so.",
    needs: Needs::Surface,
    fields: || {
        vec![
            Field::defaulted("trace", Kind::Flag, true, "Also when it is the first hard thing below the ball."),
            Field::defaulted("reach", Kind::LENGTH, 5.0, "How far below the ball's centre the trace looks."),
        ]
    },
    install: |value, site| {
        let reach = if value.flag("trace") { value.number("reach") } else { 0.0 };
        site.surface.sensed_from = reach;
        site.listen(GravityFloor { reach });
    },
};

#[derive(Debug)]
struct GravityFloor {
    reach: f64,
}

impl Behaviour for GravityFloor {
    fn answer(&self, what: &Happened, context: &mut Context) {
        match *what {
            Happened::Pressed(press) => context.claim_down(Claim::Touch { impulse: press.impulse }, -press.normal),
            Happened::Below { normal, distance } if distance <= self.reach => context.claim_down(Claim::Ray, -normal),
            _ => {}
        }
    }
}
