use super::{Behaviour, Definition, Installer, Needs, TickContext};
use crate::math::DVec3;
use crate::physics::Happened;
use crate::scene::TICK;
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    pub velocity: DVec3,
    pub density: f64,
    /// Whether it acts only along its own direction.
    pub directional: bool,
}

/// The sum of all the winds that the ball is in, over a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WindSum {
    pull: DVec3,
    /// How fast the pull falls as the ball gains speed, per second.
    damping: f64,
}

impl WindSum {
    /// Dividing makes the step implicit, so that no density can blow the ball past the wind's own speed.
    #[inline]
    pub fn acceleration(&self) -> DVec3 {
        if self.damping > 0.0 { self.pull / (1.0 + self.damping * TICK) } else { DVec3::ZERO }
    }
}

impl Definition for Wind {
    const KEY: &str = "wind";
    const HELP: &str = "Moving air. With u = wind − ball velocity, the acceleration is density × overlap × |u| × u.";
    const NEEDS: Needs = Needs::Volume;

    fn fields() -> Vec<Field> {
        vec![
            Field::required("velocity", Kind::VELOCITY, "How the air moves."),
            Field::defaulted("density", Kind::number(0.0, 1000.0, "per metre"), 0.02, "How hard it grips."),
            Field::defaulted(
                "directional",
                Kind::Flag,
                false,
                "Act only along the wind's own direction, so that an updraft does not slow a ball that crosses it.",
            ),
        ]
    }

    fn read(table: &Value) -> Self {
        Self {
            velocity: table.vector("velocity"),
            density: table.number("density"),
            directional: table.flag("directional"),
        }
    }

    fn install(&self, installer: &mut Installer) {
        installer.sensing.depth = true;
        installer.listen(*self);
    }
}

impl Behaviour for Wind {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        let Happened::Overlapping { depth } = what else { return };
        let wind = context.frame().turn * self.velocity;
        let mut relative = wind - context.ball.body.velocity;
        if self.directional {
            relative = relative.project_onto_normalized(wind.normalize_or_zero());
        }
        let overlap = (0.5 + depth).clamp(0.0, 1.0);
        let damping = self.density * overlap * relative.length();
        context.effects.wind.pull += relative * damping;
        context.effects.wind.damping += damping;
    }
}
