//! Avian, in a world of its own for each view. Nothing in it can reach the run, or another seat.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::ecs::system::SystemParam;
use bevy::math::DAffine3;
use bevy::platform::collections::HashMap;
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
/// In m/s². A smaller change of a body's acceleration is not worth waking it for.
const LEAST_CHANGE: f32 = 0.1;
/// In metres. A point that is this near to a plane lies in it.
const FLUSH: f32 = 0.03;
/// A seam is sought against only this many of the deepest contacts, since a fine mesh can give hundreds.
const MOST_FLOORS: usize = 8;

/// It has no gravity: each body has an acceleration of its own.
pub struct Sandbox(World);

/// A body that is pressing on another.
pub struct Load {
    pub body: Entity,
    pub point: Vec3,
}

/// How fast a belt's surface moves under a body, by the belt and the body.
#[derive(Resource, Default)]
struct BeltVelocities(HashMap<(Entity, Entity), Vec3>);

#[derive(SystemParam)]
struct FloorHooks<'w> {
    velocities: Res<'w, BeltVelocities>,
}

impl CollisionHooks for FloorHooks<'_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        let velocity = |belt, load| self.velocities.0.get(&(belt, load)).copied().unwrap_or_default();
        let relative = velocity(pair.collider2, pair.collider1) - velocity(pair.collider1, pair.collider2);
        for manifold in &mut pair.manifolds {
            manifold.tangent_velocity = relative;
        }
        remove_seams(&mut pair.manifolds);
        true
    }
}

fn remove_seams(contacts: &mut Vec<ContactManifold>) {
    if contacts.len() < 2 {
        return;
    }
    let floors = deepest(contacts);
    let seams: Vec<_> = contacts.iter().map(|contact| is_seam(contact, &floors)).collect();
    if seams.contains(&false) {
        let mut seams = seams.into_iter();
        contacts.retain(|_| seams.next() == Some(false));
    }
}

fn deepest(contacts: &[ContactManifold]) -> Vec<&ContactManifold> {
    let depth = |contact: &ContactManifold| contact.find_deepest_contact().map_or(f32::MIN, |point| point.penetration);
    let mut deepest: Vec<_> = contacts.iter().collect();
    deepest.sort_by(|first, second| depth(second).total_cmp(&depth(first)));
    deepest.truncate(MOST_FLOORS);
    deepest
}

/// Whether a contact is only the edge between two triangles of a flat floor, which would stop a sliding body dead.
fn is_seam(contact: &ContactManifold, floors: &[&ContactManifold]) -> bool {
    let lies_in = |own: &ContactManifold, plane: &ContactManifold| {
        let Some(origin) = plane.points.first() else { return false };
        own.points.iter().all(|own| (own.point - origin.point).dot(plane.normal).abs() < FLUSH)
    };
    floors
        .iter()
        .any(|floor| floor.normal.dot(contact.normal) < 0.5 && lies_in(contact, floor) && !lies_in(floor, contact))
}

/// Splits a time into equal steps that are short enough for Avian.
pub fn steps(seconds: f32) -> impl Iterator<Item = f32> {
    std::iter::repeat_n(step_length(seconds), step_count(seconds))
}

/// The length of each of the [`steps`] of a time.
pub fn step_length(seconds: f32) -> f32 {
    seconds / step_count(seconds) as f32
}

fn step_count(seconds: f32) -> usize {
    (seconds / STEP - 0.05).ceil().max(1.0) as usize
}

impl Sandbox {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            TimePlugin,
            TransformPlugin,
            PhysicsPlugins::new(PostUpdate).with_collision_hooks::<FloorHooks>(),
        ));
        app.init_resource::<BeltVelocities>();
        app.insert_resource(SubstepCount(3)).insert_resource(Gravity::ZERO).finish();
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
        for step in steps(seconds) {
            self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(step)));
            self.0.run_schedule(Main);
            self.0.clear_trackers();
        }
    }

    pub fn velocity(&self, body: Entity) -> Vec3 {
        self.0.get::<LinearVelocity>(body).map_or(Vec3::ZERO, |velocity| velocity.0)
    }

    pub fn set_velocity(&mut self, body: Entity, velocity: Vec3) {
        self.0.entity_mut(body).insert(LinearVelocity(velocity));
    }

    /// Says whether that is a change, which wakes the body in the next step.
    pub fn set_acceleration(&mut self, body: Entity, acceleration: Vec3) -> bool {
        let old = self.0.get::<ConstantLinearAcceleration>(body);
        let is_change = old.is_none_or(|old| old.0.distance(acceleration) > LEAST_CHANGE);
        if is_change {
            self.0.entity_mut(body).insert(ConstantLinearAcceleration(acceleration));
        }
        is_change
    }

    /// The bodies that `floor` pushed in the last step.
    pub fn loads_on(&self, floor: Entity) -> Vec<Load> {
        let load = |pair: &ContactPair| {
            let mut contacts = pair.manifolds.iter().flat_map(|manifold| &manifold.points);
            let point = contacts.find(|contact| contact.normal_impulse > 0.0)?.point;
            let body = if pair.collider1 == floor { pair.collider2 } else { pair.collider1 };
            Some(Load { body, point })
        };
        self.0.resource::<ContactGraph>().contact_pairs_with(floor).filter_map(load).collect()
    }

    /// Moves the surface of `belt` under `load`. The belt needs [`ActiveCollisionHooks::MODIFY_CONTACTS`].
    pub fn run_belt(&mut self, belt: Entity, load: Entity, velocity: Vec3) {
        self.0.resource_mut::<BeltVelocities>().0.insert((belt, load), velocity);
    }

    pub fn stop_belts(&mut self) {
        self.0.resource_mut::<BeltVelocities>().0.clear();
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

/// Makes a body drift like paper.
pub fn paper_body(acceleration: Vec3, drag: f32) -> impl Bundle {
    (PAPER_LAYERS, ConstantLinearAcceleration(acceleration), LinearDamping(drag), ColliderDensity(50.0))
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
        let mut sandbox = Sandbox::new();
        let floor =
            sandbox.add(RigidBody::Kinematic, Transform::from_xyz(0.0, -0.5, 0.0), Collider::cuboid(30.0, 1.0, 30.0));
        let load = sandbox.add(RigidBody::Dynamic, Transform::from_xyz(0.0, 0.5, 0.0), Collider::cuboid(1.0, 1.0, 1.0));
        sandbox.set_acceleration(load, Vec3::NEG_Y * 35.0);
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
