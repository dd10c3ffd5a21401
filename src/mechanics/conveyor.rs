use super::{Definition, Installer, Needs};
use crate::math::DVec3;
use crate::physics::Belt;
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conveyor {
    pub velocity: DVec3,
    pub follows_path: bool,
}

impl Definition for Conveyor {
    const KEY: &str = "conveyor";
    const HELP: &str =
        "The surface moves, and drag carries the ball along. Give it `surface.drag = 3` for a firm grip.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![
            Field::required("velocity", Kind::VELOCITY, "How the surface moves."),
            Field::defaulted(
                "follow",
                Kind::Flag,
                true,
                "On a track: the velocity turns with the path, and −Z is onwards.",
            ),
        ]
    }

    fn read(table: &Value) -> Self {
        Self { velocity: table.vector("velocity"), follows_path: table.flag("follow") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.surface.belt = Some(Belt { velocity: self.velocity, follows_path: self.follows_path });
    }
}
