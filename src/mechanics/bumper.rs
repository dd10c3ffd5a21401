use super::{Mechanic, Needs};
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "bumper",
    help: "The ball leaves along the contact normal, from any side.",
    needs: Needs::Surface,
    fields: || vec![Field::defaulted("speed", Kind::SPEED, 10.0, "The least speed at which it leaves.")],
    install: |value, site| site.surface.kick = value.number("speed"),
};
