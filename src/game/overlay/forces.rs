//! The overlay of what mechanics do to the ball without touching it.

use bevy::math::DVec3;
use tiltway::math::Bounds;
use tiltway::mechanics::Mechanic;
use tiltway::scene::Frame;
use tiltway::stage::Object;

use super::sketch::{Pen, Sketch};
use crate::game::palette::SKY;

pub(super) enum ForceField {
    Wind { velocity: DVec3 },
    Magnet { range: f64, pushes: bool },
}

impl ForceField {
    pub fn all_of(object: &Object) -> impl Iterator<Item = Self> {
        object.mechanics().iter().filter_map(Self::of)
    }

    fn of(mechanic: &Mechanic) -> Option<Self> {
        match mechanic {
            Mechanic::Wind(wind) => Some(Self::Wind { velocity: wind.velocity }),
            Mechanic::Magnet(magnet) => Some(Self::Magnet { range: magnet.range, pushes: magnet.pushes }),
            Mechanic::Goal(_)
            | Mechanic::Surface(_)
            | Mechanic::Conveyor(_)
            | Mechanic::Spring(_)
            | Mechanic::Bumper(_)
            | Mechanic::Sticky(_)
            | Mechanic::Quicksand(_)
            | Mechanic::Seesaw(_)
            | Mechanic::GravityFloor(_)
            | Mechanic::GravityVolume(_)
            | Mechanic::FallOut(_)
            | Mechanic::Pickup(_)
            | Mechanic::Wormhole(_)
            | Mechanic::Checkpoint(_)
            | Mechanic::Prop(_)
            | Mechanic::Target(_) => None,
            #[expect(unreachable_patterns, reason = "say here whether a new mechanic acts at a distance")]
            _ => None,
        }
    }

    /// `frame` and `bounds` are its object's.
    pub fn draw(self, sketch: &mut Sketch, frame: &Frame, bounds: Bounds) {
        match self {
            Self::Wind { velocity } => {
                let arrow = (frame.turn * velocity / 6.0).clamp_length_max(4.0);
                sketch.cuboid(Pen::Thin(SKY), bounds, &frame.place);
                for corner in bounds.corners() {
                    let middle = frame.place.transform_point3(corner.lerp(bounds.centre(), 0.55));
                    sketch.arrow(Pen::Over(SKY), middle - arrow / 2.0, arrow);
                }
            }
            Self::Magnet { range, pushes } => {
                let length = if pushes { range / 4.0 } else { -range / 4.0 };
                for axis in DVec3::AXES {
                    sketch.ring(Pen::Thin(SKY), frame.origin(), axis, range);
                    for outwards in [axis, -axis] {
                        let tail = frame.origin() + outwards * (0.75 * range - length / 2.0);
                        sketch.arrow(Pen::Over(SKY), tail, outwards * length);
                    }
                }
            }
        }
    }
}
