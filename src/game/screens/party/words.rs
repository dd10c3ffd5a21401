//! What Party's screens call its modes, places and scores.

use bevy::prelude::*;
use tiltway::party::{MOST_PLAYERS, Match, Mode};

use crate::game::play::party::Series;
use crate::game::ui::*;

const PLACES: [&str; MOST_PLAYERS] = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

/// Places count from 0.
pub fn place_name(place: usize) -> &'static str {
    PLACES[place]
}

pub fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Race => "Race",
        Mode::Sumo => "Sumo",
        Mode::Hunt => "Hunt",
        Mode::Target => "Target",
    }
}

pub fn mode_colour(mode: Mode) -> Color {
    match mode {
        Mode::Race => MINT,
        Mode::Sumo => CORAL,
        Mode::Hunt => TANGERINE,
        Mode::Target => SKY,
    }
}

pub fn mode_rules(mode: Mode) -> &'static str {
    match mode {
        Mode::Race => "Be the first to the goal, and shove whoever is in the way. A fall only costs time.",
        Mode::Sumo => "Knock the others off, for a point each. Hold the button to charge a dash, and let go.",
        Mode::Hunt => "Take the most coins before time is up. New ones appear away from the leader.",
        Mode::Target => "Fly off the ramp and open your wings. Close them over a target, and come to rest on it.",
    }
}

pub fn round_name(series: &Series) -> String {
    match series.rounds {
        Some(rounds) => format!("Round {} of {rounds}", series.round + 1),
        None => format!("Round {}", series.round + 1),
    }
}

pub fn points(score: i64) -> String {
    let sign = if score < 0 { "−" } else { "" };
    format!("{sign}{}", counted(score.unsigned_abs() as usize, "point", "points"))
}

/// What a player has to show for a round.
pub fn achievement(game: &Match, player: usize) -> String {
    let standing = game.standing(player);
    match game.setup().mode {
        Mode::Race => standing.finish.map_or_else(|| "Unfinished".into(), clock),
        Mode::Sumo | Mode::Hunt | Mode::Target => points(standing.score),
    }
}

/// The heading over a ranking, and its colour. `winners` are the players who share the first place, with their names.
pub fn victory<'a>(mut winners: impl Iterator<Item = (usize, &'a str)>) -> (String, Color) {
    match (winners.next(), winners.next()) {
        (Some((player, name)), None) => (format!("{name} wins!"), PARTY_COLOURS[player]),
        _ => ("A draw!".into(), WHITE),
    }
}
