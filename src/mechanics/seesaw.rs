use super::{Behaviour, Definition, HingeMount, Installer, Needs, TickContext};
use crate::math::DVec3;
use crate::physics::{Happened, STANDARD_GRAVITY};
use crate::scene::TICK;
use crate::source::{Field, Kind, Value};

/// The spring's natural frequency in radians a second, and its damping ratio: it settles in about a second.
const FREQUENCY: f64 = 4.0;
const DAMPING: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seesaw {
    pub axis: DVec3,
    /// Degrees, each way.
    pub limit: f64,
    /// Metres from the hinge at which a resting ball turns it to its limit.
    pub stiffness: f64,
}

/// One press of the ball on a seesaw.
#[derive(Clone, Copy, Debug)]
pub(super) struct HingeLoad {
    hinge: usize,
    /// In ball weights times metres.
    moment: f64,
    lever_squared: f64,
}

impl Definition for Seesaw {
    const KEY: &str = "seesaw";
    const HELP: &str =
        "Hinged at its `pivot` and sprung to level. The ball turns it by pressing on it or on its children.";
    const NEEDS: Needs = Needs::Place;

    fn fields() -> Vec<Field> {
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
    }

    fn read(table: &Value) -> Self {
        Self { axis: table.vector("axis"), limit: table.number("limit"), stiffness: table.number("stiffness") }
    }

    fn install(&self, installer: &mut Installer) {
        let pivot = installer.stage.keys(installer.object).vector("pivot");
        let listener =
            installer.listener(SeesawBehaviour { hinge: installer.installed.hinges.len(), pivot, seesaw: *self });
        installer.installed.hinges.push(HingeMount { object: installer.object, axis: self.axis, limit: self.limit });
        installer.installed.tick_listeners.push(listener.clone());
        installer.installed.family_listeners.push(listener);
    }
}

#[derive(Debug)]
struct SeesawBehaviour {
    /// Into the timeline's hinges.
    hinge: usize,
    /// In the object's own frame.
    pivot: DVec3,
    seesaw: Seesaw,
}

impl Behaviour for SeesawBehaviour {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        let Happened::Pressed(press) = what else { return };
        let frame = context.frame();
        // A mirror reverses the sense of a turn.
        let axis = frame.turn * self.seesaw.axis * frame.turn.determinant().signum();
        let lever = press.normal.cross(press.point - frame.place.transform_point3(self.pivot)).dot(axis);
        let weights = press.impulse / (STANDARD_GRAVITY * TICK);
        let load = HingeLoad { hinge: self.hinge, moment: lever * weights, lever_squared: lever * lever };
        context.effects.hinge_loads.push(load);
    }

    fn finish_tick(&self, context: &mut TickContext) {
        let Seesaw { limit, stiffness, .. } = self.seesaw;
        let mut moment = 0.0;
        let mut lever_squared = 0.0;
        context.meter.charge(context.effects.hinge_loads.len() / 16);
        for load in context.effects.hinge_loads.iter().filter(|load| load.hinge == self.hinge) {
            moment += load.moment;
            lever_squared += load.lever_squared;
        }
        let hinge = &mut context.world.timeline.hinges[self.hinge];
        let compliance = limit / stiffness;
        let acceleration = FREQUENCY * (FREQUENCY * (compliance * moment - hinge.angle) - 2.0 * DAMPING * hinge.speed);
        // The ball must be moved too. Leaving its inertia out makes a long plank flutter under it.
        let inertia = 1.0 + FREQUENCY * FREQUENCY * compliance.to_radians() * lever_squared / STANDARD_GRAVITY;
        let speed = (hinge.speed + acceleration / inertia * TICK).clamp(-4.0 * limit, 4.0 * limit);
        // It slows as it nears its limit, so that the ball is not struck.
        let top_speed = |side: f64| (side * limit - hinge.angle) * 12.0;
        hinge.speed = if speed.abs() < 1e-9 { 0.0 } else { speed.clamp(top_speed(-1.0), top_speed(1.0)) };
    }
}
