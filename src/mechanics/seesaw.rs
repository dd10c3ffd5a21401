use super::{Behaviour, Context, Mechanic, Needs, Site};
use crate::math::DVec3;
use crate::physics::{Happened, STANDARD_GRAVITY};
use crate::scene::TICK;
use crate::source::{Field, Kind, Value};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "seesaw",
    help: "Hinged at its origin and sprung to level. The ball turns it by pressing on it or on its children.",
    needs: Needs::Place,
    fields: || {
        vec![
            Field::defaulted("axis", Kind::Direction, DVec3::X, "The hinge."),
            Field::defaulted("limit", Kind::number(0.1, 80.0, "degrees"), 15.0, "The most that it turns each way."),
            Field::defaulted(
                "stiffness",
                Kind::number(0.1, 10_000.0, "m"),
                4.0,
                "How far from the hinge a resting ball turns it to its limit, at the default gravity.",
            ),
        ]
    },
    install,
};

/// The spring's natural frequency in radians a second, and its damping ratio: it settles in about a second.
const FREQUENCY: f64 = 4.0;
const DAMPING: f64 = 0.8;

#[derive(Debug)]
struct Seesaw {
    hinge: usize,
    axis: DVec3,
    limit: f64,
    stiffness: f64,
}

fn install(value: &Value, site: &mut Site) {
    let (axis, limit, hinge) = (value.vector("axis"), value.number("limit"), site.installed.hinges.len());
    let listener = site.listener(Seesaw { hinge, axis, limit, stiffness: value.number("stiffness") });
    site.installed.hinges.push((site.object, axis, limit));
    site.installed.tickers.push(listener.clone());
    site.installed.family_listeners.push(listener);
}

impl Behaviour for Seesaw {
    fn answer(&self, what: &Happened, context: &mut Context) {
        if let Happened::Pressed(press) = what {
            let frame = context.frame();
            // A mirror reverses the sense of a turn.
            let axis = frame.turn * self.axis * frame.turn.determinant().signum();
            let lever = press.normal.cross(press.point - frame.origin()).dot(axis);
            let weights = press.impulse / (STANDARD_GRAVITY * TICK);
            context.effects.loads.push((self.hinge, lever * weights, lever * lever));
        }
    }

    fn finish_tick(&self, context: &mut Context) {
        let loads = context.effects.loads.iter().filter(|load| load.0 == self.hinge);
        let (moment, lever_squared) = loads.fold((0.0, 0.0), |sum, load| (sum.0 + load.1, sum.1 + load.2));
        let hinge = &mut context.world.timeline.hinges[self.hinge];
        let give = self.limit / self.stiffness;
        let acceleration = FREQUENCY * (FREQUENCY * (give * moment - hinge.angle) - 2.0 * DAMPING * hinge.speed);
        // The ball must be moved too. Leaving its inertia out makes a long plank flutter under it.
        let inertia = 1.0 + FREQUENCY * FREQUENCY * give.to_radians() * lever_squared / STANDARD_GRAVITY;
        let speed = (hinge.speed + acceleration / inertia * TICK).clamp(-4.0 * self.limit, 4.0 * self.limit);
        // It slows into its stop, so that the ball is not struck.
        let room = |side: f64| (side * self.limit - hinge.angle) * 12.0;
        hinge.speed = if speed.abs() < 1e-9 { 0.0 } else { speed.clamp(room(-1.0), room(1.0)) };
    }
}
