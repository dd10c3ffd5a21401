use super::{Mechanic, Needs};
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "prop",
    help: "A loose thing that the ball scatters. It is part of the picture, and never affects the run.",
    needs: Needs::Scenery,
    fields: || vec![Field::defaulted("mass", Kind::number(0.001, 1000.0, "kg"), 0.5, "Against other props.")],
    install: |_, _| {},
};
