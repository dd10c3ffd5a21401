//! Avian, in a world of its own for each view. Nothing in it can reach the run, or another seat.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::math::DAffine3;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use tiltway::stage::Shape;

use crate::game::view::extras::scale_of;

/// The longest step, in seconds.
const STEP: f32 = 1.0 / 60.0;
/// In m/s. A body that would have to go faster has jumped, and strikes nothing on the way.
const FASTEST: f32 = 150.0;
const BOX_TRIANGLES: usize = 12;
/// Tape and confetti meet the floor and the ball, and not each other.
const PAPER_LAYERS: CollisionLayers = CollisionLayers::from_bits(0b10, 0b01);

pub struct Sandbox(World);

impl Sandbox {
    pub fn new(gravity: f32) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin, PhysicsPlugins::new(PostUpdate)));
        app.insert_resource(SubstepCount(3)).insert_resource(Gravity(Vec3::NEG_Y * gravity)).finish();
        // This runs inside a system, perhaps on the pool's only thread, so it must never wait for the pool.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut sandbox = Self(std::mem::take(app.world_mut()));
        // The clock's first step has no length, and the next builds the schedules.
        sandbox.run(2.0 * STEP);
        sandbox
    }

    pub fn add(&mut self, kind: RigidBody, place: Transform, body: impl Bundle) -> Entity {
        self.0
            .spawn((kind, place.with_scale(Vec3::ONE), Position(place.translation), Rotation(place.rotation), body))
            .id()
    }

    /// Removes a body or a joint.
    pub fn remove(&mut self, entity: Entity) {
        self.0.despawn(entity);
    }

    /// Pins a point of one body to a point of another, and gives the joint.
    pub fn join(&mut self, first: Entity, on_first: Vec3, second: Entity, on_second: Vec3) -> Entity {
        self.0.spawn(SphericalJoint::new(first, second).with_local_anchor1(on_first).with_local_anchor2(on_second)).id()
    }

    pub fn teleport(&mut self, body: Entity, position: Vec3) {
        self.0.entity_mut(body).insert(Position(position));
    }

    /// Sets a kinematic body going, so that it is at `target` after `seconds`.
    pub fn drive(&mut self, body: Entity, target: Transform, seconds: f32) {
        let now = self.place(body);
        let velocity = (target.translation - now.translation) / seconds;
        let turn = target.rotation * now.rotation.inverse();
        let spin = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() / seconds;
        let mut body = self.0.entity_mut(body);
        if velocity.length() > FASTEST {
            body.insert((
                Position(target.translation),
                Rotation(target.rotation),
                LinearVelocity::ZERO,
                AngularVelocity::ZERO,
            ));
        } else {
            body.insert((LinearVelocity(velocity), AngularVelocity(spin)));
        }
    }

    pub fn run(&mut self, seconds: f32) {
        let steps = (seconds / STEP - 0.05).ceil().max(1.0);
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds / steps)));
        for _ in 0..steps as u32 {
            self.0.run_schedule(Main);
            self.0.clear_trackers();
        }
    }

    pub fn speed(&self, body: Entity) -> f32 {
        self.0.get::<LinearVelocity>(body).map_or(0.0, |velocity| velocity.length())
    }

    /// Whether a body is asleep, and further than `reach` from `point`.
    pub fn sleeps_beyond(&self, body: Entity, point: Vec3, reach: f32) -> bool {
        let is_far = |bounds: &ColliderAabb| point.clamp(bounds.min, bounds.max).distance(point) > reach;
        self.0.get::<Sleeping>(body).is_some() && self.0.get::<ColliderAabb>(body).is_some_and(is_far)
    }

    pub fn place(&self, body: Entity) -> Transform {
        let translation = self.0.get::<Position>(body).map_or(Vec3::ZERO, |position| position.0);
        Transform::from_translation(translation)
            .with_rotation(self.0.get::<Rotation>(body).map_or(Quat::IDENTITY, |turn| turn.0))
    }
}

/// Makes a body drift like paper, with its own acceleration in place of gravity.
pub fn paper_body(acceleration: Vec3, drag: f32) -> impl Bundle {
    (
        PAPER_LAYERS,
        GravityScale(0.0),
        ConstantLinearAcceleration(acceleration),
        LinearDamping(drag),
        ColliderDensity(50.0),
    )
}

#[derive(Clone, Copy, PartialEq)]
pub enum ColliderUse {
    /// It keeps its hollows.
    Floor,
    /// It is the shape's convex hull.
    Loose,
}

/// The collider of a shape that `place` has turned and scaled.
pub fn collider(shape: &Shape, place: DAffine3, purpose: ColliderUse) -> Option<Collider> {
    let mesh = match shape {
        Shape::Sphere(radius) => return Some(Collider::sphere((radius * scale_of(&place).x) as f32)),
        _ => shape.mesh()?,
    };
    let points = mesh.positions.iter().map(|&point| place.transform_vector3(point).as_vec3()).collect();
    if purpose == ColliderUse::Loose || mesh.triangles.len() == BOX_TRIANGLES && mesh.is_closed() {
        Collider::convex_hull(points)
    } else {
        Collider::try_trimesh(points, mesh.triangles.clone()).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crate_on_floor() -> (Sandbox, Entity, Entity) {
        TaskPoolOptions::default().create_default_pools();
        let mut sandbox = Sandbox::new(35.0);
        let floor =
            sandbox.add(RigidBody::Kinematic, Transform::from_xyz(0.0, -0.5, 0.0), Collider::cuboid(30.0, 1.0, 30.0));
        let load = sandbox.add(RigidBody::Dynamic, Transform::from_xyz(0.0, 0.5, 0.0), Collider::cuboid(1.0, 1.0, 1.0));
        (sandbox, floor, load)
    }

    #[test]
    fn a_prop_rides_a_moving_floor() {
        let (mut sandbox, floor, load) = crate_on_floor();
        for step in 1..=20 {
            sandbox.drive(floor, Transform::from_xyz(step as f32 * 0.2, -0.5, 0.0), 0.1);
            sandbox.run(0.1);
        }
        assert!(sandbox.place(load).translation.abs_diff_eq(Vec3::new(4.0, 0.5, 0.0), 0.3));
    }

    #[test]
    fn the_ball_scatters_a_sleeping_prop_and_is_not_turned_aside() {
        let (mut sandbox, _, load) = crate_on_floor();
        let ball = sandbox.add(RigidBody::Kinematic, Transform::from_xyz(0.2, 0.5, 4.0), Collider::sphere(0.5));
        sandbox.run(3.0);
        sandbox.drive(ball, Transform::from_xyz(0.2, 0.5, -2.0), 0.5);
        sandbox.run(0.5);
        assert!(sandbox.place(load).translation.z < -1.0);
        assert!(sandbox.place(ball).translation.abs_diff_eq(Vec3::new(0.2, 0.5, -2.0), 0.01));
    }
}
