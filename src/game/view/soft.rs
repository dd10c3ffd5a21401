//! See-through shapes whose edges fade to nothing. The fade is in their vertices, so they need no texture.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::batch::{Batches, Finish, Vertex};

/// Each ring of a disc: its radius, and how opaque it is.
const RINGS: [(f32, f32); 4] = [(0.0, 1.0), (0.45, 0.85), (0.75, 0.3), (1.0, 0.0)];

#[derive(Clone, Copy)]
pub struct SoftPoint {
    pub position: Vec3,
    pub colour: Srgba,
}

/// It is unlit, never blooms, and takes its colours from its points.
pub fn finish() -> Finish {
    Finish { radiance: Some(0.0), ..Finish::plain(Srgba::NONE).glowing(1.0) }
}

/// `point` places and colours a spot of the circle of radius 1, given how opaque the disc is there.
pub fn disc(batches: &mut Batches, sides: usize, point: impl Fn(Vec2, f32) -> SoftPoint) {
    let spoke = |side: usize| {
        let direction = Vec2::from_angle((side % sides) as f32 / sides as f32 * TAU);
        RINGS.map(|(radius, opacity)| point(direction * radius, opacity))
    };
    sheet(batches, (0..=sides).map(spoke));
}

/// Joins each row of points to the next.
pub fn sheet<const N: usize>(batches: &mut Batches, rows: impl Iterator<Item = [SoftPoint; N]>) {
    let finish = finish();
    let batch = batches.of(&finish.material);
    let mut previous: Option<[u32; N]> = None;
    for row in rows {
        let row = row.map(|SoftPoint { position, colour }| {
            batch.vertex(Vertex { position, normal: Vec3::Y, uv: Vec2::ZERO }, &finish, [colour.to_u8_array(); 2])
        });
        if let Some(previous) = previous {
            for (old, new) in previous.windows(2).zip(row.windows(2)) {
                batch.indices.extend([old[0], old[1], new[1], old[0], new[1], new[0]]);
            }
        }
        previous = Some(row);
    }
}
