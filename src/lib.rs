pub mod geometry;
pub mod math;
pub mod physics;
pub mod scene;
pub mod sound;
pub mod source;
