use super::{Mechanic, Needs};
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "surface",
    help: "Overrides the stage's physics for this object. Ice is `{ drag = 0 }`.",
    needs: Needs::Surface,
    fields: || {
        vec![
            Field::optional("drag", Kind::DRAG, "In place of `rolling_drag`."),
            Field::optional("restitution", Kind::SHARE, "In place of the stage's `restitution`."),
        ]
    },
    install: |value, site| {
        value.given_number("drag").into_iter().for_each(|drag| site.surface.set_drag(drag));
        site.surface.restitution = value.given_number("restitution").unwrap_or(site.surface.restitution);
    },
};
