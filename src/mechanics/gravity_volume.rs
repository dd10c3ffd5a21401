use super::effects::Claim;
use super::{Behaviour, Context, Mechanic, Needs};
use crate::math::DVec3;
use crate::physics::Happened;
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "gravity_volume",
    help: "Sets *down* while the ball's centre is inside. It stays so afterwards.",
    needs: Needs::Volume,
    fields: || vec![Field::required("down", Kind::Direction, "The new *down*.")],
    install: |value, site| site.listen(GravityVolume { down: value.vector("down") }),
};

#[derive(Debug)]
struct GravityVolume {
    down: DVec3,
}

impl Behaviour for GravityVolume {
    fn answer(&self, what: &Happened, context: &mut Context) {
        // A fast ball can enter and leave within one tick.
        if matches!(what, Happened::Entered | Happened::Overlapping { depth: 0.0.. }) {
            let down = context.frame().turn * self.down;
            context.claim_down(Claim::Volume, down);
        }
    }
}
