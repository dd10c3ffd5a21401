//! Where other plugins join the view's work.

use bevy::prelude::*;

/// The last part of `FrameSystems::Draw`, in which other plugins add their own things to each picture.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DrawingExtras;
