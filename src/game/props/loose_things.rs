//! All the loose things of one view, and the sandbox that moves them.

use avian3d::prelude::*;
use bevy::math::DAffine3;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::sim::Layout;
use tiltway::stage::Stage;

use super::celebration::{Celebration, throw_confetti};
use super::floor_colliders::FloorColliders;
use super::forces::{PlacedWind, Winds, apply_floors};
use super::loose_prop::LooseProp;
use super::sandbox::{Sandbox, step_length, steps};
use super::tape::Tape;
use crate::game::view::View;
use crate::game::view::extras::{BALL_RADIUS, DrawTarget, MeshSpawner, Placements, StageAssets, to_transform};

/// Metres from a slow ball at which sleeping props are simulated again.
const WAKING_DISTANCE: f32 = 2.0;

#[derive(Component)]
pub struct LooseThings {
    sandbox: Sandbox,
    layout: Layout,
    floors: FloorColliders,
    winds: Winds,
    /// A kinematic body that follows the run's ball.
    ball: Entity,
    props: Vec<LooseProp>,
    tapes: Vec<Tape>,
    celebration: Option<Celebration>,
}

impl LooseThings {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage, assets: &StageAssets) -> Self {
        let props = LooseProp::spawn_all(spawner, target, stage, assets);
        let tapes = stage.goals().filter_map(|goal| Tape::spawn(spawner, target, stage, goal)).collect();
        Self::new(stage, props, tapes)
    }

    pub fn new(stage: &Stage, props: Vec<LooseProp>, tapes: Vec<Tape>) -> Self {
        let mut sandbox = Sandbox::new();
        let start = Transform::from_translation(stage.start.position.as_vec3());
        let body = (Collider::sphere(BALL_RADIUS), Restitution::new(0.4), SleepingDisabled);
        let ball = sandbox.add(RigidBody::Kinematic, start, body);
        let winds = Winds::of(stage);
        Self { sandbox, layout: Layout::new(stage), floors: default(), winds, ball, props, tapes, celebration: None }
    }

    pub fn is_celebrating(&self) -> bool {
        self.celebration.is_some()
    }

    /// Puts props back where they began, mends the tape and clears away the confetti.
    pub fn put_back(&mut self, commands: &mut Commands) {
        for prop in &mut self.props {
            prop.put_back(&mut self.sandbox);
        }
        if let Some(celebration) = self.celebration.take() {
            celebration.clear_away(&mut self.sandbox, commands);
        }
        self.floors.clear(&mut self.sandbox);
    }

    /// Moves the ball's body without striking anything on the way.
    pub fn teleport_ball(&mut self, view: &View) {
        self.sandbox.teleport(self.ball, view.state.position_at(view.fraction).as_vec3());
    }

    /// Snaps the goal's tape, and throws this many pieces of confetti.
    pub fn celebrate(
        &mut self,
        spawner: &mut MeshSpawner,
        target: &mut DrawTarget,
        view: &View,
        goal: usize,
        pieces: usize,
    ) {
        let confetti = throw_confetti(spawner, target, &mut self.sandbox, view, pieces);
        let goal_place = self.place_of(view, goal);
        let posts = self.sandbox.add(RigidBody::Kinematic, to_transform(goal_place), SleepingDisabled);
        let tape = self.tapes.iter().find(|tape| tape.goal == goal);
        let tape = tape.map(|tape| tape.snap(&mut self.sandbox, view, posts, goal_place)).unwrap_or_default();
        self.celebration = Some(Celebration { goal, posts, tape, confetti });
        self.teleport_ball(view);
        self.floors.search_soon();
    }

    pub fn simulate(&mut self, view: &View, seconds: f32) {
        for prop in &mut self.props {
            if prop.update_body(&mut self.sandbox, view, &mut self.layout) {
                self.floors.search_soon();
            }
        }
        let bodies = self.prop_bodies().chain(self.celebration.iter().flat_map(Celebration::flying_bodies));
        let region = Bounds::of(bodies.map(|body| self.sandbox.place(body).translation.as_dvec3()));
        if region.is_empty() || seconds < 1e-4 {
            return;
        }
        let winds = self.winds.blowing_in(region, view, &mut self.layout);
        let is_disturbed = self.accelerate_props(view, &winds, step_length(seconds));
        if !is_disturbed && self.is_at_rest(view) {
            self.teleport_ball(view);
            return;
        }
        self.floors.follow(&mut self.sandbox, view, &mut self.layout, region, seconds);
        let ball = Transform::from_translation(view.state.position_at(view.fraction).as_vec3());
        self.sandbox.drive(self.ball, ball, seconds);
        if let Some(Celebration { goal, posts, .. }) = self.celebration {
            let goal_place = self.place_of(view, goal);
            self.sandbox.drive(posts, to_transform(goal_place), seconds);
        }
        for step in steps(seconds) {
            self.accelerate_props(view, &winds, step);
            self.sandbox.run(step);
            apply_floors(&mut self.sandbox, &self.floors, view, &mut self.layout);
        }
    }

    /// The most that any prop's speed has changed since this was last called, in m/s.
    pub fn take_hardest_knock(&mut self) -> f32 {
        self.props.iter_mut().map(|prop| prop.take_knock(&self.sandbox)).fold(0.0, f32::max)
    }

    pub fn draw(&mut self, view: &View, placements: &mut Placements) {
        for prop in &self.props {
            placements.put(prop.entity, prop.place(&self.sandbox, view, &mut self.layout));
        }
        for tape in &self.tapes {
            let celebration = self.celebration.as_ref().filter(|celebration| celebration.goal == tape.goal);
            let snapped = celebration.map(|celebration| &celebration.tape);
            tape.draw(snapped, &self.sandbox, view, &mut self.layout, placements);
        }
        for piece in self.celebration.iter().flat_map(|celebration| &celebration.confetti) {
            placements.put(piece.entity, Some(self.sandbox.place(piece.body)));
        }
    }

    #[cfg(test)]
    pub fn prop_positions(&self) -> Vec<Vec3> {
        self.prop_bodies().map(|body| self.sandbox.place(body).translation).collect()
    }

    /// Says whether any prop's acceleration has changed.
    fn accelerate_props(&mut self, view: &View, winds: &[PlacedWind], seconds: f32) -> bool {
        let mut has_changed = false;
        for prop in &mut self.props {
            has_changed |= prop.accelerate(&mut self.sandbox, view, winds, seconds);
        }
        has_changed
    }

    fn place_of(&mut self, view: &View, object: usize) -> DAffine3 {
        self.layout.frame(&view.stage, &view.state, object, view.fraction).place
    }

    fn prop_bodies(&self) -> impl Iterator<Item = Entity> {
        self.props.iter().filter_map(|prop| prop.body)
    }

    /// Whether every prop sleeps, with nothing about to wake it. Avian's step is slow even then, so it is skipped.
    fn is_at_rest(&self, view: &View) -> bool {
        let ball = view.state.position().as_vec3();
        let reach = WAKING_DISTANCE + view.state.velocity().length() as f32 * 0.15;
        !self.is_celebrating()
            && self.floors.are_fixed(view)
            && self.prop_bodies().all(|body| self.sandbox.sleeps_beyond(body, ball, reach))
    }
}
