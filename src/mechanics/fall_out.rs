use super::{Behaviour, Context, Mechanic, Needs, Outcome};
use crate::physics::Happened;

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "fall_out",
    help: "Entering it is a fall.",
    needs: Needs::Volume,
    fields: Vec::new,
    install: |_, site| site.listen(FallOut),
};

#[derive(Debug)]
struct FallOut;

impl Behaviour for FallOut {
    fn answer(&self, what: &Happened, context: &mut Context) {
        if matches!(what, Happened::Entered) {
            context.effects.end(context.share, Outcome::Fall, None);
        }
    }
}
