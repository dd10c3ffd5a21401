//! The frame cap.

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResource;

/// The most frames in a second, if there is a limit.
#[derive(Resource, ExtractResource, Clone, Copy, Default, PartialEq)]
pub struct FrameCap(pub Option<u32>);
