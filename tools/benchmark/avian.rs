//! A stage in Avian, with its default solver. Only its own schedule is run, with none of the rest of a frame.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use tiltway::math::{DVec2, DVec3};
use tiltway::physics::BALL_RADIUS;
use tiltway::scene::{Frame, TICK};
use tiltway::sim::{Layout, State};
use tiltway::stage::{BodyKind, Object, Shape, Stage};

use crate::Engine;

/// Moving bodies are told their velocities this often, from a table, so that animation costs Avian next to nothing.
const TICKS_A_LEG: u32 = 60;

pub struct Avian<'a> {
    stage: &'a Stage,
    app: App,
    ball: Entity,
    /// Each moving body, and where it is at the start of each leg.
    movers: Vec<(Entity, Vec<Vec3>)>,
    lean: DVec2,
    tick: u32,
}

impl<'a> Avian<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let mut app = App::new();
        let one_thread = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) };
        app.add_plugins((MinimalPlugins.set(one_thread), TransformPlugin, PhysicsPlugins::default()));
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        world.insert_resource(DefaultFriction(Friction::ZERO));
        world.insert_resource(DefaultRestitution(Restitution::new(stage.physics.restitution as f32)));
        let legs = (0..=crate::TICKS_A_RUN / TICKS_A_LEG)
            .map(|leg| State::at_time(stage, f64::from(leg * TICKS_A_LEG) * TICK));
        let legs = legs.collect::<Vec<_>>();
        let mut layout = Layout::new(stage);
        let mut movers = Vec::new();
        for (index, object) in stage.objects.iter().enumerate() {
            let frame = layout.frame(stage, &legs[0], index, 1.0);
            let Some(collider) = collider(object, frame) else { continue };
            let kind = if object.moves { RigidBody::Kinematic } else { RigidBody::Static };
            let body = world.spawn((kind, collider, Transform::from_translation(frame.origin().as_vec3()))).id();
            let places = legs.iter().map(|state| layout.frame(stage, state, index, 1.0).origin().as_vec3());
            if object.moves {
                movers.push((body, places.collect()));
            }
        }
        let damping = LinearDamping(stage.physics.rolling_drag as f32);
        let sphere = Collider::sphere(BALL_RADIUS as f32);
        let place = Transform::from_translation(stage.start.position.as_vec3());
        let ball = world
            .spawn((RigidBody::Dynamic, sphere, place, damping, LockedAxes::ROTATION_LOCKED, SleepingDisabled))
            .id();
        app.update();
        Self { stage, app, ball, movers, lean: DVec2::ZERO, tick: 0 }
    }
}

/// A box along the axes is a cuboid, which is Avian's best case, and any other mesh is its triangles.
fn collider(object: &Object, frame: Frame) -> Option<Collider> {
    let shape = object.shape.as_ref().filter(|_| object.body == BodyKind::Hard)?;
    if let Shape::Sphere(radius) = shape {
        return Some(Collider::sphere((radius * frame.place.matrix3.x_axis.length()) as f32));
    }
    let mesh = shape.mesh()?;
    if object.get("shape")?.has("box") && frame.place.matrix3 == default() {
        let size = mesh.bounds().size().as_vec3();
        return Some(Collider::cuboid(size.x, size.y, size.z));
    }
    let vertices = mesh.positions.iter().map(|&position| frame.place.transform_vector3(position).as_vec3());
    Some(Collider::trimesh(vertices.collect(), mesh.triangles.clone()))
}

impl Engine for Avian<'_> {
    fn restart(&mut self) {
        let world = self.app.world_mut();
        let start = self.stage.start;
        world
            .entity_mut(self.ball)
            .insert((Position(start.position.as_vec3()), LinearVelocity(start.velocity.as_vec3())));
        for (body, places) in &self.movers {
            world.entity_mut(*body).insert(Position(places[0]));
        }
        self.lean = DVec2::ZERO;
        self.tick = 0;
    }

    fn tick(&mut self, stick: DVec2) -> bool {
        let world = self.app.world_mut();
        let physics = self.stage.physics;
        let target = stick.map(|axis| libm::tan((axis * physics.max_tilt).to_radians()));
        self.lean += (target - self.lean) * (1.0 - libm::exp(-TICK / 0.075));
        let (sin, cos) = libm::sincos(self.stage.start.yaw.to_radians());
        let lean = DVec2::new(cos, sin).rotate(self.lean);
        world.resource_mut::<Gravity>().0 = (DVec3::new(lean.x, -1.0, -lean.y).normalize() * physics.gravity).as_vec3();
        if self.tick.is_multiple_of(TICKS_A_LEG) {
            let leg = (self.tick / TICKS_A_LEG) as usize;
            for (body, places) in &self.movers {
                let velocity = (places[leg + 1] - places[leg]) / (TICKS_A_LEG as f32 * TICK as f32);
                world.entity_mut(*body).insert(LinearVelocity(velocity));
            }
        }
        self.tick += 1;
        world.resource_mut::<Time>().advance_by(Duration::from_secs_f64(TICK));
        world.run_schedule(FixedPostUpdate);
        self.ball()[0].y > self.stage.extent().min.y - 10.0
    }

    fn ball(&self) -> [DVec3; 2] {
        let ball = self.app.world().entity(self.ball);
        let position = ball.get::<Position>().map(|own| own.0);
        let velocity = ball.get::<LinearVelocity>().map(|own| own.0);
        [position, velocity].map(|vector| vector.unwrap_or_default().as_dvec3())
    }
}
