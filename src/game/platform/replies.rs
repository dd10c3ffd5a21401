//! What a queued job has to say to the game. It arrives in a later frame.

use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;

use super::console;
use crate::game::toast::Toast;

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

    pub(super) fn append(&mut self, mut later: Self) {
        self.0.append(&mut later.0);
    }

    pub(super) fn deliver(&mut self, commands: &mut Commands) {
        commands.append(&mut self.0);
    }
}
