//! How a ball moves in one frame, whether it is the view's own or another player's.

use bevy::prelude::*;
use tiltway::camera::USUAL_TILT_SHARE;
use tiltway::sim::Contact;

use super::component::View;
use crate::game::play::PartyBall;

pub struct BallMotion {
    pub centre: Vec3,
    pub velocity: Vec3,
    pub down: Vec3,
    pub contact: Option<Contact>,
    pub is_gliding: bool,
    /// The way that its runner faces after a jump in time.
    pub forward: Vec3,
    /// Whether time has jumped since the last frame.
    pub has_jumped: bool,
    /// Against the tilted gravity.
    up: Vec3,
}

impl BallMotion {
    pub fn of_own(view: &View) -> Self {
        let state = &view.state;
        Self {
            centre: state.position_at(view.fraction).as_vec3(),
            velocity: state.velocity().as_vec3(),
            down: state.down().as_vec3(),
            contact: state.contact(),
            is_gliding: view.party.as_ref().is_some_and(|party| party.own_ball().has_open_wings),
            forward: state.forward().as_vec3(),
            has_jumped: view.restarted,
            up: -(state.down() + state.lean() * USUAL_TILT_SHARE).as_vec3().normalize_or(Vec3::NEG_Y),
        }
    }

    /// Any ball of a match, without its lean.
    pub fn of_player(ball: &PartyBall, view: &View) -> Self {
        Self {
            centre: ball.position.as_vec3(),
            velocity: ball.velocity.as_vec3(),
            down: ball.down.as_vec3(),
            contact: ball.contact,
            is_gliding: ball.has_open_wings,
            forward: view.state.forward().as_vec3(),
            has_jumped: view.restarted,
            up: -ball.down.as_vec3(),
        }
    }

    /// The turn of something that is upright in the ball, and faces `direction`.
    pub fn standing(&self, direction: Vec3) -> Quat {
        let level = direction.reject_from_normalized(self.up).normalize_or(self.up.any_orthonormal_vector());
        Transform::IDENTITY.looking_to(level, self.up).rotation
    }
}
