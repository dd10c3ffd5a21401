//! A queued job that begins with long work of its own.

use super::replies::Replies;
use super::storage::Storage;

impl Storage {
    /// Like [`queue`](Self::queue), for a job that needs what `prepare` gives. That may pause, as a task does.
    ///
    /// On the desktop both are one job, so quitting waits for them. In a browser the job is queued when it is prepared.
    pub fn queue_prepared<T: Send + 'static>(
        &self,
        prepare: impl AsyncFnOnce() -> T + Send + 'static,
        job: impl FnOnce(T, &Self, &mut Replies) + Send + 'static,
    ) {
        #[cfg(not(web))]
        self.queue(move |storage, replies| job(tiltway::pausing::run_through(prepare()), storage, replies));
        #[cfg(web)]
        {
            let storage = self.clone();
            super::task::detach(async move {
                let prepared = prepare().await;
                storage.queue(move |storage, replies| job(prepared, storage, replies));
            });
        }
    }
}
