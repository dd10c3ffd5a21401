use super::{Definition, Installer, Needs};
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bumper {
    pub speed: f64,
}

impl Definition for Bumper {
    const KEY: &str = "bumper";
    const HELP: &str = "The ball leaves along the contact normal, from any side.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![Field::defaulted("speed", Kind::SPEED, 10.0, "The least speed at which it leaves.")]
    }

    fn read(table: &Value) -> Self {
        Self { speed: table.number("speed") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.surface.kick = self.speed;
    }
}
