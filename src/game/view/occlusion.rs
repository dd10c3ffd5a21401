//! Darkens corners and the feet of things, by baking into each vertex how much of the sky is hidden from it.
//!
//! A floor may be two triangles, so triangles are split wherever the darkness varies. Whether an edge is split depends
//! on that edge alone. So the two triangles that share it agree, and no crack opens between them. Trim is left bright.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tiltway::geometry;
use tiltway::math::DVec3;
use tiltway::pausing::{pause, pause_every};

use super::batch::{Batch, Batches, Refinement};
use super::material::DrawLayer;
use crate::game::settings::Quality;

/// Spheres that rest on a vertex, largest first: each one's radius in metres, and its share of the darkness.
const PROBES: [(f64, f32); 2] = [(1.1, 0.55), (0.35, 0.55)];
/// Metres by which a triangle must rise above a surface to darken it.
const RISE: f64 = 0.03;
/// Near anything that rises, no edge is left longer than this, so that the largest probe misses nothing.
const SPACING: f32 = 2.0;
/// No patch of darkness fits between the two bright ends of a shorter edge than this.
const NARROWEST_PATCH: f32 = 1.0;
/// How many times an edge that short may be halved again. It keeps slivers from being split for ever.
const GENERATIONS: u8 = 3;

/// The limits for one stage. A mesh that would pass one is left as it is.
const MOST_TRIANGLES: usize = 300_000;
const MOST_NEW_VERTICES: usize = 400_000;
const MOST_VISITS: usize = 100_000_000;

const SAMPLES_BETWEEN_PAUSES: usize = 16;

/// Bakes the groups of one stage.
pub struct OcclusionBaker {
    /// Metres. A shorter edge is not split.
    shortest_edge: f32,
    /// The error in darkness that is allowed at the middle of an edge.
    tolerance: f32,
    triangles_left: usize,
    vertices_left: usize,
    visits_left: usize,
}

struct OverBudget;

impl OcclusionBaker {
    /// There is none at low quality.
    pub fn of(quality: Quality) -> Option<Self> {
        let (shortest_edge, tolerance) = match quality {
            Quality::Low => return None,
            Quality::Medium => (0.6, 0.08),
            Quality::High => (0.3, 0.045),
        };
        Some(Self {
            shortest_edge,
            tolerance,
            triangles_left: MOST_TRIANGLES,
            vertices_left: MOST_NEW_VERTICES,
            visits_left: MOST_VISITS,
        })
    }

    /// Darkens solid surfaces that move as one, each by all of them.
    pub async fn darken(&mut self, batches: &mut Batches) {
        let is_solid = |layer| matches!(layer, DrawLayer::Solid | DrawLayer::Closed);
        let solids = batches.iter_mut().filter(|(material, _)| is_solid(material.layer));
        let solids: Vec<_> = solids.map(|(_, batch)| batch).collect();
        let triangles = solids.iter().map(|batch| batch.indices.len() / 3).sum();
        let Some(triangles_left) = self.triangles_left.checked_sub(triangles) else { return };
        self.triangles_left = triangles_left;

        pause().await;
        let occluders = joined(&solids);
        occluders.prepare_queries().await;
        for batch in solids {
            if let Ok(refinement) = Refiner::new(self, &occluders).refine(batch).await
                && refinement.occlusion.iter().any(|&occlusion| occlusion > 0.0)
            {
                pause().await;
                batch.refine(refinement);
            }
        }
    }
}

fn joined(batches: &[&mut Batch]) -> geometry::Mesh {
    let mut mesh = geometry::Mesh::default();
    for batch in batches {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(batch.points().map(|(position, _)| position.as_dvec3()));
        let triangles = batch.indices.as_chunks::<3>().0.iter().filter(|corners| !batch.is_trim(corners[0]));
        mesh.triangles.extend(triangles.map(|corners| corners.map(|corner| first + corner)));
    }
    mesh
}

#[derive(Clone, Copy)]
struct Sample {
    position: Vec3,
    normal: Vec3,
    occlusion: f32,
    /// How many halvings of short edges led to it.
    generation: u8,
}

/// Splits the triangles of one batch.
struct Refiner<'a> {
    baker: &'a mut OcclusionBaker,
    occluders: &'a geometry::Mesh,
    /// For each vertex, old or new.
    samples: Vec<Sample>,
    /// For each edge that has been looked at, its middle vertex if it is split.
    middles: HashMap<[u32; 2], Option<u32>>,
    split_edges: Vec<[u32; 2]>,
}

impl<'a> Refiner<'a> {
    fn new(baker: &'a mut OcclusionBaker, occluders: &'a geometry::Mesh) -> Self {
        Self { baker, occluders, samples: Vec::new(), middles: default(), split_edges: Vec::new() }
    }

    async fn refine(mut self, batch: &Batch) -> Result<Refinement, OverBudget> {
        for ((position, normal), vertex) in batch.points().zip(0..) {
            pause_every(SAMPLES_BETWEEN_PAUSES, vertex as usize).await;
            let occlusion = if batch.is_trim(vertex) { 0.0 } else { self.occlusion(position, normal)? };
            self.samples.push(Sample { position, normal, occlusion, generation: 0 });
        }
        let mut indices = Vec::new();
        let mut pending = Vec::new();
        let mut triangles_seen = 0;
        for &whole in batch.indices.as_chunks::<3>().0 {
            if batch.is_trim(whole[0]) {
                indices.extend(whole);
                continue;
            }
            pending.push(whole);
            while let Some(triangle) = pending.pop() {
                pause_every(SAMPLES_BETWEEN_PAUSES, triangles_seen).await;
                triangles_seen += 1;
                match self.halves(triangle)? {
                    Some(halves) => pending.extend(halves),
                    None => indices.extend(triangle),
                }
            }
        }
        let occlusion = self.samples.iter().map(|sample| sample.occlusion).collect();
        Ok(Refinement { split_edges: self.split_edges, occlusion, indices })
    }

    /// Splits a triangle across the longest of its edges that are split, if any is.
    fn halves(&mut self, [a, b, c]: [u32; 3]) -> Result<Option<[[u32; 3]; 2]>, OverBudget> {
        self.spend_visits(1)?;
        let mut turns = [[a, b, c], [b, c, a], [c, a, b]];
        turns.sort_by(|one, other| self.length(other[0], other[1]).total_cmp(&self.length(one[0], one[1])));
        for [from, to, opposite] in turns {
            if let Some(middle) = self.middle(from, to)? {
                return Ok(Some([[from, middle, opposite], [middle, to, opposite]]));
            }
        }
        Ok(None)
    }

    fn length(&self, from: u32, to: u32) -> f32 {
        self.samples[from as usize].position.distance(self.samples[to as usize].position)
    }

    fn middle(&mut self, from: u32, to: u32) -> Result<Option<u32>, OverBudget> {
        if self.length(from, to) < self.baker.shortest_edge {
            return Ok(None);
        }
        let edge = [from.min(to), from.max(to)];
        if let Some(&known) = self.middles.get(&edge) {
            return Ok(known);
        }
        let mut middle = None;
        if let Some(sample) = self.needed_between(edge.map(|end| self.samples[end as usize]))? {
            self.baker.vertices_left = self.baker.vertices_left.checked_sub(1).ok_or(OverBudget)?;
            middle = Some(self.samples.len() as u32);
            self.samples.push(sample);
            self.split_edges.push(edge);
        }
        self.middles.insert(edge, middle);
        Ok(middle)
    }

    /// The sample at the middle of an edge, if the edge needs one.
    fn needed_between(&mut self, [from, to]: [Sample; 2]) -> Result<Option<Sample>, OverBudget> {
        let position = from.position.midpoint(to.position);
        let normal = from.normal.midpoint(to.normal).normalize_or(from.normal);
        let length = from.position.distance(to.position);
        let generation = from.generation.max(to.generation);
        if length > SPACING {
            // This reaches all that can darken a triangle whose longest edge this is.
            let reach = f64::from(length) * 0.87 + 2.0 * PROBES[0].0;
            if self.clearance(position, normal, 0.0, reach)? >= reach {
                return Ok(None);
            }
            let occlusion = self.occlusion(position, normal)?;
            return Ok(Some(Sample { position, normal, occlusion, generation }));
        }
        let is_bright = from.occlusion + to.occlusion < self.baker.tolerance && length < NARROWEST_PATCH;
        if is_bright || generation >= GENERATIONS {
            return Ok(None);
        }
        let occlusion = self.occlusion(position, normal)?;
        let error = (occlusion - from.occlusion.midpoint(to.occlusion)).abs();
        Ok((error > self.baker.tolerance).then_some(Sample { position, normal, occlusion, generation: generation + 1 }))
    }

    /// From 0 in the open to 1 in a crevice, by how deeply other surfaces cut into the probes.
    fn occlusion(&mut self, position: Vec3, normal: Vec3) -> Result<f32, OverBudget> {
        let mut occlusion = 0.0;
        for (radius, share) in PROBES {
            // Stopping just short of the surface itself saves looking at its triangles.
            let reach = radius - RISE;
            let depth = (1.0 - self.clearance(position, normal, radius, reach)? / reach) as f32;
            if depth <= 0.0 {
                // The smaller probes are inside this one.
                break;
            }
            occlusion += share * depth * depth.sqrt();
        }
        Ok(occlusion.min(1.0))
    }

    /// How far it is, from `height` above a point of a surface, to anything that rises above that surface.
    fn clearance(&mut self, position: Vec3, normal: Vec3, height: f64, reach: f64) -> Result<f64, OverBudget> {
        let foot = position.as_dvec3();
        let up = normal.as_dvec3();
        let rises = |corners: &[DVec3; 3]| corners.iter().any(|&corner| (corner - foot).dot(up) > RISE);
        let (clearance, visits) = self.occluders.clearance(foot + up * height, reach, rises);
        self.spend_visits(visits)?;
        Ok(clearance)
    }

    fn spend_visits(&mut self, visits: usize) -> Result<(), OverBudget> {
        self.baker.visits_left = self.baker.visits_left.saturating_sub(visits);
        if self.baker.visits_left == 0 { Err(OverBudget) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use tiltway::pausing::run_through;

    use super::super::batch::{Finish, Vertex};
    use super::*;

    /// A floor of two triangles that share their vertices, 80 m across.
    fn floor() -> Batches {
        let mut batches = Batches::default();
        let finish = Finish::plain(Srgba::WHITE);
        let batch = batches.of(&finish.material);
        for (x, z) in [(-40.0, 40.0), (40.0, 40.0), (40.0, -40.0), (-40.0, -40.0)] {
            let vertex = Vertex { position: Vec3::new(x, 0.0, z), normal: Vec3::Y, uv: Vec2::new(x, z) };
            batch.vertex(vertex, &finish, finish.colours());
        }
        batch.indices.extend([0, 1, 2, 0, 2, 3]);
        batches
    }

    const FOOT: Vec3 = Vec3::new(13.3, 0.0, -7.1);

    /// What becomes of the floor when a board 1 m wide stands on it at [`FOOT`].
    fn under_a_board(mut baker: OcclusionBaker) -> Result<(Vec<Vec3>, Refinement), OverBudget> {
        let mut board = Batches::default();
        board.rectangle(FOOT + Vec3::Y, Vec3::X * 0.5, Vec3::Y, &Finish::plain(Srgba::WHITE));
        let mut floor = floor();
        let floor = floor.of(&default());
        let occluders = joined(&[&mut *floor, board.of(&default())]);
        let refinement = run_through(Refiner::new(&mut baker, &occluders).refine(floor))?;
        let mut positions: Vec<_> = floor.points().map(|(position, _)| position).collect();
        for &[from, to] in &refinement.split_edges {
            positions.push(positions[from as usize].midpoint(positions[to as usize]));
        }
        Ok((positions, refinement))
    }

    fn high() -> OcclusionBaker {
        OcclusionBaker::of(Quality::High).unwrap()
    }

    #[test]
    fn a_small_thing_darkens_a_large_floor_at_its_foot_and_nowhere_else() {
        let (positions, refinement) = under_a_board(high()).ok().unwrap();
        assert!(positions.len() < 2000, "{}", positions.len());
        assert!(refinement.occlusion.iter().any(|&occlusion| occlusion > 0.7));
        for corners in refinement.indices.chunks(3) {
            let is_dark = corners.iter().any(|&corner| refinement.occlusion[corner as usize] > 0.0);
            assert!(!is_dark || corners.iter().all(|&corner| positions[corner as usize].distance(FOOT) < 3.8));
        }
    }

    #[test]
    fn a_split_floor_has_its_whole_area_and_no_crack() {
        let (positions, refinement) = under_a_board(high()).ok().unwrap();
        let triangles = refinement.indices.as_chunks::<3>().0;
        let edges: std::collections::BTreeSet<_> =
            triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        for &(from, to) in &edges {
            let middle = positions[from as usize].midpoint(positions[to as usize]);
            assert!(edges.contains(&(to, from)) || middle.abs().max_element() == 40.0);
        }
        let area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            (b - a).cross(c - a).y / 2.0
        };
        assert!((triangles.iter().map(area).sum::<f32>() - 6400.0).abs() < 0.1);
    }

    #[test]
    fn an_open_floor_is_left_as_it_is() {
        let mut floor = floor();
        run_through(high().darken(&mut floor));
        assert_eq!(floor.of(&default()).indices.len(), 6);
    }

    #[test]
    fn the_work_stops_at_each_limit() {
        assert!(under_a_board(OcclusionBaker { visits_left: 500, ..high() }).is_err());
        assert!(under_a_board(OcclusionBaker { vertices_left: 20, ..high() }).is_err());
    }
}
