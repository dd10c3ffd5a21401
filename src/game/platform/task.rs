//! Work that is too slow for a frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use bevy::tasks::futures::check_ready;
use bevy::tasks::{TaskPool, TaskPoolBuilder};

/// A solver may hold a thread for minutes, and a stage must still load meanwhile.
const THREADS: usize = 8;

/// On two cores Bevy's own background pool has one thread, which it needs for compiling shaders.
static POOL: LazyLock<TaskPool> =
    LazyLock::new(|| TaskPoolBuilder::new().num_threads(THREADS).thread_name("Background".into()).build());

/// Work in the background. Dropping it cancels work that has not begun, and discards the result of work that has.
pub struct Task<T>(Option<bevy::tasks::Task<Result<T, TaskPanicked>>>);

/// The work panicked. The game goes on, and the panic's hook has written a report.
#[derive(Debug, thiserror::Error)]
#[error("Loading stopped on a fault in the game.")]
pub struct TaskPanicked;

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let guarded = async move { catch_unwind(AssertUnwindSafe(work)).map_err(|_| TaskPanicked) };
        Self(Some(POOL.spawn(guarded)))
    }

    /// Gives the result once, when the work is done. It never waits.
    pub fn poll(&mut self) -> Option<Result<T, TaskPanicked>> {
        let result = check_ready(self.0.as_mut()?)?;
        self.0 = None;
        Some(result)
    }

    /// Polls the task in `slot`, if there is one, and empties the slot when it is done.
    pub fn take_result(slot: &mut Option<Self>) -> Option<Result<T, TaskPanicked>> {
        let result = slot.as_mut()?.poll()?;
        *slot = None;
        Some(result)
    }
}
