//! glTF as other tools write it.

use base64::Engine;
use serde_json::{Value, json};
use tiltway::source::Problems;
use tiltway::stage::{Shape, Stage};

use crate::common::*;

mod materials;

const CORNERS: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 3.0]];
const FLOAT: u32 = 5126;

/// A glTF file that begins as one triangle.
struct Export(Value);

impl Export {
    fn new() -> Self {
        let mut export = Self(json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [], "bufferViews": [], "buffers": [],
        }));
        export.floats(&CORNERS.map(|corner| corner.map(|number| number as f32)));
        export
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
        let buffer = self.push("buffers", json!({ "byteLength": bytes.len(), "uri": uri }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, count: usize, kind: &str) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }))
    }

    fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
        let kind = if N == 16 { "MAT4".into() } else { format!("VEC{N}") };
        self.accessor(&bytes, FLOAT, elements.len(), &kind)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn instance(&mut self, attributes: Value) {
        self.0["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
        self.0["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    }

    /// Gives it instances that all stand at the origin, and take no bytes.
    fn pile(&mut self, count: u64) {
        let zeros = self.push("accessors", json!({ "componentType": FLOAT, "count": count, "type": "VEC3" }));
        self.instance(json!({ "TRANSLATION": zeros }));
    }

    /// `options` is more keys for the shape.
    fn try_load(&self, options: &str) -> Result<Stage, Problems> {
        let objects = format!("object = [{{ shape = {{ {options} mesh = 'm.gltf' }} }}, {{ goal.model = 'pad' }}]");
        let text = format!("{HEADER}start.position = [0, 90, 0]\n{objects}");
        load(&[("s.toml", text.as_bytes()), ("m.gltf", self.0.to_string().as_bytes())])
    }

    #[track_caller]
    fn load(&self, options: &str) -> Stage {
        self.try_load(options).unwrap_or_else(|problems| panic!("{problems}"))
    }

    #[track_caller]
    fn assert_gives(&self, triangles: &[[[f64; 3]; 3]]) {
        let stage = self.load("");
        assert_eq!(stage.warnings.to_string(), "");
        let Some(Shape::Model(model)) = &stage.objects[0].shape else { panic!("it is a model") };
        assert_eq!(model.mesh.triangles.len(), triangles.len());
        let submeshes = model.submeshes();
        for (index, corners) in triangles.iter().enumerate() {
            for (corner, &expected) in corners.iter().enumerate() {
                assert_at(model.mesh.corners(index)[corner], expected, 1e-6);
                let drawn = submeshes[index].positions[submeshes[index].indices[corner] as usize];
                assert_at(drawn.map(f64::from).into(), expected, 1e-6);
            }
        }
    }

    #[track_caller]
    fn assert_warns(&self, options: &str, words: &str) {
        let warnings = self.load(options).warnings.to_string();
        assert!(warnings.contains(words), "expected `{words}`, but got:\n{warnings}");
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let problems = self.try_load("").map(drop).expect_err(words).to_string();
        assert!(problems.contains(words), "expected `{words}`, but got:\n{problems}");
    }
}

fn raised(height: f64) -> [[f64; 3]; 3] {
    CORNERS.map(|[x, y, z]| [x, y + height, z])
}

fn with_decimal_points(value: &mut Value) {
    match value {
        Value::Number(number) => *value = json!(number.as_f64()),
        Value::Array(items) => items.iter_mut().for_each(with_decimal_points),
        Value::Object(entries) => entries.values_mut().for_each(with_decimal_points),
        _ => {}
    }
}

#[test]
fn an_empty_scene_beside_the_default_is_no_matter() {
    let mut export = Export::new();
    export.0["scenes"] = json!([{ "name": "Notes" }, { "nodes": [0] }]);
    export.0["scene"] = json!(1);
    export.assert_gives(&[CORNERS]);
}

#[test]
fn any_whole_number_may_have_a_decimal_point() {
    let mut export = Export::new();
    export.primitive()["indices"] = json!(export.accessor(&[0, 1, 2], 5121, 3, "SCALAR"));
    export.primitive()["mode"] = json!(4);
    export.0["bufferViews"][0]["byteStride"] = json!(12);
    with_decimal_points(&mut export.0);
    assert!(export.0.to_string().contains("5126.0"));
    export.assert_gives(&[CORNERS]);
    export.0["accessors"][0]["count"] = json!(2.5);
    export.assert_refused("whole number");
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut export = Export::new();
    let translations = export.floats(&[[0.0; 3], [10.0, 0.0, 0.0]]);
    let rotations = export.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    let scales = export.floats(&[[1.0; 3], [2.0; 3]]);
    export.instance(json!({ "TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales }));
    export.0["nodes"][0]["translation"] = json!([0, 5, 0]);
    export.assert_gives(&[raised(5.0), [[10.0, 5.0, 0.0], [8.0, 5.0, 0.0], [10.0, 5.0, -6.0]]]);
    export.instance(json!({ "TRANSLATION": translations, "SCALE": 0 }));
    export.assert_refused("equally many");
}

#[test]
fn the_work_of_a_mesh_is_counted_for_every_instance() {
    let mut export = Export::new();
    export.pile(1 << 50);
    export.assert_refused("limit of 5000000 triangles");
    export.pile(1_000_001);
    export.assert_refused("limit of 1000000 glTF primitives");
    export.pile(10_000);
    export.0["meshes"][0]["weights"] = json!(vec![1; 334]);
    export.assert_refused("limit of 10000000 vertices times the morph targets");
}

#[test]
fn json_objects_and_sparse_elements_are_counted() {
    let mut export = Export::new();
    let indices = json!({ "bufferView": 0, "componentType": 5121 });
    export.0["accessors"][0]["sparse"] = json!({ "count": 5_000_001, "indices": indices, "values": indices });
    export.assert_refused("limit of 5000000 elements");
    export.0["nodes"] = json!(vec![json!({}); 1_000_000]);
    export.assert_refused("limit of 1000000 JSON objects");
}

#[test]
fn a_node_s_morph_weights_replace_its_mesh_s() {
    let mut export = Export::new();
    let targets = [2.0, 16.0].map(|height| json!({ "POSITION": export.floats(&[[0.0, height, 0.0]; 3]) }));
    export.primitive()["targets"] = json!(targets);
    export.assert_gives(&[CORNERS]);
    export.0["meshes"][0]["weights"] = json!([0.5, 0.25]);
    export.push("nodes", json!({ "mesh": 0, "weights": [-1, 0] }));
    export.0["scenes"][0]["nodes"] = json!([0, 1]);
    export.assert_gives(&[raised(5.0), raised(-2.0)]);
}

/// Its first joint is bound 0.1 m up, and stands at `height`. Its last corner is shared with a joint that is at rest.
fn skinned(height: f64) -> Export {
    let mut export = Export::new();
    let joints = export.accessor(&[0, 1, 0, 0].repeat(3), 5121, 3, "VEC4");
    let weights = export.floats(&[[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    let lowered = |by: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -by, 0., 1.];
    let binds = export.floats(&[lowered(0.1), lowered(0.0)]);
    export.primitive()["attributes"] = json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    export.0["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": binds }]);
    let parent = json!({ "translation": [0, 0.3, 0], "children": [2] });
    export.0["nodes"] = json!([{ "mesh": 0, "skin": 0 }, parent, { "translation": [0, height - 0.3, 0] }, {}]);
    export
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let mut export = skinned(4.1);
    export.0["nodes"][0]["translation"] = json!([50, 0, 0]);
    export.assert_gives(&[[[0.0, 4.0, 0.0], [1.0, 4.0, 0.0], [0.0, 2.0, 3.0]]]);
    export.0["skins"][0]["joints"] = json!([2]);
    export.assert_refused("a joint that its skin does not have");
}

#[test]
fn a_skin_in_its_bind_pose_keeps_the_fingerprint_of_the_plain_mesh() {
    assert_eq!(skinned(0.1).load("").fingerprint(), Export::new().load("").fingerprint());
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_base_or_of_zeros() {
    let mut export = Export::new();
    let indices = json!({ "bufferView": export.view(&[1]), "componentType": 5121 });
    let values = json!({ "bufferView": export.view([7f32, 8., 9.].map(f32::to_le_bytes).as_flattened()) });
    export.0["accessors"][0]["sparse"] = json!({ "count": 1, "indices": indices, "values": values });
    export.assert_gives(&[[CORNERS[0], [7.0, 8.0, 9.0], CORNERS[2]]]);
    export.0["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    export.assert_gives(&[[[0.0; 3], [7.0, 8.0, 9.0], [0.0; 3]]]);
}

#[test]
fn quantised_positions_are_read_with_their_padding() {
    let mut export = Export::new();
    export.0["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let positions = export.accessor(&[0, 0, 0, 9, 127, 0, 0, 9, 0, 0, 0x80, 9], 5120, 3, "VEC3");
    export.0["bufferViews"][1]["byteStride"] = json!(4);
    export.primitive()["attributes"]["POSITION"] = json!(positions);
    export.assert_gives(&[[[0.0; 3], [127.0, 0.0, 0.0], [0.0, 0.0, -128.0]]]);
    export.0["accessors"][positions]["normalized"] = json!(true);
    export.assert_gives(&[[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]]]);
}

#[test]
fn whatever_is_left_out_is_named() {
    let target =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/nodes/0/scale" } } });
    let pointer = json!([{ "channels": [{ "sampler": 0, "target": target }], "samplers": [] }]);
    let extras = [
        ("animations", pointer, "the animation is left out"),
        ("cameras", json!([{ "type": "perspective" }]), "cameras"),
        ("extensionsRequired", json!(["VENDOR_shape"]), "VENDOR_shape is required"),
        ("extensionsUsed", json!(["KHR_materials_sheen"]), "KHR_materials_sheen is left out"),
        ("materials", json!([{ "normalTexture": { "index": 0 } }]), "textures other than"),
        (
            "materials",
            json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]),
            "no PNG, JPEG or WebP",
        ),
    ];
    for (key, value, words) in extras {
        let mut export = Export::new();
        export.0["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
        export.0[key] = value;
        export.assert_warns("", words);
    }
    let mut export = Export::new();
    export.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 1 }] }));
    export.assert_warns("", "points and lines");
}

#[test]
fn normals_affect_play_only_in_a_smooth_mesh() {
    let with_normal = |normal: [f32; 3]| {
        let mut export = Export::new();
        export.primitive()["attributes"]["NORMAL"] = json!(export.floats(&[normal; 3]));
        export
    };
    let fingerprint = |normal, options| with_normal(normal).load(options).fingerprint();
    let plain = Export::new().load("").fingerprint();
    let smooth = fingerprint([0.0, 1.0, 0.0], "smooth = true,");
    assert_eq!(fingerprint([0.0, 1.0, 0.0], "smooth = false,"), plain);
    assert_ne!(smooth, plain);
    assert_ne!(fingerprint([0.6, 0.8, 0.0], "smooth = true,"), smooth);
    assert_eq!(fingerprint([0.0, 2.0, 0.0], "smooth = true,"), smooth);
    Export::new().assert_warns("smooth = true,", "has no normals");
    assert_eq!(Export::new().load("smooth = true,").fingerprint(), plain);
}
