//! Keeps what is drawn of a stage in step with its objects.

use std::sync::Arc;

use bevy::math::{DAffine3, DQuat, DVec3};
use bevy::prelude::*;
use tiltway::sim::{EventKind, Layout, State};
use tiltway::stage::Stage;

use super::build::Picture;
use super::material::Lighting;
use super::workshop::{Canvas, Places, Workshop, put, transform};
use super::{View, fittings};

/// Seconds for which a bumper or a coil wobbles.
const WOBBLE: f32 = 0.6;

#[derive(Component)]
pub struct Pieces {
    pub layout: Layout,
    pieces: Vec<Piece>,
}

/// An entity that follows an object.
pub struct Piece {
    entity: Entity,
    object: usize,
    rest: DAffine3,
    act: Act,
    /// Seconds since its object threw the ball.
    since_launch: f32,
}

/// What a piece does besides following.
#[derive(Clone, Copy, PartialEq)]
pub enum Act {
    Nothing,
    Swell,
    Squash,
    Twirl,
    WhileShut,
    WhileTaken(bool),
}

impl Piece {
    pub fn new(entity: Entity, object: usize, rest: DAffine3, act: Act) -> Self {
        Self { entity, object, rest, act, since_launch: WOBBLE }
    }

    fn is_shown(&self, stage: &Stage, state: &State) -> bool {
        state.is_shown(stage, self.object)
            && match self.act {
                Act::WhileShut => !state.is_open(stage, self.object),
                Act::WhileTaken(taken) => (state.checkpoint() == Some(self.object)) == taken,
                _ => true,
            }
    }

    fn gesture(&self, idle_time: f32) -> DAffine3 {
        let left = (1.0 - self.since_launch / WOBBLE).max(0.0);
        let wobble = f64::from(left * left * (self.since_launch * 24.0).cos());
        let phase = idle_time * 2.4 + self.object as f32 * 0.6;
        match self.act {
            Act::Swell => DAffine3::from_scale(DVec3::splat(1.0 + 0.14 * wobble)),
            Act::Squash => {
                DAffine3::from_scale(DVec3::ONE.with_y(1.0 - 0.9 * wobble + f64::from(0.12 * (phase * 2.0).sin())))
            }
            Act::Twirl => {
                let (turn, lift): (DQuat, _) = (Quat::from_rotation_y(phase).as_dquat(), 0.06 + 0.06 * phase.sin());
                DAffine3::from_rotation_translation(turn, DVec3::Y * f64::from(lift))
            }
            _ => DAffine3::IDENTITY,
        }
    }
}

impl Pieces {
    pub fn new(shop: &mut Workshop, canvas: &mut Canvas, stage: &Arc<Stage>) -> Self {
        let mut pieces = fittings::all(shop, canvas, stage);
        for part in shop.stage(stage).iter() {
            let has = |key| part.anchor.is_some_and(|anchor| stage.objects[anchor].get(key).is_some());
            if has("prop") {
                continue;
            }
            let entity = shop.hang(canvas, canvas.root, &part.meshes, default());
            let is_small = || part.anchor.is_some_and(|anchor| fittings::size(stage, anchor).max_element() < 6.0);
            let act = if has("bumper") && is_small() { Act::Swell } else { Act::Nothing };
            pieces.extend(part.anchor.map(|anchor| Piece::new(entity, anchor, part.rest, act)));
        }
        Self { layout: Layout::new(stage), pieces }
    }
}

pub fn follow(mut views: Query<(&View, &Picture, &Lighting, &mut Pieces)>, mut places: Places) {
    for (view, picture, lighting, mut pieces) in &mut views {
        let Pieces { layout, pieces } = &mut *pieces;
        for piece in pieces {
            let has_thrown =
                view.events.iter().any(|event| event.kind == EventKind::Launch && event.object == piece.object);
            piece.since_launch = if has_thrown { 0.0 } else { piece.since_launch + picture.elapsed };
            let place = piece.is_shown(&view.stage, &view.state).then(|| {
                let frame = layout.frame(&view.stage, &view.state, piece.object, view.share);
                transform(frame.place * piece.rest * piece.gesture(lighting.surroundings.idle_time))
            });
            put(&mut places, piece.entity, place);
        }
    }
}
