//! Arcade: a course played stage after stage, on a few lives. `docs/courses.md` has the rules.

mod game;
mod hidden;
mod high_scores;
mod load;
mod mode;
mod saved;
mod suspended;
mod tally;

use bevy::prelude::*;

pub use game::{Game, PICKUPS_A_LIFE};
pub use high_scores::{GameEnding, HighScore, HighScores};
pub use mode::{Arcade, ContinueGame, EndGame, GiveUpTry, StageClear};
pub(in crate::game::play) use mode::{handle_input, judge, play_tally};
pub use saved::{CourseCleared, GameEnded, GiveUpSuspendedGame, Saved, SignScore};
pub use suspended::SuspendedGames;
pub use tally::Points;

use crate::game::FrameSystems;
use crate::game::platform::LastJob;

pub(in crate::game::play) fn plugin(app: &mut App) {
    saved::open::<HighScores>(app);
    saved::open::<SuspendedGames>(app);
    app.add_observer(mode::give_up_try);
    app.add_observer(mode::continue_game);
    app.add_observer(mode::end_game);
    app.add_observer(mode::suspend);
    app.add_observer(saved::give_up_suspended_game);
    app.add_observer(saved::sign_score);
    app.add_observer(saved::score_displaced_games);
    // A game's score is written before the game is struck out, so a crash between the two loses nothing.
    let write = (saved::write::<HighScores>, saved::write::<SuspendedGames>);
    let prepare = hidden::prepare_suspension.run_if(resource_exists::<LastJob>);
    app.add_systems(Last, (write.chain(), prepare).chain().in_set(FrameSystems::Save));
}
