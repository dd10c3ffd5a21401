//! The gauge that fills over a ball while it charges a dash, and the streak when it fires.

use bevy::prelude::*;
use tiltway::party::MatchEvent;

use super::ball::BALL_RADIUS;
use super::colour::rgb;
use super::component::View;
use super::motion::BallMotion;
use super::trail::{Ribbon, Trail};
use super::wisps::{Knot, Wisps};
use crate::game::play::{PartyBall, PartyFrame};

/// Seconds for which a streak lasts.
const STREAK_SECONDS: f32 = 0.6;
/// In metres. Wisps are thinned out nearer to the ball than this.
const GAUGE_RADIUS: f32 = 1.6 * BALL_RADIUS;
/// Radians from its top to each end, which is short of the floor.
const GAUGE_REACH: f32 = 1.9;
const GAUGE_KNOTS: u32 = 20;

/// One for each player.
#[derive(Default)]
pub struct Dashes(Vec<Streak>);

#[derive(Default)]
struct Streak {
    trail: Trail,
    /// From 1, for a full dash that has just fired, to 0.
    strength: f32,
}

impl Dashes {
    pub fn follow(&mut self, view: &View, party: &PartyFrame, seconds: f32) {
        self.0.resize_with(party.balls.len(), default);
        for (streak, ball) in self.0.iter_mut().zip(&party.balls) {
            streak.trail.follow(&BallMotion::of_player(ball, view), seconds);
            streak.strength = if view.restarted { 0.0 } else { (streak.strength - seconds / STREAK_SECONDS).max(0.0) };
        }
        for event in &party.events {
            if let MatchEvent::Dash { player, charge } = *event {
                self.0[player].strength = 0.5_f32.lerp(1.0, charge as f32);
            }
        }
    }

    pub fn paint_streaks(&self, wisps: &mut Wisps, party: &PartyFrame) {
        for (streak, ball) in self.0.iter().zip(&party.balls).filter(|(streak, _)| streak.strength > 0.0) {
            let across = ball.velocity.cross(ball.down).normalize_or_zero().as_vec3();
            // The middle ribbon of the player's own is in front of the ball, and so is thinned out.
            for (side, half_width) in [(-1.0, 0.2), (0.0, 0.55), (1.0, 0.2)] {
                let aside = across * side * BALL_RADIUS * 1.2;
                let colour = ball.colour.to_srgba();
                streak.trail.paint(wisps, Ribbon { aside, colour, half_width, strength: streak.strength });
            }
        }
    }
}

/// An arch that fills from the left. Once full it is gold, and throbs as `time` passes.
pub fn paint_gauge(wisps: &mut Wisps, ball: &PartyBall, eye: &Transform, time: f32) {
    let charge = ball.charge as f32;
    if charge <= 0.0 {
        return;
    }
    let is_full = charge >= 1.0;
    let throb = if is_full { 1.25 + 0.2 * (time * 16.0).sin() } else { 1.0 };
    let mut paint_arch = |fraction: f32, half_width: f32, colour: Srgba| {
        let knot = |step: u32| {
            let angle = GAUGE_REACH * (1.0 - 2.0 * fraction * step as f32 / GAUGE_KNOTS as f32);
            let offset = eye.rotation * Quat::from_rotation_z(angle) * Vec3::Y * GAUGE_RADIUS;
            Knot { position: ball.position.as_vec3() + offset, half_width, colour }
        };
        wisps.band(&Vec::from_iter((0..=GAUGE_KNOTS).map(knot)));
    };
    paint_arch(1.0, 0.085 * throb, rgb(0x1d244f).with_alpha(0.7));
    paint_arch(charge, 0.055 * throb, if is_full { rgb(0xfff27a) } else { ball.colour.to_srgba() });
}

#[cfg(test)]
mod tests {
    use super::super::tests::party_view;
    use super::*;

    #[test]
    fn a_streak_follows_only_the_ball_that_dashed_and_then_fades() {
        let view = party_view(vec![MatchEvent::Dash { player: 1, charge: 1.0 }]);
        let mut party = view.party.clone().unwrap();
        let mut dashes = Dashes::default();
        let mut strengths_after = |party: &PartyFrame, seconds| {
            dashes.follow(&view, party, seconds);
            Vec::from_iter(dashes.0.iter().map(|streak| streak.strength))
        };
        assert_eq!(strengths_after(&party, 0.0), [0.0, 1.0]);
        party.events.clear();
        assert_eq!(strengths_after(&party, STREAK_SECONDS / 2.0), [0.0, 0.5]);
        assert_eq!(strengths_after(&party, STREAK_SECONDS), [0.0, 0.0]);
    }
}
