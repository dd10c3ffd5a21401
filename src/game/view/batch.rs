//! Gathers triangles into one mesh for each material.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use super::material::{DrawLayer, INK, MATTER, MaterialKey, PAPER, Role, TRAITS};
use super::pattern::{Pattern, Wrap};

/// The depth bias of trim, which is drawn over all else in its plane.
pub const TRIM_BIAS: f32 = 2e-3;
/// The most light that a surface gives off, as a multiple of its colour. It matches `surface.wgsl`.
const BRIGHTEST: f32 = 6.0;
/// A surface that glows more than this gives off light, and so blooms.
const LEAST_RADIANT_GLOW: f32 = 0.5;

/// Meshes that are drawn together, each with its material.
pub type Meshes = Vec<(MaterialKey, Handle<Mesh>)>;

/// How one surface is painted.
#[derive(Clone, Debug)]
pub struct Finish {
    pub material: MaterialKey,
    pub wrap: Wrap,
    /// The side of a square of the pattern, in metres.
    pub size: f32,
    /// The colour behind the pattern.
    pub paper: Srgba,
    /// The colour of the pattern.
    pub ink: Srgba,
    /// The pattern's speed in squares a second, or its shape.
    pub detail: f32,
    pub gloss: f32,
    pub metal: f32,
    pub glow: f32,
    /// The light that it gives off, as a multiple of its colour. `None` leaves that to its glow.
    pub radiance: Option<f32>,
    /// There is a hole wherever its alpha is less.
    pub alpha_cutoff: f32,
    /// The fraction of its distance by which it is drawn nearer, to win over a surface in the same plane.
    pub depth_bias: f32,
}

impl Finish {
    pub fn plain(colour: Srgba) -> Self {
        Self::of(Pattern::Plain, colour, colour)
    }

    pub fn of(pattern: Pattern, paper: Srgba, ink: Srgba) -> Self {
        let layer = if paper.alpha < 1.0 { DrawLayer::Clear } else { DrawLayer::Solid };
        let material = MaterialKey { pattern, layer, ..default() };
        Self {
            material,
            wrap: Wrap::Flat,
            size: 1.0,
            paper,
            ink,
            detail: 0.0,
            gloss: 0.0,
            metal: 0.0,
            glow: 0.0,
            radiance: None,
            alpha_cutoff: 0.0,
            depth_bias: 0.0,
        }
    }

    /// Paper and ink, as a vertex holds them.
    pub fn colours(&self) -> [[u8; 4]; 2] {
        [self.paper.to_u8_array(), self.ink.to_u8_array()]
    }

    /// As [`MATTER`] holds it, with no occlusion.
    fn matter(&self) -> [u8; 4] {
        let radiance = self.radiance.unwrap_or((self.glow - LEAST_RADIANT_GLOW) * 2.4);
        [0.0, self.metal, self.alpha_cutoff, radiance / BRIGHTEST].map(to_byte)
    }

    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    pub fn on(self, layer: DrawLayer) -> Self {
        Self { material: MaterialKey { layer, ..self.material }, ..self }
    }
}

fn to_byte(fraction: f32) -> u8 {
    (fraction * 255.0).round() as u8
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Where it is in the pattern, in squares.
    pub uv: Vec2,
}

#[derive(Default)]
pub struct Batch {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    papers: Vec<[u8; 4]>,
    inks: Vec<[u8; 4]>,
    traits: Vec<[f32; 4]>,
    matters: Vec<[u8; 4]>,
    pub indices: Vec<u32>,
}

/// Finer triangles for a batch, and the darkness of their vertices.
pub struct Refinement {
    /// Each adds a vertex at its middle. Its ends may be vertices that were added before it.
    pub split_edges: Vec<[u32; 2]>,
    /// For each vertex, old or new, from 0 to 1.
    pub occlusion: Vec<f32>,
    pub indices: Vec<u32>,
}

impl Batch {
    /// Adds a vertex, and gives its index.
    pub fn vertex(&mut self, vertex: Vertex, finish: &Finish, [paper, ink]: [[u8; 4]; 2]) -> u32 {
        self.positions.push(vertex.position.to_array());
        self.normals.push(vertex.normal.to_array());
        self.uvs.push(vertex.uv.to_array());
        self.papers.push(paper);
        self.inks.push(ink);
        self.traits.push([finish.detail, finish.gloss, finish.glow, finish.depth_bias]);
        self.matters.push(finish.matter());
        self.positions.len() as u32 - 1
    }

    /// Each vertex's position and normal.
    pub fn points(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.positions.iter().zip(&self.normals).map(|(&position, &normal)| (position.into(), normal.into()))
    }

    pub fn is_trim(&self, vertex: u32) -> bool {
        self.traits[vertex as usize][3] >= TRIM_BIAS
    }

    pub fn refine(&mut self, refinement: Refinement) {
        for edge in refinement.split_edges {
            push_middle(&mut self.positions, edge, f32::midpoint);
            push_middle(&mut self.normals, edge, f32::midpoint);
            push_middle(&mut self.uvs, edge, f32::midpoint);
            push_middle(&mut self.papers, edge, u8::midpoint);
            push_middle(&mut self.inks, edge, u8::midpoint);
            push_middle(&mut self.traits, edge, f32::midpoint);
            push_middle(&mut self.matters, edge, u8::midpoint);
        }
        for (matter, occlusion) in self.matters.iter_mut().zip(refinement.occlusion) {
            matter[0] = to_byte(occlusion);
        }
        self.indices = refinement.indices;
    }

    pub fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, shrunk(self.positions))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, shrunk(self.normals))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, shrunk(self.uvs))
            .with_inserted_attribute(PAPER, VertexAttributeValues::Unorm8x4(shrunk(self.papers)))
            .with_inserted_attribute(INK, VertexAttributeValues::Unorm8x4(shrunk(self.inks)))
            .with_inserted_attribute(TRAITS, shrunk(self.traits))
            .with_inserted_attribute(MATTER, VertexAttributeValues::Unorm8x4(shrunk(self.matters)))
            .with_inserted_indices(narrowed(self.indices))
    }
}

fn push_middle<T: Copy, const N: usize>(values: &mut Vec<[T; N]>, edge: [u32; 2], midpoint: fn(T, T) -> T) {
    let [from, to] = edge.map(|end| values[end as usize]);
    values.push(std::array::from_fn(|index| midpoint(from[index], to[index])));
}

/// Uses 16 bits where they are enough, which saves memory on a stage of many small meshes.
fn narrowed(indices: Vec<u32>) -> Indices {
    // WebGL2 takes the largest index as the end of a strip.
    if indices.iter().all(|&index| index < u16::MAX.into()) {
        Indices::U16(indices.iter().map(|&index| index as u16).collect())
    } else {
        Indices::U32(shrunk(indices))
    }
}

/// Frees a list's spare capacity, which over 100,000 small meshes comes to hundreds of megabytes.
fn shrunk<T>(values: Vec<T>) -> Vec<T> {
    values.into_boxed_slice().into()
}

#[derive(Default)]
pub struct Batches {
    batches: Vec<(MaterialKey, Batch)>,
    /// Whether what is added from now on thins out between the eye and the ball.
    pub fades: bool,
    /// Of what is added from now on.
    pub role: Role,
}

impl Batches {
    pub fn fading() -> Self {
        Self { fades: true, ..default() }
    }

    pub fn of(&mut self, material: &MaterialKey) -> &mut Batch {
        let material = MaterialKey { fades: self.fades, role: self.role, ..material.clone() };
        let index = self.batches.iter().position(|(own, _)| *own == material).unwrap_or_else(|| {
            self.batches.push((material, Batch::default()));
            self.batches.len() - 1
        });
        &mut self.batches[index].1
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&MaterialKey, &mut Batch)> {
        self.batches.iter_mut().map(|(material, batch)| (&*material, batch))
    }

    /// A flat convex polygon, from each corner's position and place in the pattern.
    pub fn polygon<const N: usize>(&mut self, corners: [(Vec3, Vec2); N], finish: &Finish) {
        let [a, b, c, last] = [0, 1, 2, N - 1].map(|corner| corners[corner].0);
        let normal = (c - a).cross(last - b).normalize_or(Vec3::Y);
        let batch = self.of(&finish.material);
        let colours = finish.colours();
        let added = corners.map(|(position, uv)| batch.vertex(Vertex { position, normal, uv }, finish, colours));
        batch.indices.extend(added[1..].windows(2).flat_map(|pair| [added[0], pair[0], pair[1]]));
    }

    /// A rectangle that reaches `across` and `along` from its centre, where the pattern's origin is.
    pub fn rectangle(&mut self, centre: Vec3, across: Vec3, along: Vec3, finish: &Finish) {
        let squares = Vec2::new(across.length(), along.length()) / finish.size;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        self.polygon(corners.map(|(x, y)| (centre + across * x + along * y, Vec2::new(x, y) * squares)), finish);
    }

    /// `add` stores a mesh, and gives its handle.
    pub fn into_meshes(self, mut add: impl FnMut(Mesh) -> Handle<Mesh>) -> Meshes {
        let drawn = self.batches.into_iter().filter(|(_, batch)| !batch.indices.is_empty());
        drawn.map(|(material, batch)| (material, add(batch.into_mesh()))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_are_narrowed_only_if_all_of_them_fit() {
        assert_eq!(narrowed(vec![0, 1, 65_534]), Indices::U16(vec![0, 1, 65_534]));
        assert_eq!(narrowed(vec![0, 1, 65_535]), Indices::U32(vec![0, 1, 65_535]));
    }
}
