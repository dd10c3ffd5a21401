use super::{Behaviour, Definition, EventKind, Installer, Needs, TickContext};
use crate::physics::{Collider, Happened, Sensing};
use crate::source::{Field, Kind, Value};

/// Metres from the origin, at any scale.
const REACH: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pickup {
    /// What it adds to the score.
    pub value: u32,
}

impl Definition for Pickup {
    const KEY: &str = "pickup";
    const HELP: &str = "Collected, once, when the ball's centre comes within 1 m of its origin. It needs no shape.";
    const NEEDS: Needs = Needs::Place;

    fn fields() -> Vec<Field> {
        vec![Field::defaulted("value", Kind::whole(0, 1_000_000), 1.0, "What it adds to the score.")]
    }

    fn read(table: &Value) -> Self {
        Self { value: table.number("value") as u32 }
    }

    fn install(&self, installer: &mut Installer) {
        let behaviour = PickupBehaviour { index: installer.installed.pickups.len(), value: self.value };
        installer.installed.pickups.push(installer.object);
        installer.add_trigger(Collider::Reach(REACH), Sensing::default(), behaviour);
    }
}

#[derive(Debug)]
struct PickupBehaviour {
    /// Into the world's `collected`.
    index: usize,
    value: u32,
}

impl Behaviour for PickupBehaviour {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        if matches!(what, Happened::Entered) && !context.world.collected[self.index] {
            context.world.collect(self.index, self.value);
            context.announce_at(context.object, EventKind::Collect);
        }
    }
}
