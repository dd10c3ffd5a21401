//! Stages that are made to measure.

use std::path::Path;

use serde_json::json;
use tiltway::math::DVec3;
use tiltway::source::{Memory, Problems};
use tiltway::stage::Stage;

const NAME: &str = "stage.toml";

pub fn load(files: &Memory) -> Result<Stage, Problems> {
    Stage::load(files, Path::new(NAME))
}

fn stage(rest: &str) -> Memory {
    Memory(
        [(NAME.into(), format!("format = 1\nname = \"Made\"\nstart.position = [0.3, 0.5, 0.4]\n{rest}").into())].into(),
    )
}

/// A square of `side` by `side` flush boxes, each 2 m across. A ball that starts at a `velocity` has no drag.
pub fn tiles(side: u32, velocity: DVec3) -> Memory {
    let drag = if velocity == DVec3::ZERO { 0.6 } else { 0.0 };
    let corner = -i64::from(side / 2) * 2;
    let velocity = velocity.to_array();
    stage(&format!(
        "start.velocity = {velocity:?}\nphysics.rolling_drag = {drag}\nobject = [
        {{ id = 'row', position = [{corner}, -0.5, {corner}], repeat = {{ count = {rows}, move = [0, 0, 2] }} }},
        {{ parent = 'row', shape.box = [2, 1, 2], repeat = {{ count = {side}, move = [2, 0, 0] }} }}]",
        rows = side - 1,
    ))
}

/// Platforms that bob out of step, forty to a row, with the ball among them.
pub fn platforms(count: u32) -> Memory {
    stage(&format!(
        "[[object]]\nid = 'row'\nposition = [-80, -0.5, -48]\nrepeat = {{ count = {}, move = [0, 0, 4], phase = 0.04 }}
        [[object]]\nparent = 'row'\nshape.box = [4, 1, 4]\nrepeat = {{ count = 40, move = [4, 0, 0], phase = 0.05 }}
        animation = {{ play = 'ping-pong', keys = [{{ time = 0, position = [0, 0, 0] }}, {{ time = 2, position = [0, -0.5, 0] }}] }}",
        count / 40
    ))
}

/// Gently rolling ground as one glTF mesh, of `side` by `side` squares, each 1 m across.
pub fn terrain(side: u32) -> Memory {
    let grid = |count: u32| (0..count).flat_map(move |z| (0..count).map(move |x| (x, z)));
    let mut bytes = Vec::new();
    for (x, z) in grid(side + 1) {
        let [x, z] = [x, z].map(|index| index as f32 - (side / 2) as f32);
        bytes.extend([x, 0.2 * ((x / 3.0).sin() * (z / 4.0).sin() - 1.0), z].map(f32::to_le_bytes).as_flattened());
    }
    let vertex_bytes = bytes.len();
    for (x, z) in grid(side) {
        let here = z * (side + 1) + x;
        let row = side + 1;
        bytes.extend([0, row, 1, 1, row, row + 1].map(|corner| (here + corner).to_le_bytes()).as_flattened());
    }
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "buffers": [{ "byteLength": bytes.len(), "uri": "ground.bin" }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": vertex_bytes / 12, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": vertex_bytes, "componentType": 5125, "count": 6 * side * side, "type": "SCALAR" },
        ],
    });
    let mut files = stage("[[object]]\nshape.mesh = 'ground.gltf'");
    files.0.extend([("ground.gltf".into(), gltf.to_string().into()), ("ground.bin".into(), bytes)]);
    files
}
