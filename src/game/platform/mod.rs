//! The seam to the platform.

mod task;

pub use task::{Task, TaskPanicked};
