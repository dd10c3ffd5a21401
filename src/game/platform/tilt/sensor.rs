//! What the game asks of the sensor, and what it answers.

use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct TiltSensor {
    /// The sensor runs, and permission to use it is asked, only once this is set.
    pub is_wanted: bool,
    /// None until the sensor has answered, which it may never do.
    pub orientation: Option<Orientation>,
}

/// The angles of a browser's `deviceorientation` event, in degrees. They go by the phone's case, not by its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orientation {
    /// How far the top edge is raised, from flat on its back.
    pub beta: f32,
    /// How far it is then rolled about its long axis, with the right edge going down.
    pub gamma: f32,
    /// How far anticlockwise the phone must be turned for its picture to be upright.
    pub screen_angle: f32,
}
