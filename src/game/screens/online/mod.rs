//! The screens that need a server, and what a run's results show of it.

mod account;
mod board;
mod card_grid;
mod catalogue;
mod entry;
mod friends;
mod front;
mod invitation;
mod launcher;
mod pack;
mod prompt;
mod request;
mod text_field;
mod widgets;

use bevy::prelude::*;

pub use board::BoardPage;
pub use front::OnlinePage;
pub use invitation::{Invitation, ask_to_join};
pub use widgets::BoardWidgets;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((front::plugin, invitation::plugin, prompt::plugin, account::plugin, friends::plugin));
    app.add_plugins((board::plugin, entry::plugin, catalogue::plugin, pack::plugin, widgets::plugin));
}
