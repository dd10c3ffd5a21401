use super::{Behaviour, Definition, Installer, Needs, TickContext};
use crate::math::DVec3;
use crate::physics::{BALL_RADIUS, Collider, Happened, Sensing};
use crate::source::{Field, Kind, Value};

/// In m/s². Near its origin a magnet is a spring, and at this strength a swing through it still takes 17 ticks.
const MAX_STRENGTH: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Magnet {
    /// In m/s².
    pub strength: f64,
    /// Metres from the origin, at any scale.
    pub range: f64,
    pub pushes: bool,
}

impl Magnet {
    /// What it does to a ball whose centre is at `offset` from its origin.
    fn acceleration(&self, offset: DVec3) -> DVec3 {
        let distance = offset.length();
        let magnitude = self.strength * (1.0 - distance / self.range).max(0.0);
        // This shrinks to nothing while the origin is inside the ball, so that the force never flips at full strength.
        let outwards = offset / distance.max(BALL_RADIUS);
        outwards * if self.pushes { magnitude } else { -magnitude }
    }
}

impl Definition for Magnet {
    const KEY: &str = "magnet";
    const HELP: &str = "Pulls the ball towards its origin, or pushes it away, with an acceleration of \
                        strength × (1 − distance ÷ range). It needs no shape.";
    const NEEDS: Needs = Needs::Place;

    fn fields() -> Vec<Field> {
        vec![
            Field::defaulted(
                "strength",
                Kind::number(0.0, MAX_STRENGTH, "m/s²"),
                20.0,
                "How hard it acts close up. At the default gravity, a full stick gives about 14.",
            ),
            Field::defaulted(
                "range",
                Kind::number(1.0, 1000.0, "m"),
                6.0,
                "The distance at which it fades to nothing.",
            ),
            Field::defaulted("push", Kind::Flag, false, "Push the ball away instead."),
        ]
    }

    fn read(table: &Value) -> Self {
        Self { strength: table.number("strength"), range: table.number("range"), pushes: table.flag("push") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.add_trigger(Collider::Reach(self.range), Sensing::default(), *self);
    }
}

impl Behaviour for Magnet {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        if matches!(what, Happened::Overlapping { .. }) {
            let offset = context.ball.body.position - context.frame().origin();
            context.effects.accelerate(self.acceleration(offset));
        }
    }
}
