//! A page that is hidden may never come back, so its try is suspended as if the player had left.

use bevy::prelude::*;

use super::game::OpenTry;
use super::mode::Arcade;
use super::saved::{Saved, merge_into_file};
use super::suspended::SuspendedGames;
use crate::game::platform::LastJob;
use crate::game::play::player::Players;
use crate::game::play::run::Run;

/// If the page does come back, the game in hand is stored again at a later revision.
pub(super) fn prepare_suspension(
    last_job: Res<LastJob>,
    games: Query<(&Arcade, &Players)>,
    runs: Query<&Run>,
    suspended: Res<Saved<SuspendedGames>>,
) -> Result {
    let is_rolling = |arcade: &Arcade| arcade.game.open_try == Some(OpenTry::Rolling) && arcade.result.is_none();
    let Some((arcade, players)) = games.iter().find(|(arcade, _)| is_rolling(arcade)) else {
        last_job.clear();
        return Ok(());
    };
    let replay = runs.get(players.first())?.replay();
    let mut game = arcade.game.clone();
    let mut games = SuspendedGames::clone(&suspended);
    last_job.set(move |storage, replies| {
        let name = format!("{}-suspended.replay", game.began);
        if storage.write_replay(&storage.replays_folder().join(&name), &replay).is_ok() {
            game.open_try = Some(OpenTry::Replay(name));
            games.keep(&game);
            merge_into_file(&games, storage, replies);
        }
    });
    Ok(())
}
