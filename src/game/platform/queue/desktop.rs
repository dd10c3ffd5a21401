//! Each job is a background task, which waits for the one before it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, TaskPool, block_on};

use crate::game::platform::replies::Replies;
use crate::game::platform::shared::Shared;

#[derive(Default)]
pub struct WriteQueue {
    /// The newest job, which waits for the one before it.
    newest: Shared<Option<bevy::tasks::Task<()>>>,
    replies: Shared<Replies>,
}

impl WriteQueue {
    pub fn push(&self, job: impl FnOnce(&mut Replies) + Send + 'static) {
        let delivered = self.replies.clone();
        let mut newest = self.newest.lock();
        let previous = newest.take();
        let in_turn = async move {
            if let Some(previous) = previous {
                previous.await;
            }
            let mut replies = Replies::default();
            // A fault in one job must not lose every later save.
            _ = catch_unwind(AssertUnwindSafe(|| job(&mut replies)));
            delivered.lock().append(replies);
        };
        *newest = Some(IoTaskPool::get_or_init(TaskPool::new).spawn(in_turn));
    }

    pub fn run_in_turn<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> T {
        let (sender, receiver) = mpsc::channel();
        self.push(move |_| _ = sender.send(job()));
        receiver.recv().expect("a queued job gives a result unless it panics")
    }

    pub fn flush(&self) {
        let newest = self.newest.lock().take();
        if let Some(newest) = newest {
            block_on(newest);
        }
    }

    pub fn deliver_replies(&self, commands: &mut Commands) {
        self.replies.lock().deliver(commands);
    }
}
