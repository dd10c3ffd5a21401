//! How each mechanic sounds.

use tiltway::math::DVec3;
use tiltway::mechanics::Mechanic;
use tiltway::sound::{Effect, Loop};
use tiltway::stage::Object;

/// What an object's mechanics change in the sound of a run.
#[derive(Default)]
pub struct MechanicSounds {
    /// Played when the ball first touches it.
    pub touch: Option<Effect>,
    /// Played when it throws the ball, in place of the sound of a spring.
    pub launch: Option<Effect>,
    /// In place of the plain sound of rolling.
    pub rolling: Option<Loop>,
    /// Held while the ball touches it.
    pub while_touching: Option<Loop>,
    /// The velocity of its belt.
    pub belt: Option<DVec3>,
    /// Whether the wind is at its loudest while the ball is inside it.
    pub is_windy: bool,
    pub nearby: Option<NearbyLoop>,
}

/// A loop that grows louder as the ball nears an object's origin.
#[derive(Clone, Copy)]
pub struct NearbyLoop {
    pub sound: Loop,
    /// Metres at which it fades to silence.
    pub range: f64,
    pub pitch: f32,
}

impl MechanicSounds {
    pub fn of(object: &Object) -> Self {
        let mut sounds = Self::default();
        for mechanic in object.mechanics() {
            sounds.add(mechanic);
        }
        sounds
    }

    /// Mechanics come in the order of their enum. So sand is heard over stickiness, and stickiness over ice.
    fn add(&mut self, mechanic: &Mechanic) {
        match mechanic {
            Mechanic::Surface(surface) => self.rolling = surface.is_ice().then_some(Loop::RollIce),
            Mechanic::Conveyor(conveyor) => self.belt = Some(conveyor.velocity),
            Mechanic::Bumper(_) => self.launch = Some(Effect::Bumper),
            Mechanic::Sticky(_) => {
                self.touch = Some(Effect::Stick);
                self.rolling = Some(Loop::RollSticky);
            }
            Mechanic::Quicksand(_) => self.rolling = Some(Loop::RollSand),
            Mechanic::Seesaw(_) => self.touch = self.touch.or(Some(Effect::Creak)),
            Mechanic::GravityFloor(_) => self.while_touching = Some(Loop::Hum),
            Mechanic::Wind(_) => self.is_windy = true,
            Mechanic::Magnet(magnet) => {
                let pitch = if magnet.pushes { 1.35 } else { 0.9 };
                self.nearby = Some(NearbyLoop { sound: Loop::Magnet, range: magnet.range, pitch });
            }
            // These are heard through the events and the endings that they cause.
            Mechanic::Goal(_)
            | Mechanic::Spring(_)
            | Mechanic::GravityVolume(_)
            | Mechanic::FallOut(_)
            | Mechanic::Pickup(_)
            | Mechanic::Wormhole(_)
            | Mechanic::Checkpoint(_)
            | Mechanic::Target(_) => {}
            // The plugin that moves props makes them clatter.
            Mechanic::Prop(_) => {}
            #[expect(unreachable_patterns, reason = "a new mechanic needs a sound here")]
            _ => {}
        }
    }
}
