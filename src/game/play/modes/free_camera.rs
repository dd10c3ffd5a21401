//! The replay viewer's free camera.

use bevy::ecs::system::SystemParam;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use tiltway::camera::Eye;

use crate::game::input::{Controls, Device, FLY, LOOK, StickRole};

const METRES_A_SECOND: f32 = 14.0;
const RADIANS_A_SECOND: f32 = 1.8;
const RADIANS_A_PIXEL: f32 = 0.005;
/// In radians, up or down.
const STEEPEST: f32 = 1.5;

#[derive(SystemParam)]
pub struct FreeCameraInput<'w> {
    controls: Res<'w, Controls>,
    buttons: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, AccumulatedMouseMotion>,
}

impl FreeCameraInput<'_> {
    /// Turns the eye by the look keys or, if the mouse is free, by dragging it. Then flies the eye where it looks.
    pub fn fly(&self, eye: &mut Eye, seconds: f32, is_mouse_free: bool) {
        let push = |cross, stick| self.controls.direction(cross, stick, |device| device != Device::Mouse) * seconds;
        let mut turn = push(LOOK, StickRole::Other) * RADIANS_A_SECOND;
        if is_mouse_free && self.buttons.pressed(MouseButton::Left) {
            turn += self.motion.delta * Vec2::new(1.0, -1.0) * RADIANS_A_PIXEL;
        }
        let (yaw, pitch, _) = eye.rotation.as_quat().to_euler(EulerRot::YXZ);
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw - turn.x, (pitch + turn.y).clamp(-STEEPEST, STEEPEST), 0.0);
        let moved = push(FLY, StickRole::Main) * METRES_A_SECOND;
        eye.position += (rotation * Vec3::new(moved.x, 0.0, -moved.y)).as_dvec3();
        eye.rotation = rotation.as_dquat();
    }
}
