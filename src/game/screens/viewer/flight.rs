//! The viewer's free camera.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use tiltway::camera::Eye;

use crate::game::input::{Controls, Device, FLY, LOOK};

const METRES_A_SECOND: f32 = 14.0;
const RADIANS_A_SECOND: f32 = 1.8;
const RADIANS_A_PIXEL: f32 = 0.005;
const STEEPEST: f32 = 1.5;

/// Turns the eye by the look keys or, if `may_drag`, a dragged mouse, and flies it where it looks.
pub fn fly(eye: &mut Eye, world: &World, seconds: f32, may_drag: bool) {
    let controls = world.resource::<Controls>();
    let push = |cross, stick| controls.push(cross, stick, |device| device != Device::Mouse) * seconds;
    let mut turn = push(LOOK, 1) * RADIANS_A_SECOND;
    if may_drag && world.resource::<ButtonInput<MouseButton>>().pressed(MouseButton::Left) {
        turn += world.resource::<AccumulatedMouseMotion>().delta * Vec2::new(1.0, -1.0) * RADIANS_A_PIXEL;
    }
    let (yaw, pitch, _) = eye.rotation.as_quat().to_euler(EulerRot::YXZ);
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw - turn.x, (pitch + turn.y).clamp(-STEEPEST, STEEPEST), 0.0);
    let moved = push(FLY, 0) * METRES_A_SECOND;
    eye.position += (rotation * Vec3::new(moved.x, 0.0, -moved.y)).as_dvec3();
    eye.rotation = rotation.as_dquat();
}
