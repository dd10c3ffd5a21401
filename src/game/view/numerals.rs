//! Numbers as flat meshes, written in round strokes.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::batch::{Batches, Finish};

/// Each numeral is one stroke through these points, on a grid that is 4 wide and 8 high.
const STROKES: [&[[u8; 2]]; 10] = [
    &[[1, 0], [0, 1], [0, 7], [1, 8], [3, 8], [4, 7], [4, 1], [3, 0], [1, 0]],
    &[[0, 6], [2, 8], [2, 0], [0, 0], [4, 0]],
    &[[0, 7], [1, 8], [3, 8], [4, 7], [4, 5], [0, 1], [0, 0], [4, 0]],
    &[[0, 7], [1, 8], [3, 8], [4, 7], [4, 5], [3, 4], [2, 4], [3, 4], [4, 3], [4, 1], [3, 0], [1, 0], [0, 1]],
    &[[3, 0], [3, 8], [0, 3], [0, 2], [4, 2]],
    &[[4, 8], [0, 8], [0, 5], [3, 5], [4, 4], [4, 1], [3, 0], [1, 0], [0, 1]],
    &[[3, 8], [2, 8], [0, 6], [0, 1], [1, 0], [3, 0], [4, 1], [4, 3], [3, 4], [0, 4]],
    &[[0, 8], [4, 8], [4, 7], [1, 0]],
    &[
        [1, 4],
        [0, 5],
        [0, 7],
        [1, 8],
        [3, 8],
        [4, 7],
        [4, 5],
        [3, 4],
        [1, 4],
        [0, 3],
        [0, 1],
        [1, 0],
        [3, 0],
        [4, 1],
        [4, 3],
        [3, 4],
    ],
    &[[1, 0], [2, 0], [4, 2], [4, 7], [3, 8], [1, 8], [0, 7], [0, 5], [1, 4], [4, 4]],
];
/// A square of that grid, for numerals that are 1 high.
const SQUARE: f32 = 1.0 / 8.0;
/// From one numeral to the next.
const ADVANCE: f32 = 6.6 * SQUARE;
const JOINT_SIDES: usize = 12;

/// How strokes are drawn.
pub struct Pen {
    pub colour: Srgba,
    pub half_width: f32,
    /// Along Z, so that a thin stroke can be laid over a thick one.
    pub depth: f32,
}

/// How far a number that is 1 high reaches to each side of its middle.
pub fn half_width_of(number: u32) -> f32 {
    number.to_string().len() as f32 * ADVANCE / 2.0
}

/// Writes a number that is 1 high round the origin, facing +Z.
pub fn paint_number(batches: &mut Batches, number: u32, pen: &Pen) {
    for (index, numeral) in number.to_string().bytes().enumerate() {
        let middle = Vec2::X * ((index as f32 + 0.5) * ADVANCE - half_width_of(number));
        let place = |&[x, y]: &[u8; 2]| middle + Vec2::new(f32::from(x) - 2.0, f32::from(y) - 4.0) * SQUARE;
        paint_stroke(batches, &Vec::from_iter(STROKES[usize::from(numeral - b'0')].iter().map(place)), pen);
    }
}

/// A line through the points, with round ends and joints. It is unlit.
pub fn paint_stroke(batches: &mut Batches, points: &[Vec2], pen: &Pen) {
    let finish = Finish { radiance: Some(0.0), ..Finish::plain(pen.colour).glowing(1.0) };
    let corner = |point: Vec2| (point.extend(pen.depth), Vec2::ZERO);
    for &point in points {
        let rim =
            |side: usize| corner(point + Vec2::from_angle(TAU * side as f32 / JOINT_SIDES as f32) * pen.half_width);
        batches.polygon::<JOINT_SIDES>(std::array::from_fn(rim), &finish);
    }
    for (&from, &to) in points.iter().zip(&points[1..]) {
        let across = (to - from).normalize_or_zero().perp() * pen.half_width;
        batches.polygon([from - across, to - across, to + across, from + across].map(corner), &finish);
    }
}
