//! How a task can fail.

/// The work panicked. The game goes on, and the panic's hook has written a report.
#[derive(Debug, thiserror::Error)]
#[error("Loading stopped on a fault in the game.")]
pub struct TaskPanicked;
