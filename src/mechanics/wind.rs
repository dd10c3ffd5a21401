use super::{Behaviour, Context, Mechanic, Needs};
use crate::math::DVec3;
use crate::physics::Happened;
use crate::source::{Field, Kind};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "wind",
    help: "Moving air. With u = wind − ball velocity, the acceleration is density × overlap × |u| × u.",
    needs: Needs::Volume,
    fields: || {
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
    },
    install: |value, site| {
        site.sensing.depth = true;
        let (velocity, density) = (value.vector("velocity"), value.number("density"));
        site.listen(Wind { velocity, density, directional: value.flag("directional") });
    },
};

#[derive(Debug)]
struct Wind {
    velocity: DVec3,
    density: f64,
    directional: bool,
}

impl Behaviour for Wind {
    fn answer(&self, what: &Happened, context: &mut Context) {
        let Happened::Overlapping { depth } = what else { return };
        let wind = context.frame().turn * self.velocity;
        let mut relative = wind - context.world.ball.velocity;
        if self.directional {
            relative = relative.project_onto_normalized(wind.normalize_or_zero());
        }
        let grip = self.density * (0.5 + depth).clamp(0.0, 1.0) * relative.length();
        context.effects.wind.0 += relative * grip;
        context.effects.wind.1 += grip;
    }
}
