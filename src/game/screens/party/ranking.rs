//! The token that stands for a ball, and the live ranking.

use bevy::prelude::*;
use tiltway::party::{Entrant, Mode};

use super::words::place_name;
use crate::game::play::party::MatchScene;
use crate::game::ui::*;

pub const TOKEN: Vec2 = Vec2::new(25.0, 16.0);
const LONGEST_NAME: usize = 10;

/// A ball's colour with two letters, so that colour is not all that tells one from another. A human's has a white rim.
pub fn token(player: usize, entrant: &Entrant) -> Element {
    let is_human = entrant.bot.is_none();
    let letters = if is_human { format!("P{}", player + 1) } else { name_of(entrant).chars().take(2).collect() };
    let token = row().size(TOKEN.x, TOKEN.y).round(TOKEN.y / 2.0).fill(PARTY_COLOURS[player]).centred();
    token.edge(if is_human { WHITE } else { INK }, 1.0, 0.0).with(text(letters, SMALL, INK))
}

pub fn name_of(entrant: &Entrant) -> String {
    short(&entrant.name, LONGEST_NAME)
}

pub struct RankingStyle {
    pub most_lines: usize,
    /// Whether each line has its place and its name.
    pub is_wide: bool,
}

/// The best come first. The line of `own` stands out, and takes the last line if it is further down.
pub fn ranking(scene: &MatchScene, own: Option<usize>, style: RankingStyle) -> Element {
    let mut players = scene.game().ranking();
    players.truncate(style.most_lines);
    if let Some(own) = own.filter(|own| !players.contains(own)) {
        players.pop();
        players.push(own);
    }
    let line = |player: usize| {
        let ink = if Some(player) == own { SUN } else { WHITE };
        let entrant = &scene.entrants[player];
        let place = text(place_name(scene.game().standing(player).place), SMALL, SAND).width(24.0);
        let line = row().height(17.0).gap(4.0).with_all(style.is_wide.then_some(place)).with(token(player, entrant));
        let line = line.with_all(style.is_wide.then(|| text(name_of(entrant), SMALL, ink)));
        line.with_all(
            figure(scene, player).map(|figure| text(figure, SMALL, ink).node(|node| node.margin.left = Val::Auto)),
        )
    };
    plate().pad(5.0, 3.0).with(column().with_all(players.into_iter().map(line)))
}

/// A ball's score. In a race, only a ball that has finished has one.
fn figure(scene: &MatchScene, player: usize) -> Option<String> {
    let standing = scene.game().standing(player);
    match scene.game().setup().mode {
        Mode::Race => standing.finish.map(|time| format!("{time:.1}")),
        Mode::Sumo | Mode::Hunt | Mode::Target => Some(standing.score.to_string().replace('-', "−")),
    }
}
