//! A glTF file of loose triangles, for the tests of the physics.

use base64::Engine;
use serde_json::json;
use tiltway::math::DVec3;
use tiltway::stage::Stage;

use crate::common::{load, throw_text};

#[derive(Default)]
pub struct MeshFile {
    /// Three for each triangle.
    corners: Vec<DVec3>,
    /// One for each corner, or none at all.
    normals: Vec<DVec3>,
}

impl MeshFile {
    pub fn quad(&mut self, [a, b, c, d]: [DVec3; 4]) {
        self.corners.extend([a, b, c, a, c, d]);
    }

    /// Its faces turn outwards, or inwards if `half` is negative.
    pub fn cube(&mut self, centre: [f64; 3], half: f64) {
        for normal in [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::X, -DVec3::Y, -DVec3::Z] {
            let u = DVec3::new(normal.y, normal.z, normal.x);
            let v = normal.cross(u);
            self.quad([-u - v, u - v, u + v, v - u].map(|corner| DVec3::from(centre) + (normal + corner) * half));
        }
    }

    /// An open tube about Y, 10 m long.
    pub fn tube(&mut self, radius: f64, sides: u32, has_normals: bool) {
        let outwards = |side: u32| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(side % sides) / f64::from(sides));
            DVec3::new(sin, 0.0, cos)
        };
        let half = DVec3::Y * 5.0;
        for side in 0..sides {
            let here = outwards(side);
            let next = outwards(side + 1);
            self.quad([here * radius - half, next * radius - half, next * radius + half, here * radius + half]);
            if has_normals {
                self.normals.extend([here, next, next, here, next, here]);
            }
        }
    }

    /// Like [`throw`](crate::common::throw), with this file as `mesh.gltf`.
    #[track_caller]
    pub fn throw(&self, position: [f64; 3], velocity: [f64; 3], physics: &str, objects: &[&str]) -> Stage {
        let text = throw_text(position, velocity, physics, objects);
        let files = [("test.toml", text.as_bytes()), ("mesh.gltf", &self.bytes())];
        load(&files).unwrap_or_else(|problems| panic!("{problems}"))
    }

    fn bytes(&self) -> Vec<u8> {
        let numbers = self.corners.iter().chain(&self.normals).flat_map(|vector| vector.as_vec3().to_array());
        let data: Vec<u8> = numbers.flat_map(f32::to_le_bytes).collect();
        let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&data));
        let count = self.corners.len();
        let accessor = |index: usize| json!({ "bufferView": 0, "byteOffset": index * 12 * count, "componentType": 5126, "count": count, "type": "VEC3" });
        let (attributes, accessors) = if self.normals.is_empty() {
            (json!({ "POSITION": 0 }), vec![accessor(0)])
        } else {
            (json!({ "POSITION": 0, "NORMAL": 1 }), vec![accessor(0), accessor(1)])
        };
        let file = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": attributes }] }],
            "buffers": [{ "byteLength": data.len(), "uri": uri }],
            "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
            "accessors": accessors,
        });
        file.to_string().into_bytes()
    }
}
