//! The path that a ball has just taken, and ribbons along it.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::motion::BallMotion;
use super::wisps::{Knot, Wisps};

/// Metres of the ball's path that a trail covers, and the most between two of its points.
const LENGTH: f32 = 4.0;
const SPACING: f32 = 0.25;

#[derive(Default)]
pub struct Trail {
    ball: Vec3,
    /// Where the ball has been, from the latest.
    path: VecDeque<Vec3>,
}

/// One ribbon along a trail.
#[derive(Clone, Copy)]
pub struct Ribbon {
    /// From the ball's centre.
    pub aside: Vec3,
    pub colour: Srgba,
    /// Metres, at the ball and at full strength.
    pub half_width: f32,
    /// Above 0, and up to 1. It sets the length and the width.
    pub strength: f32,
}

impl Trail {
    pub fn follow(&mut self, motion: &BallMotion, seconds: f32) {
        let ball = motion.centre;
        let furthest_roll = 2.0 * motion.velocity.length() * seconds + 1.0;
        let has_teleported = self.path.front().is_some_and(|last| last.distance(ball) > furthest_roll);
        if motion.has_jumped || has_teleported {
            self.path.clear();
        }
        self.ball = ball;
        self.extend_path();
    }

    fn extend_path(&mut self) {
        if self.path.is_empty() {
            self.path.push_front(self.ball);
        }
        let start = self.ball.move_towards(self.path[0], LENGTH);
        let direction = (self.ball - start).normalize_or_zero();
        for step in 1..=(start.distance(self.ball) / SPACING) as u32 {
            self.path.push_front(start + direction * step as f32 * SPACING);
        }
        self.path.truncate((LENGTH / SPACING) as usize);
    }

    pub fn paint(&self, wisps: &mut Wisps, Ribbon { aside, colour, half_width, strength }: Ribbon) {
        let knot = |position: Vec3| {
            let left = (1.0 - position.distance(self.ball) / (LENGTH * strength)).max(0.0);
            Knot {
                position: position + aside,
                half_width: half_width * (0.3 + 0.7 * left * strength),
                colour: colour.mix(&Srgba::WHITE, 0.7 * left * left * left).with_alpha((1.6 * left).min(0.9)),
            }
        };
        let knots: Vec<_> = std::iter::once(self.ball).chain(self.path.iter().copied()).map(knot).collect();
        wisps.ribbon(&knots);
    }
}
