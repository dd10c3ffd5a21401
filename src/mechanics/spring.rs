use super::{Definition, Installer, Needs};
use crate::math::DVec3;
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    pub velocity: DVec3,
}

impl Definition for Spring {
    const KEY: &str = "spring";
    const HELP: &str = "A touch sets the ball's speed in one direction, relative to the spring, and keeps the rest.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![Field::required("velocity", Kind::VELOCITY, "The direction and speed of the launch.")]
    }

    fn read(table: &Value) -> Self {
        Self { velocity: table.vector("velocity") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.surface.launch = Some(self.velocity);
    }
}
