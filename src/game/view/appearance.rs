//! How each mechanic is drawn. It is the same in every world, so that a player knows one at a glance.

use tiltway::mechanics::Mechanic;

use super::fittings::{self, Fitting, MeshAnimation, WormholePairs};
use super::flows::{self, Flow};
use super::markings::{self, Marking};
use super::placed::Subject;

/// A larger bumper, in metres, does not swell when it is hit.
const LARGEST_SWELLING_BUMPER: f64 = 6.0;

/// What an object's mechanics add to its picture.
#[derive(Default)]
pub struct MechanicAppearance {
    /// Patterns on its shape.
    pub markings: Vec<Marking>,
    /// Models that stand on it or for it.
    pub fittings: Vec<Fitting>,
    /// What drifts through its volume.
    pub flows: Vec<Flow>,
    /// Set if a mechanic moves or hides the object's shape, which then cannot be merged with what is still.
    pub own_animation: Option<MeshAnimation>,
}

impl MechanicAppearance {
    pub fn of(subject: &Subject, wormholes: &WormholePairs) -> Self {
        let mut appearance = Self::default();
        for mechanic in subject.object.mechanics() {
            appearance.add(mechanic, subject, wormholes);
        }
        markings::sort(&mut appearance.markings);
        appearance
    }

    fn add(&mut self, mechanic: &Mechanic, subject: &Subject, wormholes: &WormholePairs) {
        match mechanic {
            Mechanic::Goal(goal) => self.fittings.extend(fittings::goal(goal, subject)),
            Mechanic::Surface(surface) => self.markings.extend(surface.is_ice().then(markings::ice)),
            Mechanic::Conveyor(conveyor) => self.markings.push(markings::conveyor(conveyor)),
            Mechanic::Spring(spring) => {
                self.markings.push(markings::spring());
                self.fittings.extend(fittings::coil(spring, subject));
            }
            Mechanic::Bumper(_) => {
                self.markings.push(markings::bumper(subject));
                let is_small = subject.local_size().max_element() < LARGEST_SWELLING_BUMPER;
                self.own_animation = Some(if is_small { MeshAnimation::Swell } else { MeshAnimation::None });
            }
            Mechanic::Sticky(_) => self.markings.push(markings::sticky()),
            Mechanic::Quicksand(_) => self.markings.push(markings::quicksand()),
            Mechanic::Seesaw(seesaw) => {
                self.markings.push(markings::seesaw(seesaw));
                self.fittings.extend(fittings::hinges(seesaw, subject));
                self.keep_separate();
            }
            Mechanic::GravityFloor(floor) => self.markings.push(markings::gravity_floor(floor)),
            Mechanic::GravityVolume(volume) => {
                self.markings.push(markings::gravity_volume());
                self.flows.push(flows::arrows(volume.down));
            }
            Mechanic::Wind(wind) => self.flows.extend(flows::streaks(wind.velocity)),
            Mechanic::FallOut(_) => self.markings.push(markings::fall_out()),
            Mechanic::Pickup(pickup) => {
                self.fittings.extend(fittings::coin_or_gem(pickup, subject));
                self.keep_separate();
            }
            Mechanic::Wormhole(_) => self.fittings.extend(fittings::wormhole(subject, wormholes)),
            Mechanic::Checkpoint(checkpoint) => self.fittings.extend(fittings::checkpoint(checkpoint)),
            Mechanic::Prop(_) => self.keep_separate(),
            Mechanic::Magnet(magnet) => self.fittings.extend(fittings::magnet(magnet, subject)),
            Mechanic::Target(target) => self.markings.push(markings::target(target.score)),
            #[expect(unreachable_patterns, reason = "a new mechanic needs a look here")]
            _ => {}
        }
    }

    /// Gives the object's shape meshes of its own.
    fn keep_separate(&mut self) {
        self.own_animation.get_or_insert(MeshAnimation::None);
    }
}
