//! What a view is told of the events of a match.

use bevy::prelude::*;
use tiltway::party::{MatchEvent, Mode};

use super::ranking::{name_of, token};
use super::words::place_name;
use crate::game::play::party::{CallOut, MatchScene};
use crate::game::ui::*;

/// How long a player's own news stands over their ball, in seconds.
const HEADLINE_SECONDS: f64 = 1.6;

/// The latest news of the player's own ball.
pub fn headline(scene: &MatchScene, own: usize) -> Option<Element> {
    let mut fresh = scene.call_outs().iter().rev().filter(|call_out| call_out.age < HEADLINE_SECONDS);
    fresh.find_map(|CallOut { event, age }| {
        let (words, colour) = own_news(scene, event, own)?;
        Some(springing(&words, HEADING, colour, *age))
    })
}

/// The latest news of the others, with the newest first.
pub fn feed(scene: &MatchScene, own: usize) -> impl Iterator<Item = Element> {
    let of_others = scene.call_outs().iter().rev().filter(move |it| own_news(scene, &it.event, own).is_none());
    of_others.filter_map(|call_out| Some(plate().pad(6.0, 1.0).gap(4.0).with_all(news(scene, &call_out.event)?)))
}

fn own_news(scene: &MatchScene, event: &MatchEvent, own: usize) -> Option<(String, Color)> {
    let game = scene.game();
    let laps = scene.stage.party.laps;
    Some(match *event {
        MatchEvent::KnockOut { player, by: Some(by) } if player == own => {
            (format!("{} got you", name_of(&scene.entrants[by])), CORAL)
        }
        MatchEvent::KnockOut { by: Some(by), .. } if by == own => ("Knock-out! +1".into(), SUN),
        MatchEvent::KnockOut { player, .. } if player == own && game.setup().mode == Mode::Sumo => {
            ("Fall out −1".into(), CORAL)
        }
        MatchEvent::KnockOut { player, .. } if player == own => ("Fall out".into(), CORAL),
        MatchEvent::Lap { player, lap } if player == own && lap + 1 == laps => ("Last lap!".into(), SUN),
        MatchEvent::Lap { player, lap } if player == own && lap < laps => (format!("Lap {}", lap + 1), WHITE),
        MatchEvent::Finish { player } if player == own => {
            (format!("Goal! {}", place_name(game.standing(own).place)), MINT)
        }
        MatchEvent::Landed { player, score: 0 } if player == own => ("No score".into(), SAND),
        MatchEvent::Landed { player, score } if player == own => (format!("Landed! +{score}"), MINT),
        _ => return None,
    })
}

fn news(scene: &MatchScene, event: &MatchEvent) -> Option<Vec<Element>> {
    let ball = |player: usize| token(player, &scene.entrants[player]);
    let words = |words: &str| text(words, SMALL, WHITE);
    Some(match *event {
        MatchEvent::KnockOut { player, by: Some(by) } => vec![ball(by), words("knocked out"), ball(player)],
        MatchEvent::KnockOut { player, .. } if scene.game().setup().mode == Mode::Sumo => {
            vec![ball(player), words("fell")]
        }
        MatchEvent::Finish { player } => {
            vec![ball(player), words(&format!("finished {}", place_name(scene.game().standing(player).place)))]
        }
        MatchEvent::Landed { player, score } if score > 0 => vec![ball(player), words(&format!("scored {score}"))],
        MatchEvent::Cluster { .. } => vec![gem(SUN), words("New coins")],
        MatchEvent::NewFlight => vec![words(&format!("Flight {}", scene.game().flight() + 1))],
        _ => return None,
    })
}
