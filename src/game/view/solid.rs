//! A shape's triangles, ready to be painted.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use bevy::math::Affine3A;
use bevy::prelude::*;
use tiltway::geometry::{self, Zone};
use tiltway::stage::{Material, Submesh};

use super::batch::{Batches, Finish, Vertex};
use super::material::{DrawLayer, MaterialKey};
use super::pattern::Wrap;

/// In the object's own frame, but to scale, so that patterns are in metres.
#[derive(Default)]
pub struct Solid {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Empty where the facets are meant to be seen.
    normals: Vec<Vec3>,
    /// For each triangle.
    zones: Vec<Zone>,
    /// Placements in the pattern, for a shape that has its own.
    uvs: Vec<Vec2>,
    tints: Vec<[f32; 4]>,
    /// Whether it is a built-in shape that is closed, and so faces outwards all over.
    pub is_closed: bool,
}

impl Solid {
    pub fn built(mesh: &geometry::Mesh, scale: Vec3) -> Self {
        let mut solid = Self {
            positions: mesh.positions.iter().map(|position| position.as_vec3() * scale).collect(),
            triangles: mesh.triangles.clone(),
            is_closed: mesh.is_closed(),
            zones: mesh.triangles.iter().map(|corners| mesh.zones[corners[0] as usize]).collect(),
            uvs: mesh.path_coordinates.iter().map(|&uv| Vec2::from(uv) * scale.xz()).collect(),
            ..default()
        };
        let mut normals = vec![Vec3::ZERO; solid.positions.len()];
        for corners in &solid.triangles {
            let facing = solid.facing(*corners);
            for &corner in corners {
                normals[corner as usize] += facing;
            }
        }
        solid.normals = normals;
        solid
    }

    /// A cube projected on to a sphere, with a whole number of metre squares on each face.
    pub fn sphere(radius: f32, divisions: u32) -> Self {
        let mut solid = Self::default();
        let half_face = (radius * FRAC_PI_4).round().max(1.0);
        for normal in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
            let across = normal.yzx();
            let first = solid.positions.len() as u32;
            let row = divisions + 1;
            for index in 0..row * row {
                let cell = UVec2::new(index % row, index / row);
                let fraction = cell.as_vec2() / divisions as f32 * 2.0 - 1.0;
                let [x, y] = (fraction * FRAC_PI_4).to_array().map(f32::tan);
                solid.normals.push((normal + across * x + normal.cross(across) * y).normalize());
                solid.uvs.push(fraction * half_face);
                if cell.max_element() < divisions {
                    let at = first + index;
                    solid.triangles.extend([[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]);
                }
            }
            solid.positions.extend(solid.normals[first as usize..].iter().map(|normal| *normal * radius));
        }
        solid.zones = vec![Zone::Floor; solid.triangles.len()];
        solid
    }

    pub fn submesh(submesh: &Submesh, scale: Vec3) -> Self {
        let mut solid = Self {
            positions: submesh.positions.iter().map(|&position| Vec3::from(position) * scale).collect(),
            triangles: submesh.indices.as_chunks().0.to_vec(),
            normals: submesh.normals.iter().map(|&normal| Vec3::from(normal) / scale).collect(),
            tints: submesh.colours.clone(),
            ..default()
        };
        if submesh.material.as_ref().is_some_and(has_texture) {
            solid.uvs = submesh.uvs.iter().map(|&uv| uv.into()).collect();
        }
        let zone = |corners: &[u32; 3]| if solid.facing(*corners).y.abs() > 0.15 { Zone::Floor } else { Zone::Side };
        solid.zones = solid.triangles.iter().map(zone).collect();
        solid
    }

    /// The finish's material, in the layer that leaves out the backs of triangles if they cannot be seen.
    pub fn material(&self, finish: &Finish) -> MaterialKey {
        let layer = if self.is_closed && finish.material.layer == DrawLayer::Solid {
            DrawLayer::Closed
        } else {
            finish.material.layer
        };
        MaterialKey { layer, ..finish.material.clone() }
    }

    /// Adds the triangles of the wanted zones, moved by `place`.
    pub fn paint(&self, batches: &mut Batches, place: Affine3A, finish: &Finish, wanted: impl Fn(Zone) -> bool) {
        let batch = batches.of(&self.material(finish));
        let colours = finish.colours();
        let girth = self.positions.iter().map(|position| position.xz().length()).fold(0.0, f32::max) * TAU;
        let mapping =
            UvMapping { wrap: finish.wrap, size: finish.size, squares_round: (girth / finish.size / 2.0).ceil() * 2.0 };
        let shares_vertices = !self.normals.is_empty() && !matches!(finish.wrap, Wrap::Angle | Wrap::Round);
        let is_mirrored = place.matrix3.determinant() < 0.0;
        // For each position, the vertex that it has for each of the three axes that a triangle can face.
        let mut added = vec![[None; 3]; self.positions.len()];
        for (&[a, b, c], _) in self.triangles.iter().zip(&self.zones).filter(|(_, zone)| wanted(**zone)) {
            let facing = self.facing([a, b, c]);
            let axis = (facing.abs() * Vec3::new(1.0, 1.6, 1.01)).max_position();
            let middle = self.positions[a as usize] + self.positions[b as usize] + self.positions[c as usize];
            for corner in if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize) {
                let index = added[corner][axis].filter(|_| shares_vertices).unwrap_or_else(|| {
                    let position = self.positions[corner];
                    let normal = self.normals.get(corner).and_then(|normal| normal.try_normalize()).unwrap_or(facing);
                    let vertex = Vertex {
                        position: place.transform_point3(position),
                        normal: place.transform_vector3(normal),
                        uv: mapping.uv(position, self.uvs.get(corner).copied(), axis, middle),
                    };
                    batch.vertex(vertex, finish, self.tints.get(corner).map_or(colours, |&tint| tinted(finish, tint)))
                });
                added[corner][axis] = Some(index);
                batch.indices.push(index);
            }
        }
    }

    fn facing(&self, corners: [u32; 3]) -> Vec3 {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        (b - a).cross(c - a).normalize_or(Vec3::Y)
    }
}

fn has_texture(material: &Material) -> bool {
    material.texture.is_some() || material.emission.as_ref().is_some_and(|emission| emission.texture.is_some())
}

fn tinted(finish: &Finish, tint: [f32; 4]) -> [[u8; 4]; 2] {
    let tinted = |colour| Srgba::from(LinearRgba::from_vec4(LinearRgba::from(colour).to_vec4() * Vec4::from(tint)));
    // A vertex's colour does not tint the light that it gives off.
    let ink = if finish.material.emission.is_some() { finish.ink } else { tinted(finish.ink) };
    [tinted(finish.paper).to_u8_array(), ink.to_u8_array()]
}

/// Gives points of a shape their places in a pattern.
struct UvMapping {
    wrap: Wrap,
    size: f32,
    /// An even number, so that a pattern meets itself.
    squares_round: f32,
}

impl UvMapping {
    /// `axis` is the one that the triangle faces most, and `middle` points at the triangle.
    fn uv(&self, position: Vec3, own: Option<Vec2>, axis: usize, middle: Vec3) -> Vec2 {
        let flat = |direction: Vec3| {
            [Vec2::new(-direction.z, direction.y), Vec2::new(direction.x, -direction.z), direction.xy()][axis]
        };
        let turned = |uv: Vec2, direction: Vec2| {
            let direction = direction.normalize_or(Vec2::Y);
            Vec2::new(uv.perp_dot(direction), uv.dot(direction))
        };
        let radius = position.xz().length();
        let round = || {
            // Measured from the triangle's own bearing, so that none spans the seam.
            let aside = if radius > 1e-4 { middle.xz().angle_to(position.xz()) } else { 0.0 };
            (middle.xz().to_angle() + PI + if aside.is_finite() { aside } else { 0.0 }) / TAU * self.squares_round
        };
        match (self.wrap, own) {
            (Wrap::Flat, _) => own.unwrap_or_else(|| flat(position)) / self.size,
            (Wrap::Along(direction), Some(own)) => turned(own, Vec2::new(direction.x, -direction.z)) / self.size,
            (Wrap::Along(direction) | Wrap::Straight(direction), _) => {
                turned(flat(position), flat(direction)) / self.size
            }
            (Wrap::Height, _) => Vec2::new(0.0, position.y / self.size + 0.01),
            (Wrap::Radius, _) => Vec2::new(0.0, radius / self.size + 0.01),
            (Wrap::Angle, _) => Vec2::new(0.0, round()),
            (Wrap::Round, _) => Vec2::new(round(), (position.y - radius) / self.size),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_belts_pattern_runs_the_way_it_moves() {
        for direction in [Vec3::X, Vec3::NEG_Z, Vec3::new(-3.0, 0.0, 4.0)] {
            let mapping = UvMapping { wrap: Wrap::Along(direction), size: 2.0, squares_round: 2.0 };
            assert!(mapping.uv(direction.normalize() * 6.0, None, 1, direction).abs_diff_eq(Vec2::Y * 3.0, 1e-5));
        }
    }

    #[test]
    fn a_sphere_faces_outwards() {
        let sphere = Solid::sphere(2.0, 4);
        assert!(sphere.triangles.iter().all(|&face| sphere.facing(face).dot(sphere.positions[face[0] as usize]) > 1.8));
    }
}
