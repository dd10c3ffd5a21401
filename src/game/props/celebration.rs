//! The tape that snaps at a goal, and the confetti.

use avian3d::prelude::*;
use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::math::Random;
use tiltway::stage::Stage;

use super::sandbox::Sandbox;
use crate::game::view::View;
use crate::game::view::batch::{Finish, Meshes};
use crate::game::view::outfit::Look;
use crate::game::view::signs::rgb;
use crate::game::view::workshop::{Canvas, Workshop, transform};

const LINKS: usize = 12;
const TAPE_BREADTH: f32 = 0.2;
const CONFETTI: [u32; 6] = [0xff3b6b, 0xffd21f, 0x19d67a, 0x2f9bff, 0xb56bff, 0xffffff];
/// Links and confetti meet the floor and the ball, and not each other.
const LIGHT: CollisionLayers = CollisionLayers::from_bits(0b10, 0b01);

/// Until it snaps it is only drawn, and costs Avian nothing.
pub struct Tape {
    pub goal: usize,
    /// From one post to the other: each link's entity, and its place in the goal's frame.
    pub links: Vec<(Entity, DAffine3)>,
    link_length: f32,
}

impl Tape {
    pub fn new(shop: &mut Workshop, canvas: &mut Canvas, stage: &Stage, goal: usize) -> Option<Self> {
        let tape =
            stage.objects[goal].goal_model.as_ref()?.get("tape").filter(|_| !Look::of(stage, goal).is_invisible())?;
        let link_length = tape.number("width") as f32 / LINKS as f32;
        let colour = tape.colour("colour").map_or(rgb(CONFETTI[0]), Srgba::from_f32_array_no_alpha);
        let meshes =
            [colour, Srgba::WHITE].map(|colour| scrap(shop, Vec2::new(link_length * 1.04, TAPE_BREADTH), colour));
        let link = |index: usize| {
            let across = (index as f64 + 0.5 - LINKS as f64 / 2.0) * f64::from(link_length);
            let rest = DAffine3::from_translation(DVec3::new(across, tape.number("height"), 0.0));
            (shop.hang(canvas, canvas.root, &meshes[index % 2], default()), rest)
        };
        Some(Self { goal, links: (0..LINKS).map(link).collect(), link_length })
    }

    /// Chains each link to the next and the ends to `posts`, but for where the ball is. Gives links, then joints.
    pub fn snap(
        &self,
        sandbox: &mut Sandbox,
        view: &View,
        posts: Entity,
        goal: DAffine3,
    ) -> (Vec<Entity>, Vec<Entity>) {
        let places: Vec<_> = self.links.iter().map(|(_, rest)| transform(goal * *rest)).collect();
        let (ball, velocity) =
            (view.state.position().as_vec3(), view.state.velocity().as_vec3().clamp_length_max(12.0));
        let half = Vec3::X * self.link_length * places[0].scale.x / 2.0;
        let link = |place: &Transform| {
            let push = LinearVelocity(velocity / (1.0 + place.translation.distance_squared(ball)));
            let body = (Collider::cuboid(self.link_length, TAPE_BREADTH, 0.04), light(view, 9.0, 1.5), push);
            sandbox.add(RigidBody::Dynamic, *place, body)
        };
        let links: Vec<_> = places.iter().map(link).collect();
        let gap = |index: &usize| places[*index].translation.midpoint(places[index - 1].translation).distance(ball);
        let tear = (1..LINKS).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let joined =
            (1..LINKS).filter(|&index| Some(index) != tear).map(|index| (links[index - 1], half, links[index], -half));
        let on_post = |index: usize, end: Vec3| {
            let post = sandbox.place(posts).compute_affine().inverse();
            (posts, post.transform_point3(places[index].translation + places[index].rotation * end), links[index], end)
        };
        let joints: Vec<_> = joined.chain([on_post(0, -half), on_post(LINKS - 1, half)]).collect();
        let join = |(a, on_a, b, on_b)| {
            sandbox.0.spawn(SphericalJoint::new(a, b).with_local_anchor1(on_a).with_local_anchor2(on_b)).id()
        };
        let joints = joints.into_iter().map(join).collect();
        (links, joints)
    }
}

/// Throws up confetti round the ball. Gives each piece's entity in the picture, and its body.
pub fn confetti(
    shop: &mut Workshop,
    canvas: &mut Canvas,
    sandbox: &mut Sandbox,
    view: &View,
    count: usize,
) -> Vec<(Entity, Entity)> {
    let size = Vec2::new(0.17, 0.1);
    let meshes = CONFETTI.map(|colour| scrap(shop, size, rgb(colour)));
    let (up, mut random) = (-view.state.down().as_vec3(), Random::new(view.state.tick().into()));
    let mut any = || Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0) as f32));
    let piece = |index: usize| {
        let place = Transform::from_translation(view.state.position().as_vec3() + up * 1.2 + any() * 0.6);
        let thrown = view.state.velocity().as_vec3().clamp_length_max(25.0) * 0.5 + up * 6.0 + any() * 6.5;
        let motion = (LinearVelocity(thrown), AngularVelocity(any() * 14.0));
        let body = sandbox.add(
            RigidBody::Dynamic,
            place,
            (Collider::cuboid(size.x, size.y, 0.02), light(view, 4.5, 2.6), motion),
        );
        (shop.hang(canvas, canvas.root, &meshes[index % CONFETTI.len()], place), body)
    };
    (0..count).map(piece).collect()
}

/// It drifts towards the run's *down*, as paper does.
fn light(view: &View, acceleration: f32, drag: f32) -> impl Bundle + use<> {
    let fall = ConstantLinearAcceleration(view.state.down().as_vec3() * acceleration);
    (LIGHT, GravityScale(0.0), fall, LinearDamping(drag), ColliderDensity(50.0))
}

fn scrap(shop: &mut Workshop, size: Vec2, colour: Srgba) -> Meshes {
    let finish = Finish::plain(colour).glowing(0.6);
    shop.meshes(|batches| batches.rectangle(Vec3::ZERO, Vec3::X * size.x / 2.0, Vec3::Y * size.y / 2.0, &finish))
}
