//! The arcade's screens: the list of courses, a course's page with its high scores, and the game.

mod course_page;
mod courses;
mod initials;
mod play;
mod score_table;
mod tally;
mod words;

use bevy::prelude::*;

pub use courses::Courses;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((courses::plugin, course_page::plugin, initials::plugin, play::plugin));
}
