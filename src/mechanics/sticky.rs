use super::{Mechanic, Needs};
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "sticky",
    help: "The ball does not bounce, and stays attached, on walls and ceilings too. A launch frees it.",
    needs: Needs::Surface,
    fields: || vec![Field::optional("drag", Kind::DRAG, "In place of the surface's drag.")],
    install: |value, site| {
        site.surface.adhesive = true;
        value.given_number("drag").into_iter().for_each(|drag| site.surface.set_drag(drag));
    },
};
