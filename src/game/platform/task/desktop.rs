//! Each task has a thread until it is done, and runs through its pauses.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use bevy::tasks::futures::check_ready;
use bevy::tasks::{TaskPool, TaskPoolBuilder};
use tiltway::pausing::run_through;

use super::panicked::TaskPanicked;

/// A solver may hold a thread for minutes, and a stage must still load meanwhile.
const THREADS: usize = 8;

/// On two cores Bevy's own background pool has one thread, which it needs for compiling shaders.
static POOL: LazyLock<TaskPool> =
    LazyLock::new(|| TaskPoolBuilder::new().num_threads(THREADS).thread_name("Background".into()).build());

/// A request holds its thread until it is answered or its time is up, even once its task is dropped.
static NETWORK_POOL: LazyLock<TaskPool> =
    LazyLock::new(|| TaskPoolBuilder::new().num_threads(THREADS).thread_name("Network".into()).build());

pub struct Running<T>(bevy::tasks::Task<Result<T, TaskPanicked>>);

impl<T: Send + 'static> Running<T> {
    pub fn start(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self::start_in(&POOL, work)
    }

    pub fn start_over_network(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self::start_in(&NETWORK_POOL, work)
    }

    fn start_in(pool: &TaskPool, work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let whole = move || run_through(work());
        let guarded = async move { catch_unwind(AssertUnwindSafe(whole)).map_err(|_| TaskPanicked) };
        Self(pool.spawn(guarded))
    }

    pub fn poll(&mut self) -> Option<Result<T, TaskPanicked>> {
        check_ready(&mut self.0)
    }
}
