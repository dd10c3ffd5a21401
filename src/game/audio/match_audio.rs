//! What one seat hears of a match, besides its own ball's run.
//!
//! Every seat has the same events. [`Sounds`] plays each once, as loud as the nearest seat hears it.

use tiltway::math::DVec3;
use tiltway::party::MatchEvent;
use tiltway::sound::{Effect, Loop};

use super::sounds::Sounds;
use crate::game::play::{PartyFrame, hit_strength};

/// Metres from the seat's ball at which a sound has half its gain.
const HALF_GAIN_DISTANCE: f64 = 8.0;
/// What changes the score is heard with at least this gain, wherever it is.
const NEWS_GAIN: f32 = 0.5;
/// The playback rate of wings that close.
const CLOSING_PITCH: f32 = 0.75;

pub fn play_match(party: &PartyFrame, sounds: &mut Sounds) {
    for event in &party.events {
        play_event(party, event, sounds);
    }
    let own = party.own_ball();
    if own.charge > 0.0 {
        let charge = own.charge as f32;
        sounds.hold(Loop::Magnet, 0.3 + 0.5 * charge, 0.8 + 1.2 * charge);
    }
    if own.has_open_wings {
        let airspeed = own.velocity.distance(party.wind) as f32;
        sounds.hold(Loop::Wind, (airspeed / 22.0).min(1.0), (0.6 + airspeed / 30.0).min(2.0));
    }
}

fn play_event(party: &PartyFrame, event: &MatchEvent, sounds: &mut Sounds) {
    let gain_at = |position: DVec3| {
        let distance = position.distance(party.own_ball().position) / HALF_GAIN_DISTANCE;
        (1.0 / (1.0 + distance * distance)) as f32
    };
    let gain_of = |player: usize| gain_at(party.balls[player].position);
    match *event {
        MatchEvent::Hit { position, speed, .. } => {
            let strength = hit_strength(speed);
            sounds.play_at(Effect::BallHit, (0.2 + 0.8 * strength) * gain_at(position), 1.25 - 0.4 * strength);
        }
        MatchEvent::Dash { player, charge } => {
            let charge = charge as f32;
            sounds.play_at(Effect::Dash, (0.4 + 0.6 * charge) * gain_of(player), 1.2 - 0.3 * charge);
        }
        MatchEvent::KnockOut { by: Some(by), .. } => {
            sounds.play_at(Effect::KnockOut, if by == party.own { 1.0 } else { NEWS_GAIN }, 1.0);
        }
        MatchEvent::KnockOut { player, by: None } => sounds.play_at(Effect::Fall, gain_of(player), 1.0),
        MatchEvent::WingsOpened { player } => sounds.play_at(Effect::Wings, gain_of(player), 1.0),
        MatchEvent::WingsClosed { player } => sounds.play_at(Effect::Wings, gain_of(player), CLOSING_PITCH),
        MatchEvent::Landed { player, score: 1.. } => {
            sounds.play_at(Effect::Landing, gain_of(player).max(NEWS_GAIN), 1.0);
        }
        MatchEvent::Lap { player, .. } if player == party.own => sounds.play(Effect::Lap),
        MatchEvent::Cluster { position } => sounds.play_at(Effect::Cluster, gain_at(position).max(NEWS_GAIN), 1.0),
        MatchEvent::Over => sounds.play(Effect::RoundOver),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tiltway::party::{Match, Mode, Setup};
    use tiltway::source::Memory;
    use tiltway::stage::Stage;

    use super::super::sounds::Level;
    use super::*;

    /// What these seats hear together, when the first player is at the origin and the second is 24 m along X.
    fn heard(seats: &[usize], event: MatchEvent) -> Vec<(Effect, Level)> {
        let text = "format = 1\nname = ''\nstart.position = [0, 0, 0]\n\
                    party.start = [{ position = [0, 0, 0] }, { position = [24, 0, 0] }]";
        let stage = Stage::load(&Memory([("a".into(), text.into())].into()), Path::new("a")).unwrap();
        let round = Match::new(&stage, Setup::new(Mode::Sumo, 2, 0)).unwrap();
        let mut sounds = Sounds::default();
        for &own in seats {
            play_match(&PartyFrame { events: vec![event], ..PartyFrame::of(&round, own, 1.0, |_| 0) }, &mut sounds);
        }
        sounds.effects.into_iter().collect()
    }

    #[test]
    fn a_hit_is_heard_once_by_its_strength_and_from_the_nearest_seat() {
        let level =
            |seats, speed| match heard(seats, MatchEvent::Hit { players: [0, 1], position: DVec3::ZERO, speed })[..] {
                [(Effect::BallHit, level)] => level,
                ref other => panic!("{other:?}"),
            };
        let hard = level(&[0], 20.0);
        let soft = level(&[0], 2.0);
        assert!(soft.gain < hard.gain / 3.0 && soft.pitch > hard.pitch);
        assert_eq!(level(&[1], 20.0).gain, hard.gain / 10.0);
        assert_eq!(level(&[1, 0], 20.0), hard);
    }

    #[test]
    fn a_lap_is_heard_only_by_its_player_and_a_miss_by_nobody() {
        let lap = MatchEvent::Lap { player: 1, lap: 1 };
        assert_eq!(heard(&[0], lap), []);
        assert_eq!(heard(&[0, 1], lap), [(Effect::Lap, Level { gain: 1.0, pitch: 1.0 })]);
        assert_eq!(heard(&[0, 1], MatchEvent::Landed { player: 1, score: 0 }), []);
        let far_landing = heard(&[0], MatchEvent::Landed { player: 1, score: 50 });
        assert_eq!(far_landing, [(Effect::Landing, Level { gain: NEWS_GAIN, pitch: 1.0 })]);
    }
}
