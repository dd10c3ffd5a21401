//! Gathers triangles into one mesh for each coat.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use super::material::{Coat, INK, Layer, PAPER, TRAITS};
use super::pattern::{Pattern, Wrap};

/// Meshes that are drawn together, each with its coat.
pub type Meshes = Vec<(Coat, Handle<Mesh>)>;

/// How one surface is painted.
#[derive(Clone, Debug)]
pub struct Finish {
    pub coat: Coat,
    pub wrap: Wrap,
    /// The side of a square of the pattern, in metres.
    pub size: f32,
    pub paper: Srgba,
    pub ink: Srgba,
    /// The pattern's speed in squares a second, or its shape.
    pub detail: f32,
    pub gloss: f32,
    pub glow: f32,
    /// The share of its distance by which it is drawn nearer, to win over a surface in the same plane.
    pub pull: f32,
}

impl Finish {
    pub fn plain(colour: Srgba) -> Self {
        Self::of(Pattern::Plain, colour, colour)
    }

    pub fn of(pattern: Pattern, paper: Srgba, ink: Srgba) -> Self {
        let layer = if paper.alpha < 1.0 { Layer::Clear } else { Layer::Solid };
        let coat = Coat { pattern, layer, ..default() };
        Self { coat, wrap: Wrap::Flat, size: 1.0, paper, ink, detail: 0.0, gloss: 0.0, glow: 0.0, pull: 0.0 }
    }

    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    pub fn on(self, layer: Layer) -> Self {
        Self { coat: Coat { layer, ..self.coat }, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Where it is in the pattern, in squares.
    pub spot: Vec2,
}

#[derive(Default)]
pub struct Batch {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    spots: Vec<[f32; 2]>,
    papers: Vec<[u8; 4]>,
    inks: Vec<[u8; 4]>,
    traits: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

impl Batch {
    /// Adds a vertex, and gives its index.
    pub fn vertex(&mut self, vertex: Vertex, finish: &Finish, [paper, ink]: [[u8; 4]; 2]) -> u32 {
        self.positions.push(vertex.position.to_array());
        self.normals.push(vertex.normal.to_array());
        self.spots.push(vertex.spot.to_array());
        self.papers.push(paper);
        self.inks.push(ink);
        self.traits.push([finish.detail, finish.gloss, finish.glow, finish.pull]);
        self.positions.len() as u32 - 1
    }

    pub fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, fitted(self.positions))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, fitted(self.normals))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, fitted(self.spots))
            .with_inserted_attribute(PAPER, VertexAttributeValues::Unorm8x4(fitted(self.papers)))
            .with_inserted_attribute(INK, VertexAttributeValues::Unorm8x4(fitted(self.inks)))
            .with_inserted_attribute(TRAITS, fitted(self.traits))
            .with_inserted_indices(Indices::U32(fitted(self.indices)))
    }
}

/// The spare room of 100,000 small meshes comes to hundreds of megabytes.
fn fitted<T>(values: Vec<T>) -> Vec<T> {
    values.into_boxed_slice().into()
}

#[derive(Default)]
pub struct Batches(Vec<(Coat, Batch)>);

impl Batches {
    pub fn of(&mut self, coat: &Coat) -> &mut Batch {
        let index = self.0.iter().position(|(own, _)| own == coat).unwrap_or_else(|| {
            self.0.push((coat.clone(), Batch::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    /// A flat convex polygon, from each corner's position and place in the pattern.
    pub fn polygon<const N: usize>(&mut self, corners: [(Vec3, Vec2); N], finish: &Finish) {
        let [a, b, c, last] = [0, 1, 2, N - 1].map(|corner| corners[corner].0);
        let normal = (c - a).cross(last - b).normalize_or(Vec3::Y);
        let (batch, colours) = (self.of(&finish.coat), [finish.paper.to_u8_array(), finish.ink.to_u8_array()]);
        let added = corners.map(|(position, spot)| batch.vertex(Vertex { position, normal, spot }, finish, colours));
        batch.indices.extend(added[1..].windows(2).flat_map(|pair| [added[0], pair[0], pair[1]]));
    }

    /// A rectangle that reaches `across` and `along` from its centre, where the pattern's origin is.
    pub fn rectangle(&mut self, centre: Vec3, across: Vec3, along: Vec3, finish: &Finish) {
        let squares = Vec2::new(across.length(), along.length()) / finish.size;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        self.polygon(corners.map(|(x, y)| (centre + across * x + along * y, Vec2::new(x, y) * squares)), finish);
    }

    pub fn upload(self, meshes: &mut Assets<Mesh>) -> Meshes {
        let drawn = self.0.into_iter().filter(|(_, batch)| !batch.indices.is_empty());
        drawn.map(|(coat, batch)| (coat, meshes.add(batch.into_mesh()))).collect()
    }
}
