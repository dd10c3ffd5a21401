//! The tape across a goal.

use avian3d::prelude::*;
use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::sim::Layout;
use tiltway::stage::Stage;

use super::sandbox::{Sandbox, paper_body};
use crate::game::view::View;
use crate::game::view::extras::{DrawTarget, Finish, MeshSpawner, Meshes, Placements, goal_tint, rgb, to_transform};

const LINKS: usize = 12;
const BREADTH: f32 = 0.2;
const DEFAULT_COLOUR: u32 = 0xff3b6b;

/// Until it snaps it is only drawn, and costs Avian nothing.
pub struct Tape {
    pub goal: usize,
    /// From one post to the other.
    links: Vec<TapeLink>,
    link_length: f32,
}

struct TapeLink {
    entity: Entity,
    /// Its place in the goal's frame.
    rest: DAffine3,
}

/// What a snapped tape has in the sandbox.
#[derive(Default)]
pub struct SnappedTape {
    /// One for each link.
    pub bodies: Vec<Entity>,
    pub joints: Vec<Entity>,
}

impl Tape {
    /// Nothing for a goal that is invisible, or whose model has no tape.
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage, goal: usize) -> Option<Self> {
        let tape = stage.objects[goal].goal_model.as_ref()?.get("tape")?;
        if stage.objects[goal].is_invisible() {
            return None;
        }
        let link_length = tape.number("width") as f32 / LINKS as f32;
        let own_colour = tape.colour("colour").map_or(rgb(DEFAULT_COLOUR), Srgba::from_f32_array_no_alpha);
        let colour = goal_tint(stage, goal).unwrap_or(own_colour);
        let size = Vec2::new(link_length * 1.04, BREADTH);
        let meshes = [colour, Srgba::WHITE].map(|colour| paper_meshes(spawner, size, colour));
        let link = |index: usize| {
            let across = (index as f64 + 0.5 - LINKS as f64 / 2.0) * f64::from(link_length);
            let rest = DAffine3::from_translation(DVec3::new(across, tape.number("height"), 0.0));
            TapeLink { entity: spawner.spawn(target, &meshes[index % 2], default()), rest }
        };
        Some(Self { goal, links: (0..LINKS).map(link).collect(), link_length })
    }

    /// Gives each link a body. Joins each to the next, but for the pair nearest the ball, and the ends to `posts`.
    pub fn snap(&self, sandbox: &mut Sandbox, view: &View, posts: Entity, goal_place: DAffine3) -> SnappedTape {
        let places: Vec<_> = self.links.iter().map(|link| to_transform(goal_place * link.rest)).collect();
        let ball = view.state.position().as_vec3();
        let velocity = view.state.velocity().as_vec3().clamp_length_max(12.0);
        let mut bodies = Vec::new();
        for place in &places {
            let push = LinearVelocity(velocity / (1.0 + place.translation.distance_squared(ball)));
            let paper = paper_body(view.state.down().as_vec3() * 9.0, 1.5);
            let collider = Collider::cuboid(self.link_length, BREADTH, 0.04);
            bodies.push(sandbox.add(RigidBody::Dynamic, *place, (collider, paper, push)));
        }

        let half_link = Vec3::X * self.link_length * places[0].scale.x / 2.0;
        let to_ball = |index: usize| places[index].translation.midpoint(places[index - 1].translation).distance(ball);
        let tear = (1..LINKS).min_by(|&a, &b| to_ball(a).total_cmp(&to_ball(b)));
        let mut joints = Vec::new();
        for index in (1..LINKS).filter(|&index| Some(index) != tear) {
            joints.push(sandbox.join(bodies[index - 1], half_link, bodies[index], -half_link));
        }
        let to_posts = sandbox.place(posts).compute_affine().inverse();
        for (index, end) in [(0, -half_link), (LINKS - 1, half_link)] {
            let on_post = to_posts.transform_point3(places[index].translation + places[index].rotation * end);
            joints.push(sandbox.join(posts, on_post, bodies[index], end));
        }
        SnappedTape { bodies, joints }
    }

    pub fn draw(
        &self,
        snapped: Option<&SnappedTape>,
        sandbox: &Sandbox,
        view: &View,
        layout: &mut Layout,
        placements: &mut Placements,
    ) {
        let is_shown = view.state.is_shown(&view.stage, self.goal);
        let goal_place = layout.frame(&view.stage, &view.state, self.goal, view.fraction).place;
        for (index, link) in self.links.iter().enumerate() {
            let taut = to_transform(goal_place * link.rest);
            let place = snapped.map_or(taut, |snapped| sandbox.place(snapped.bodies[index]).with_scale(taut.scale));
            placements.put(link.entity, is_shown.then_some(place));
        }
    }
}

/// A flat rectangle of one bright colour.
pub fn paper_meshes(spawner: &mut MeshSpawner, size: Vec2, colour: Srgba) -> Meshes {
    let finish = Finish::plain(colour).glowing(0.6);
    spawner.meshes(|batches| {
        batches.fades = true;
        batches.rectangle(Vec3::ZERO, Vec3::X * size.x / 2.0, Vec3::Y * size.y / 2.0, &finish);
    })
}
