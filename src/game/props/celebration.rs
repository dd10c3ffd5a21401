//! What flies about after a goal: the snapped tape, and confetti.

use avian3d::prelude::*;
use bevy::prelude::*;
use tiltway::math::Random;

use super::sandbox::{Sandbox, paper_body};
use super::tape::{SnappedTape, paper_meshes};
use crate::game::view::View;
use crate::game::view::extras::{DrawTarget, MeshSpawner, rgb};

const CONFETTI_COLOURS: [u32; 6] = [0xff3b6b, 0xffd21f, 0x19d67a, 0x2f9bff, 0xb56bff, 0xffffff];
const CONFETTI_SIZE: Vec2 = Vec2::new(0.17, 0.1);

pub struct Celebration {
    pub goal: usize,
    /// The body that holds the ends of the tape.
    pub posts: Entity,
    pub tape: SnappedTape,
    pub confetti: Vec<ConfettiPiece>,
}

pub struct ConfettiPiece {
    /// In the picture.
    pub entity: Entity,
    /// In the sandbox.
    pub body: Entity,
}

impl Celebration {
    pub fn flying_bodies(&self) -> impl Iterator<Item = Entity> {
        self.tape.bodies.iter().copied().chain(self.confetti.iter().map(|piece| piece.body))
    }

    pub fn clear_away(self, sandbox: &mut Sandbox, commands: &mut Commands) {
        for &entity in self.tape.joints.iter().chain(&self.tape.bodies) {
            sandbox.remove(entity);
        }
        sandbox.remove(self.posts);
        for piece in self.confetti {
            sandbox.remove(piece.body);
            commands.entity(piece.entity).despawn();
        }
    }
}

/// Throws up confetti round the ball.
pub fn throw_confetti(
    spawner: &mut MeshSpawner,
    target: &mut DrawTarget,
    sandbox: &mut Sandbox,
    view: &View,
    count: usize,
) -> Vec<ConfettiPiece> {
    let meshes = CONFETTI_COLOURS.map(|colour| paper_meshes(spawner, CONFETTI_SIZE, rgb(colour)));
    let down = view.state.down().as_vec3();
    let mut random = Random::new(view.state.tick().into());
    let mut jitter = || Vec3::from_array(std::array::from_fn(|_| random.between(-1.0, 1.0) as f32));
    let mut pieces = Vec::new();
    for meshes in meshes.iter().cycle().take(count) {
        let place = Transform::from_translation(view.state.position().as_vec3() - down * 1.2 + jitter() * 0.6);
        let velocity = view.state.velocity().as_vec3().clamp_length_max(25.0) * 0.5 - down * 6.0 + jitter() * 6.5;
        let motion = (LinearVelocity(velocity), AngularVelocity(jitter() * 14.0));
        let collider = Collider::cuboid(CONFETTI_SIZE.x, CONFETTI_SIZE.y, 0.02);
        let body = sandbox.add(RigidBody::Dynamic, place, (collider, paper_body(down * 4.5, 2.6), motion));
        pieces.push(ConfettiPiece { entity: spawner.spawn(target, meshes, place), body });
    }
    pieces
}
