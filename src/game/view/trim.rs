//! The line along a drop: a strip on each face of every convex crease that nothing lies flush with.

use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tiltway::pausing::{pause, pause_every};

use super::batch::{Batch, Finish, Vertex};

const WIDTH: f32 = 0.13;
/// The tangent of the angle by which a normal leans on a crease.
const ROUNDING: f32 = 0.9;
/// The cosine of the largest bend that is not a crease: 30 degrees.
const SMOOTH: f32 = 0.866;
/// How far beyond a crease another surface is looked for.
const PROBE_OFFSET: f32 = 0.05;
/// How near to that point a surface must be. A crease's own faces are further, by the sine of the bend.
pub const FLUSH: f32 = 0.02;
/// Metres between the placements along a crease at which that is tried.
const PROBE_SPACING: f32 = 0.5;
const SIDES_BETWEEN_PAUSES: usize = 8;

/// One side of one triangle.
#[derive(Clone, Copy)]
struct TriangleSide {
    triangle: usize,
    ends: [u32; 2],
    normal: Vec3,
    inward: Vec3,
}

/// Triangles joined into smooth patches, by union-find.
struct Patches(Vec<usize>);

impl Patches {
    fn of(&mut self, mut triangle: usize) -> usize {
        while self.0[triangle] != triangle {
            self.0[triangle] = self.0[self.0[triangle]];
            triangle = self.0[triangle];
        }
        triangle
    }

    fn join(&mut self, a: usize, b: usize) {
        let patch = self.of(a);
        self.0[patch] = self.of(b);
    }
}

/// A stretch of trim: its two ends on the crease, and the vector from each to the strip's inner edge.
pub struct Strip {
    ends: [Vec3; 2],
    insets: [Vec3; 2],
    normal: Vec3,
    /// On the crease the normal leans outwards, so that the edge looks rounded and catches the light.
    crease_normals: [Vec3; 2],
    patch: usize,
}

/// Adds the strips, moved by `place`. Those that run on from each other share their vertices, which halves them.
pub fn paint(strips: &[Strip], batch: &mut Batch, place: Affine3A, finish: &Finish) {
    let colours = [finish.paper.to_u8_array(); 2];
    let is_mirrored = place.matrix3.determinant() < 0.0;
    let mut joints = HashMap::<_, (Vec3, [u32; 2])>::new();
    for strip in strips {
        let [[a, inner_a], [b, inner_b]] = [0, 1].map(|end| {
            let point = strip.ends[end];
            let inset = strip.insets[end];
            // Adding zero makes -0 and 0 the same bits.
            let joint = (strip.patch, (point + 0.0).to_array().map(f32::to_bits));
            let known = joints.remove(&joint).filter(|(other, _)| other.distance(inset) < 0.1 * inset.length());
            known.map(|(_, added)| added).unwrap_or_else(|| {
                let vertex = |point, normal| Vertex {
                    position: place.transform_point3(point),
                    normal: place.transform_vector3(normal),
                    uv: Vec2::ZERO,
                };
                let vertices = [vertex(point, strip.crease_normals[end]), vertex(point + inset, strip.normal)];
                let added = vertices.map(|vertex| batch.vertex(vertex, finish, colours));
                joints.insert(joint, (inset, added));
                added
            })
        });
        batch.indices.extend(if is_mirrored {
            [a, inner_a, inner_b, a, inner_b, b]
        } else {
            [a, b, inner_b, a, inner_b, inner_a]
        });
    }
}

/// The trim of a mesh. `is_flush` says whether any surface is within [`FLUSH`] of a point.
pub async fn strips(positions: &[Vec3], triangles: &[[u32; 3]], is_flush: impl Fn(Vec3) -> bool) -> Vec<Strip> {
    let (mut patches, borders) = borders(positions, triangles);
    pause().await;
    let ends = |side: &TriangleSide| side.ends.map(|end| positions[end as usize]);
    // For each patch.
    let mut double_areas = vec![0.0; triangles.len()];
    let mut perimeters = vec![0.0; triangles.len()];
    for (triangle, corners) in triangles.iter().enumerate() {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        double_areas[patches.of(triangle)] += (b - a).cross(c - a).length();
    }
    let mut corners = HashMap::<(usize, u32), Vec<Vec3>>::new();
    for (side, _) in &borders {
        let patch = patches.of(side.triangle);
        let [a, b] = ends(side);
        perimeters[patch] += a.distance(b);
        for end in side.ends {
            corners.entry((patch, end)).or_default().push(side.inward);
        }
    }
    let mut strips = Vec::new();
    for (index, (side, beyond)) in borders.iter().enumerate() {
        pause_every(SIDES_BETWEEN_PAUSES, index).await;
        let Some(beyond) = beyond else { continue };
        let patch = patches.of(side.triangle);
        let [a, b] = ends(side);
        // Twice the area over the perimeter is the breadth of a long patch, such as the top of a rail.
        let width = WIDTH.min(0.22 * double_areas[patch] / perimeters[patch]);
        // The inner edge is lifted clear of a floor that curves upwards.
        let [from_a, from_b] =
            side.ends.map(|end| (mitre(&corners[&(patch, end)], side.inward) + side.normal * 0.04) * width);
        let is_bare = |fraction| {
            [side.inward, *beyond].iter().all(|direction| !is_flush(a.lerp(b, fraction) - *direction * PROBE_OFFSET))
        };
        strips.extend(spans(a.distance(b), is_bare).into_iter().map(|span| Strip {
            ends: span.map(|fraction| a.lerp(b, fraction)),
            insets: span.map(|fraction| from_a.lerp(from_b, fraction)),
            normal: side.normal,
            crease_normals: span.map(|fraction| rounded(side.normal, from_a.lerp(from_b, fraction))),
            patch,
        }));
    }
    strips
}

/// The smooth patches, and each side that borders one. A convex side comes with the direction into the face beyond it.
fn borders(positions: &[Vec3], triangles: &[[u32; 3]]) -> (Patches, Vec<(TriangleSide, Option<Vec3>)>) {
    let mut seen = HashMap::<IVec3, u32>::new();
    let weld =
        |(position, index): (&Vec3, u32)| *seen.entry((*position * 2e3 + 0.2371).floor().as_ivec3()).or_insert(index);
    let welded: Vec<u32> = positions.iter().zip(0..).map(weld).collect();
    let mut by_first_end = vec![Vec::new(); positions.len()];
    for (triangle, corners) in triangles.iter().enumerate() {
        let corners = corners.map(|corner| welded[corner as usize]);
        let points = corners.map(|corner| positions[corner as usize]);
        let Some(normal) = (points[1] - points[0]).cross(points[2] - points[0]).try_normalize() else { continue };
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let inward = normal.cross(points[to] - points[from]).normalize();
            let ends = [corners[from], corners[to]];
            by_first_end[ends[0].min(ends[1]) as usize].push(TriangleSide { triangle, ends, normal, inward });
        }
    }
    let mut patches = Patches((0..triangles.len()).collect());
    let mut borders = Vec::new();
    let last_end = |side: &TriangleSide| side.ends[0].max(side.ends[1]);
    for sides in &mut by_first_end {
        sides.sort_unstable_by_key(last_end);
        for edge in sides.chunk_by(|a, b| last_end(a) == last_end(b)) {
            for side in edge {
                let mut others = edge.iter().filter(|other| other.triangle != side.triangle);
                if let Some(smooth) = others.clone().find(|other| other.inward.dot(side.inward) < -SMOOTH) {
                    patches.join(side.triangle, smooth.triangle);
                    continue;
                }
                let is_convex = others.clone().all(|other| other.inward.dot(side.normal) < 0.1);
                borders.push((*side, is_convex.then(|| others.next().unwrap_or(side).inward)));
            }
        }
    }
    (patches, borders)
}

fn rounded(normal: Vec3, inset: Vec3) -> Vec3 {
    (normal - inset.normalize_or_zero() * ROUNDING).normalize_or(normal)
}

fn mitre(inwards: &[Vec3], own: Vec3) -> Vec3 {
    match *inwards {
        [a, b] => ((a + b) / (1.0 + a.dot(b)).max(0.01)).clamp_length_max(2.5),
        _ => own,
    }
}

/// The stretches of a crease, as fractions of its length, along which `is_bare` holds.
fn spans(length: f32, is_bare: impl Fn(f32) -> bool) -> Vec<[f32; 2]> {
    let count = (length / PROBE_SPACING).ceil().clamp(1.0, 200.0);
    let mut last: f32 = 0.5 / count;
    let mut start = is_bare(last).then_some(0.0);
    let mut spans = Vec::new();
    for fraction in (1..count as u32).map(|step| (step as f32 + 0.5) / count) {
        if is_bare(fraction) != start.is_some() {
            // Bisection finds where it changes.
            let mut change = last;
            let mut beyond = fraction;
            for _ in 0..6 {
                let middle = change.midpoint(beyond);
                if is_bare(middle) == start.is_some() {
                    change = middle;
                } else {
                    beyond = middle;
                }
            }
            match start.take() {
                Some(start) => spans.push([start, change]),
                None => start = Some(change),
            }
        }
        last = fraction;
    }
    spans.extend(start.map(|start| [start, 1.0]));
    spans
}

#[cfg(test)]
mod tests {
    use tiltway::pausing::run_through;

    use super::*;

    /// A floor of 4 m by 2 m, and a face that leaves its far edge for `fold`.
    fn folded(fold: Vec3, is_flush: impl Fn(Vec3) -> bool) -> f32 {
        let [left, right] = [Vec3::ZERO, Vec3::X * 4.0];
        let positions = [left + Vec3::Z * 2.0, right + Vec3::Z * 2.0, right, left, right + fold, left + fold];
        let strips = run_through(strips(&positions, &[[0, 1, 2], [0, 2, 3], [3, 2, 4], [3, 4, 5]], is_flush));
        let on_fold = strips.iter().filter(|strip| strip.ends.iter().all(|end| end.y == 0.0 && end.z == 0.0));
        on_fold.map(|strip| strip.ends[0].distance(strip.ends[1])).sum()
    }

    #[test]
    fn only_a_convex_crease_is_trimmed_and_on_both_faces() {
        assert_eq!(folded(Vec3::NEG_Y, |_| false), 8.0);
        assert_eq!(folded(Vec3::Y, |_| false), 0.0);
        assert_eq!(folded(Vec3::new(0.0, -0.2, -1.0), |_| false), 0.0);
    }

    #[test]
    fn the_trim_round_a_floor_shares_its_corners_and_faces_up_even_in_a_mirror() {
        let floor = [Vec3::Z, Vec3::new(1.0, 0.0, 1.0), Vec3::X, Vec3::ZERO];
        for hand in [1.0, -1.0] {
            let strips = run_through(strips(&floor, &[[0, 1, 2], [0, 2, 3]], |_| false));
            let mut batch = Batch::default();
            paint(&strips, &mut batch, Affine3A::from_scale(Vec3::ONE.with_x(hand)), &Finish::plain(Srgba::WHITE));
            let mesh = batch.into_mesh();
            let facing_up = mesh.triangles().unwrap().filter(|triangle| triangle.normal().unwrap().y > 0.9);
            assert_eq!((mesh.count_vertices(), facing_up.count()), (8, 8));
        }
    }

    #[test]
    fn trim_stops_where_another_floor_lies_flush() {
        let path = |point: Vec3| point.y.abs() < FLUSH && point.z < 0.0 && (1.1..2.6).contains(&point.x);
        assert!((folded(Vec3::NEG_Y, path) - 5.0).abs() < 0.05);
    }
}
