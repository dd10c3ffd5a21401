use super::down::{self, DownPriority};
use super::{Behaviour, Definition, Installer, Needs, TickContext};
use crate::math::DVec3;
use crate::physics::Happened;
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GravityVolume {
    pub down: DVec3,
}

impl Definition for GravityVolume {
    const KEY: &str = "gravity_volume";
    const HELP: &str = "Sets *down* while the ball's centre is inside. It stays so afterwards.";
    const NEEDS: Needs = Needs::Volume;

    fn fields() -> Vec<Field> {
        vec![Field::required("down", Kind::Direction, "The new *down*.")]
    }

    fn read(table: &Value) -> Self {
        Self { down: table.vector("down") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.listen(*self);
    }
}

impl Behaviour for GravityVolume {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        // A fast ball can enter and leave within one tick.
        if matches!(what, Happened::Entered | Happened::Overlapping { depth: 0.0.. }) {
            let down = context.frame().turn * self.down;
            down::request(context, DownPriority::Volume, down);
        }
    }
}
