//! Tasks run on the page's own thread, at the end of each frame.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy::prelude::*;

use super::budget::Budget;
use super::executor::Executor;
use super::panicked::TaskPanicked;
use super::urgency::TaskUrgency;
use crate::game::FrameSystems;
use crate::game::platform::clock::Instant;
use crate::game::platform::storage::Storage;

/// New tasks wait no longer than this for the write queue, since another tab may be holding the browser's storage.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

thread_local! {
    static EXECUTOR: Executor = Executor::default();
}

pub fn plugin(app: &mut App) {
    app.add_systems(Last, run_tasks.in_set(FrameSystems::End));
}

/// Where the result is put. The executor holds it weakly, and drops the work when it has gone.
pub struct Running<T>(Arc<Mutex<Option<T>>>);

impl<T: Send + 'static> Running<T> {
    pub fn start(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let slot = Arc::new(Mutex::new(None));
        let destination = Arc::downgrade(&slot);
        let owner = destination.clone();
        let deliver = async move {
            let result = work().await;
            if let Some(slot) = destination.upgrade() {
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            }
        };
        EXECUTOR.with(|executor| executor.add(deliver, move || owner.strong_count() > 0));
        Self(slot)
    }

    /// A fetch holds nothing while it waits, so this is a task like any other.
    pub fn start_over_network(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self::start(work)
    }

    /// A panic stops the whole page, so there is never an error.
    pub fn poll(&mut self) -> Option<Result<T, TaskPanicked>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().map(Ok)
    }
}

/// Starts work that nothing can cancel.
pub fn detach(work: impl Future<Output = ()> + 'static) {
    EXECUTOR.with(|executor| executor.add(work, || true));
}

fn run_tasks(
    urgency: Res<TaskUrgency>,
    storage: Res<Storage>,
    time: Res<Time<Real>>,
    mut budget: Local<Budget>,
    mut waited: Local<Duration>,
) {
    // A task may read what a queued job is about to write.
    *waited = if storage.has_waiting_jobs() { *waited + time.delta() } else { Duration::ZERO };
    if waited.is_zero() || *waited > LONGEST_WAIT {
        EXECUTOR.with(Executor::admit_new);
    }
    let allowed = budget.allow(*urgency, time.delta());
    let began = Instant::now();
    EXECUTOR.with(|executor| executor.run_frame(|| began.elapsed() >= allowed));
    budget.spend(began.elapsed());
}
