//! Shakes the pad of a ball that is hit.

use std::time::Duration;

use bevy::input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest};
use bevy::prelude::*;
use tiltway::party::MatchEvent;

use super::round::PartyRound;
use crate::game::input::{Active, Device};
use crate::game::play::frame::hit_strength;
use crate::game::settings::Settings;

/// A weaker request does not start a motor.
const WEAKEST: f32 = 0.15;
const LONGEST: Duration = Duration::from_millis(300);

pub fn shake_pads(
    round: Single<&PartyRound, With<Active>>,
    settings: Res<Settings>,
    mut requests: MessageWriter<GamepadRumbleRequest>,
) {
    if !settings.rumble || round.ending.is_some() {
        return;
    }
    for player in round.series.lineup.humans() {
        let Some(Device::Pad(gamepad)) = round.series.lineup.driver(player).device() else { continue };
        let felt = round.news.events.iter().filter_map(|event| strength(event, player));
        let Some(strength) = felt.reduce(f32::max) else { continue };
        // The heavy motor comes in with the harder hits.
        let intensity = GamepadRumbleIntensity { strong_motor: strength * strength, weak_motor: strength };
        let duration = LONGEST.mul_f32(0.25 + 0.75 * strength);
        requests.write(GamepadRumbleRequest::Add { duration, intensity, gamepad });
    }
}

/// How hard a player feels an event, up to 1.
fn strength(event: &MatchEvent, own: usize) -> Option<f32> {
    match *event {
        MatchEvent::Hit { players, speed, .. } if players.contains(&own) => Some(hit_strength(speed).max(WEAKEST)),
        _ => None,
    }
}
