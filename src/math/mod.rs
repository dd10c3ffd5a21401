//! Arithmetic that gives the same bits everywhere: `f64` vectors, libm trigonometry, a hasher and random numbers.

mod bounds;
mod hasher;
mod random;
mod turn;

pub use bounds::Bounds;
pub use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};
pub use hasher::Hasher;
pub use random::Random;
pub(crate) use turn::{angle_between, euler, is_uniform, sin_cos, smoothstep, turn_about, turn_between};
