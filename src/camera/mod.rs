//! The cameras, as models with no engine. They read a state and give a view, and are no part of the simulation.

mod boom;
mod chase;
mod leash;
mod outlook;
mod sight;
mod tour;

pub use chase::Chase;
pub use leash::{Leash, MAX_TURN_RATE};
pub use sight::is_avoided;
pub use tour::{Flight, close_up, fly_over, overview};

use crate::math::{DMat3, DQuat, DVec3};
use crate::sim::State;

/// The fraction of the lean by which the stage is drawn tilted, unless the player chooses another.
pub const USUAL_TILT_SHARE: f64 = 0.6;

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

    /// The eye as it is drawn, `fraction` of the way through a tick. See [`drawn_tilt`].
    pub fn tilted(self, state: &State, fraction: f64, share: f64) -> Self {
        let ball = state.position_at(fraction);
        let tilt = drawn_tilt(state, share);
        Self { position: ball + tilt * (self.position - ball), rotation: tilt * self.rotation }
    }

    /// The eye `fraction` of the way to another.
    pub fn towards(self, other: Self, fraction: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, fraction),
            rotation: self.rotation.lerp(other.rotation, fraction),
        }
    }
}

/// The turn of the eye and the sky about the ball, which looks like the stage tilting by `share` of the lean.
pub fn drawn_tilt(state: &State, share: f64) -> DQuat {
    let leaning = (state.down() + state.lean()).normalize_or(state.down());
    DQuat::IDENTITY.lerp(DQuat::from_rotation_arc(state.down(), leaning), share)
}

fn facing(forward: DVec3, up: DVec3) -> DQuat {
    let right = forward.cross(up).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(right, right.cross(forward), -forward)).normalize()
}
