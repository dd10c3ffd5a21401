//! The screens of Party, from its lobby to its podium, and the viewer of its matches.

mod arena_select;
mod call_outs;
pub(super) mod cast;
mod dials;
mod hud;
pub(super) mod lobby;
mod markers;
pub(super) mod ranking;
mod results;
mod round;
mod setup;
mod viewer;
mod winners;
pub(super) mod words;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((lobby::plugin, setup::plugin, arena_select::plugin));
    app.add_plugins((round::plugin, winners::plugin, viewer::plugin));
}
