//! What the runner in the ball makes of the run.

use std::f32::consts::TAU;

use bevy::prelude::*;
use tiltway::sim::{Layout, Outcome};

use super::component::View;
use super::motion::BallMotion;

/// In m/s. A faster ball passes an edge before a wobble could be seen.
const FASTEST_WOBBLE: f64 = 7.0;
/// The floor is sought at this many points, this many metres from the ball's centre, and to this depth.
const EDGE_PROBES: u32 = 8;
const EDGE_REACH: f32 = 0.62;
const EDGE_DEPTH: f32 = 2.0;
/// In m/s. A ball that drops faster than this with no floor under it is falling, and not jumping.
const FALLING_SPEED: f32 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Running,
    /// At an edge, with the direction of the drop.
    Wobbling(Vec3),
    Falling,
    Winning,
}

impl Mood {
    pub fn of(view: &View, layout: &mut Layout, has_floor_below: bool) -> Self {
        let outcome = view.state.ending().map(|ending| ending.outcome);
        match Self::at_a_glance(outcome, &BallMotion::of_own(view), has_floor_below) {
            Self::Running => drop_beside(view, layout).map_or(Self::Running, Self::Wobbling),
            mood => mood,
        }
    }

    /// It seeks no edge, and so never wobbles.
    pub fn at_a_glance(outcome: Option<Outcome>, motion: &BallMotion, has_floor_below: bool) -> Self {
        let is_dropping = motion.velocity.dot(motion.down) > FALLING_SPEED && !motion.is_gliding;
        match outcome {
            Some(Outcome::Goal) => Self::Winning,
            Some(Outcome::Fall) => Self::Falling,
            _ if is_dropping && !has_floor_below => Self::Falling,
            _ => Self::Running,
        }
    }
}

/// The direction of a drop that a slow ball is about to roll over.
fn drop_beside(view: &View, layout: &mut Layout) -> Option<Vec3> {
    let contact = view.state.contact()?;
    let is_slow = (view.state.velocity() - contact.surface_velocity).length() < FASTEST_WOBBLE;
    if !is_slow || contact.normal.dot(view.state.down()) > -0.5 {
        return None;
    }
    let centre = view.state.position();
    let down = view.state.down().as_vec3();
    let mut is_open = |start: Vec3, line: Vec3| {
        layout.cast_ray(&view.stage, &view.state, centre + start.as_dvec3(), line.as_dvec3()).is_none()
    };
    let mut drops = Vec::new();
    for probe in 0..EDGE_PROBES {
        let turn = Quat::from_axis_angle(down, probe as f32 / EDGE_PROBES as f32 * TAU);
        let aside = turn * down.any_orthonormal_vector() * EDGE_REACH;
        // A wall in the way keeps the ball from the drop behind it.
        if is_open(aside, down * EDGE_DEPTH) && is_open(down * 0.2, aside) {
            drops.push(aside);
        }
    }
    // On a beam the two sides cancel.
    let first = drops.first()?.normalize();
    let sum: Vec3 = drops.iter().sum();
    Some(if sum.length() > EDGE_REACH / 2.0 { sum.normalize() } else { first })
}

#[cfg(test)]
mod tests {
    use tiltway::sim::{Input, step};

    use super::super::tests::view_of;
    use super::*;

    fn mood_after(ticks: u32, stage: &str, has_floor_below: bool) -> Mood {
        let mut view = view_of(stage);
        for _ in 0..ticks {
            step(&view.stage, &mut view.state, Input::default());
        }
        Mood::of(&view, &mut Layout::new(&view.stage), has_floor_below)
    }

    fn floor_with_edge_at(x: f32) -> String {
        format!("[[object]]\nposition = [{}, -1, 0]\nshape.box = [10, 1, 10]\n", x - 5.0)
    }

    #[test]
    fn the_runner_wobbles_only_at_an_edge_that_has_no_rail() {
        assert_eq!(mood_after(10, &floor_with_edge_at(1.0), true), Mood::Running);
        let at_edge = mood_after(10, &floor_with_edge_at(0.3), true);
        assert!(matches!(at_edge, Mood::Wobbling(drop) if drop.x > 0.9), "{at_edge:?}");
        let rail = "[[object]]\nposition = [0.54, -0.2, 0]\nshape.box = [0.06, 0.6, 10]";
        assert_eq!(mood_after(10, &(floor_with_edge_at(0.57) + rail), true), Mood::Running);
    }

    #[test]
    fn the_runner_falls_only_with_nothing_to_land_on() {
        let deep = "[[object]]\nposition = [0, -50, 0]\nshape.box = [1, 1, 1]";
        assert_eq!(mood_after(10, deep, false), Mood::Running);
        assert_eq!(mood_after(60, deep, true), Mood::Running);
        assert_eq!(mood_after(60, deep, false), Mood::Falling);
    }

    #[test]
    fn the_runner_cheers_at_the_goal() {
        let goal = "[[object]]\nposition = [0, -8, 0]\ngoal.model = 'pad'";
        assert_eq!(mood_after(120, goal, true), Mood::Winning);
    }
}
