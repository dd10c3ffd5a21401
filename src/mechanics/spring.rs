use super::{Mechanic, Needs};
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "spring",
    help: "A touch sets the ball's speed in one direction, relative to the spring, and keeps the rest.",
    needs: Needs::Surface,
    fields: || vec![Field::required("velocity", Kind::VELOCITY, "The direction and speed of the launch.")],
    install: |value, site| site.surface.launch = Some(value.vector("velocity")),
};
