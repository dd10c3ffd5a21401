//! Jobs that run off the frame, one at a time and in order, so that a replay is stored before the record that names it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, TaskPool, block_on};

use super::console;
use super::shared::Shared;
use crate::game::toast::Toast;

#[derive(Default)]
pub(super) struct WriteQueue {
    /// The newest job, which waits for the one before it.
    newest: Shared<Option<bevy::tasks::Task<()>>>,
    replies: Shared<CommandQueue>,
}

/// What a job has to say to the game. It arrives in a later frame.
#[derive(Default)]
pub struct Replies(CommandQueue);

impl Replies {
    /// Runs the observers of an event.
    pub fn trigger<'a>(&mut self, event: impl Event<Trigger<'a>: Default>) {
        self.0.push(move |world: &mut World| world.trigger(event));
    }

    /// Tells the player. Standard error gets it too, since the window may be closing.
    pub fn notify(&mut self, text: impl Into<String>) {
        let toast = Toast::new(text);
        console::print_error(&toast.text);
        self.trigger(toast);
    }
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
            delivered.lock().append(&mut replies.0);
        };
        *newest = Some(IoTaskPool::get_or_init(TaskPool::new).spawn(in_turn));
    }

    pub fn flush(&self) {
        let newest = self.newest.lock().take();
        if let Some(newest) = newest {
            block_on(newest);
        }
    }

    pub fn deliver_replies(&self, commands: &mut Commands) {
        commands.append(&mut self.replies.lock());
    }
}
