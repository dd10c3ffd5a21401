use super::{Mechanic, Needs};
use crate::physics::Belt;
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "conveyor",
    help: "The surface moves, and drag carries the ball along. Give it `surface.drag = 3` for a firm grip.",
    needs: Needs::Surface,
    fields: || {
        vec![
            Field::required("velocity", Kind::VELOCITY, "How the surface moves."),
            Field::defaulted(
                "follow",
                Kind::Flag,
                true,
                "On a track: the velocity turns with the path, and −Z is onwards.",
            ),
        ]
    },
    install: |value, site| {
        site.surface.belt = Some(Belt { velocity: value.vector("velocity"), follows_path: value.flag("follow") });
    },
};
