//! The view's place in the frame.

use bevy::prelude::*;

/// The systems that read each [`View`](super::View). They run in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

/// The last part of [`Drawing`], in which other plugins add their own things to each picture.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DrawingExtras;
