//! The cameras, as models with no engine. They read a state and give a view, and are no part of the simulation.

mod chase;
mod leash;
mod tour;

pub use chase::Chase;
pub use leash::{Leash, MAX_TURN_RATE};
pub use tour::{Flight, fly_over, overview};

use crate::math::{DMat3, DQuat, DVec3};

/// Where a camera is. It looks along its own −Z, with its own +Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Eye {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Eye {
    pub fn looking_at(position: DVec3, target: DVec3, up: DVec3) -> Self {
        Self { position, rotation: facing((target - position).normalize_or(DVec3::NEG_Z), up) }
    }

    /// The eye `fraction` of the way to another.
    pub fn towards(self, other: Self, fraction: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, fraction),
            rotation: self.rotation.lerp(other.rotation, fraction),
        }
    }
}

fn facing(forward: DVec3, up: DVec3) -> DQuat {
    let right = forward.cross(up).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(right, right.cross(forward), -forward)).normalize()
}
