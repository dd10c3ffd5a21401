//! Pads that come and go in the middle of a round.

use bevy::prelude::*;

use super::lineup::{Driver, Lineup, MOST_HUMANS};
use super::round::PartyRound;
use crate::game::input::{Action, Active, Controls, Device};
use crate::game::play::session::Session;
use crate::game::toast::Toast;

pub fn follow_devices(
    mut commands: Commands,
    round: Single<(&mut PartyRound, &mut Session), With<Active>>,
    controls: Res<Controls>,
) {
    let (mut round, mut session) = round.into_inner();
    let lineup = &mut round.series.lineup;
    let humans_before: Vec<_> = lineup.humans().collect();

    for &player in &humans_before {
        let Some(pad) = lineup.driver(player).device().filter(|&device| device.is_pad() && !controls.has(device))
        else {
            continue;
        };
        if lineup.has_lone_human() {
            lineup.contestants[player].driver = Driver::Anyone;
            session.pause();
            commands.trigger(Toast::new("A pad was unplugged."));
        } else {
            lineup.contestants[player].driver = Driver::StandIn(pad);
            commands.trigger(Toast::new(format!("Player {}'s pad was unplugged. A bot has the ball.", player + 1)));
        }
    }

    for pad in controls.devices_pressing(Action::PartyButton).filter(|device| device.is_pad()) {
        if has_ball(lineup, pad) {
            continue;
        }
        let Some(player) = ball_for(lineup, pad) else {
            commands.trigger(Toast::new("There is no ball for another player in this round."));
            continue;
        };
        if !lineup.driver(player).is_human() {
            commands.trigger(Toast::new(format!("Player {} has joined.", player + 1)));
        }
        lineup.contestants[player].driver = Driver::Human(pad);
    }
    follow_steering(lineup, &controls);

    if !lineup.humans().eq(humans_before) {
        // A view may now follow another ball.
        round.news.has_jumped = true;
    }
}

fn has_ball(lineup: &Lineup, device: Device) -> bool {
    lineup.contestants.iter().any(|contestant| contestant.driver == Driver::Human(device))
}

/// The ball that the pad left, or else one that waits for a device, one that another pad left, or a bot's.
fn ball_for(lineup: &Lineup, pad: Device) -> Option<usize> {
    let has_free_seat = lineup.humans().count() < MOST_HUMANS;
    let preference = |player: usize| match lineup.driver(player) {
        Driver::StandIn(own) if has_free_seat && own == pad => Some(0),
        Driver::Anyone => Some(1),
        Driver::StandIn(_) if has_free_seat => Some(2),
        Driver::Bot if has_free_seat => Some(3),
        _ => None,
    };
    let free = (0..lineup.contestants.len()).filter(|&player| preference(player).is_some());
    free.min_by_key(|&player| preference(player))
}

/// Gives a human with no device the one that is steering. A lone human with no pad follows it too, and so keeps the
/// keys that they are really using when a pad joins.
fn follow_steering(lineup: &mut Lineup, controls: &Controls) {
    let device = controls.steering;
    if controls.tilt(Some(device)) == Vec2::ZERO || has_ball(lineup, device) {
        return;
    }
    let takes_it = |&player: &usize| match lineup.driver(player) {
        Driver::Human(own) => !own.is_pad() && lineup.owns(player, device),
        _ => true,
    };
    let taker = lineup.humans().find(takes_it);
    if let Some(player) = taker {
        lineup.contestants[player].driver = Driver::Human(device);
    }
}
