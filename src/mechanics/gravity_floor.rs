use super::effects::Claim;
use super::{Behaviour, Context, Mechanic, Needs};
use crate::physics::{Happened, Press};
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "gravity_floor",
    help: "*Down* turns to face this surface when the ball touches it, and stays so. A track's rails do not turn it.",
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
            Happened::Pressed(Press { footing: Some(up), impulse, .. }) => {
                context.claim_down(Claim::Touch { impulse }, -up)
            }
            Happened::Below { normal, distance } if distance <= self.reach => context.claim_down(Claim::Ray, -normal),
            _ => {}
        }
    }
}
