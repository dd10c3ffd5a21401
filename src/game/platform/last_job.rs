//! A browser gives a hidden page no more frames, and may then close it with no warning.

use bevy::prelude::*;

use super::replies::Replies;
use super::shared::Shared;
use super::storage::Storage;

type Job = Box<dyn FnOnce(&Storage, &mut Replies) + Send>;

/// What to save if this frame turns out to be the last. Only a browser has this resource.
#[derive(Resource, Clone, Default)]
pub struct LastJob(Shared<Option<Job>>);

impl LastJob {
    pub fn set(&self, job: impl FnOnce(&Storage, &mut Replies) + Send + 'static) {
        *self.0.lock() = Some(Box::new(job));
    }

    pub fn clear(&self) {
        *self.0.lock() = None;
    }

    #[cfg(web)]
    pub(super) fn is_set(&self) -> bool {
        self.0.lock().is_some()
    }

    #[cfg(any(web, test))]
    pub fn queue(&self, storage: &Storage) {
        if let Some(job) = self.0.lock().take() {
            storage.queue(job);
        }
    }
}
