//! The token that stands for a ball, and the live ranking.

use bevy::prelude::*;
use tiltway::party::{Entrant, Mode};

use super::words::place_name;
use crate::game::play::party::MatchScene;
use crate::game::ui::*;
use crate::game::view;

pub const TOKEN: Vec2 = Vec2::new(27.0, 16.0);
const LONGEST_NAME: usize = 10;
/// Dark letters cannot be read on a colour of less luminance than this.
const DARK: f32 = 0.2;

/// A ball's colour with two letters, so that colour is not all that tells one from another. A human's has a white rim.
pub fn token(player: usize, entrant: &Entrant) -> Element {
    let is_human = entrant.bot.is_none();
    let letters = if is_human { format!("P{}", player + 1) } else { name_of(entrant).chars().take(2).collect() };
    let colour = PARTY_COLOURS[player];
    let ink = if colour.luminance() < DARK { WHITE } else { INK };
    let token = row().size(TOKEN.x, TOKEN.y).round(TOKEN.y / 2.0).fill(colour).centred();
    token.edge(if is_human { WHITE } else { INK }, 1.0, 0.0).with(text(letters, SMALL, ink))
}

/// A bot goes by its character, whatever a match's file calls it.
pub fn name_of(entrant: &Entrant) -> String {
    let character = view::balls().get(entrant.character as usize).copied().filter(|_| entrant.bot.is_some());
    short(character.unwrap_or(&entrant.name), LONGEST_NAME)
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
        // It stands well clear of a name that ends in a number.
        let room = if style.is_wide { 30.0 } else { 0.0 };
        let cell = row().grow().justify(JustifyContent::End).node(|node| node.min_width = px(room));
        line.with_all(figure(scene, player).map(|figure| cell.with(text(figure, SMALL, ink))))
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
