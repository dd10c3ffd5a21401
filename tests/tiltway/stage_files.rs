//! What a good stage file means.

mod exports;

use base64::Engine;
use tiltway::math::Bounds;
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;

use crate::common::*;

fn places(text: &str) -> impl Fn(&str) -> tiltway::math::DVec3 {
    let stage = stage(&format!("start.position = [0, 0.5, 0]\n{text}"));
    move |id| place_of(&stage, &State::new(&stage), id)
}

fn bounds(stage: &Stage, object: usize) -> Bounds {
    let frame = Layout::new(stage).frame(stage, &State::new(stage), object, 1.0);
    stage.objects[object].shape.as_ref().unwrap().mesh().unwrap().bounds_in(&frame.place)
}

/// One triangle, in a node that stands 2 m up. `extra` is more keys for the top level.
pub fn gltf(extra: &str) -> String {
    let bytes: Vec<_> = [0f32, 0., 0., 1., 0., 0., 0., 0., 3.].iter().flat_map(|number| number.to_le_bytes()).collect();
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!(
        r#"{{ {extra} "asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"translation": [0, 2, 0], "children": [1]}}, {{"name": "Sail", "mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "buffers": [{{"byteLength": 36, "uri": "data:application/octet-stream;base64,{data}"}}] }}"#
    )
}

#[test]
fn a_rotation_turns_about_z_then_x_then_y() {
    let at =
        places(r#"object = [{ id = "a", rotation = [90, 90, 90] }, { id = "b", parent = "a", position = [1, 2, 3] }]"#);
    assert_at(at("b"), [1.0, -3.0, 2.0], 1e-12);
}

#[test]
fn each_shape_has_its_size_and_is_closed() {
    let shapes = [
        ("box = [2, 4, 6]", [-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]),
        ("cylinder = { radius = 2, height = 1 }", [-2.0, -0.5, -2.0], [2.0, 0.5, 2.0]),
        ("prism = { height = 2, outline = [[0, 0], [4, 0], [4, 5]] }", [0.0, -1.0, 0.0], [4.0, 1.0, 5.0]),
        ("lathe.profile = [[0, 0], [3, 1], [0, 2]]", [-3.0, 0.0, -3.0], [3.0, 2.0, 3.0]),
        ("track.path = [{ straight = 5 }, { turn = 90, radius = 10 }]", [-10.0, -0.5, -17.0], [2.0, 0.0, 0.0]),
    ];
    for (shape, min, max) in shapes {
        let stage = throw(RESTING, STILL, "", &[&format!("shape.{shape}")]);
        assert_at(bounds(&stage, 0).min, min, 1e-9);
        assert_at(bounds(&stage, 0).max, max, 1e-9);
        assert!(stage.objects[0].shape.as_ref().unwrap().mesh().unwrap().is_closed(), "{shape}");
    }
}

#[test]
fn at_places_a_child_on_its_track() {
    let at = places(
        r#"object = [
          { id = "road", shape.track.path = [{ straight = 4, bank = 30, mark = "bend" }, { turn = -90, radius = 6 }] },
          { id = "metres", parent = "road", at = 3 },
          { id = "end", parent = "road", at = "end" },
          { id = "banked", parent = "road", at = "bend", position = [2, 0, 0] },
          { id = "level", parent = "road", at = "bend", position = [2, 0, 0], level = true },
          { id = "row", parent = "road", at = 1, repeat = { count = 2, along = 2.5 } },
        ]"#,
    );
    assert_at(at("metres"), [0.0, 0.0, -3.0], 1e-9);
    assert_at(at("end"), [6.0, 0.0, -10.0], 1e-9);
    assert_at(at("banked"), [3f64.sqrt(), 1.0, -4.0], 1e-9);
    assert_at(at("level"), [2.0, 0.0, -4.0], 1e-9);
    assert_at(at("row.1"), [0.0, 0.0, -3.5], 1e-9);
}

#[test]
fn repeat_numbers_its_copies_and_their_children() {
    let at = places(
        r#"object = [
          { id = "arm", position = [5, 0, 0], repeat = { count = 4, turn = [0, 90, 0] } },
          { id = "peg", parent = "arm", position = [1, 0, 0], repeat = { count = 2, move = [0, 3, 0] } },
          { id = "only", parent = "arm.2" },
          { id = "bob", repeat = { count = 4, phase = 0.25 }, animation.keys = [
            { time = 0, position = [0, 0, 0] }, { time = 2, position = [0, 8, 0] }] },
        ]"#,
    );
    assert_at(at("arm.1"), [0.0, 0.0, -5.0], 1e-9);
    assert_at(at("peg.3.1"), [0.0, 3.0, 6.0], 1e-9);
    assert_at(at("only"), [-5.0, 0.0, 0.0], 1e-9);
    assert_at(at("bob.3"), [0.0, 6.0, 0.0], 1e-9);
}

#[test]
fn a_kit_s_parts_and_meshes_are_found_from_the_file_that_names_them() {
    let text =
        format!("{HEADER}start.position = [0, 0, 0]\nobject = [{{ id = \"a\", use = 'kits\\boats.toml#boat' }}]");
    let kit = r#"format = 1
        part.boat = [{ id = "mast", position = [10, 0, 0], use = "rig" }]
        part.rig = [{ id = "sail", shape = { mesh = "art/Sail.GLTF", node = "Sail" } }]"#;
    let mesh = gltf("");
    let files = [("s.toml", text.as_str()), ("kits/boats.toml", kit), ("kits/art/Sail.GLTF", &mesh)];
    let stage = load(&files.map(|(name, text)| (name, text.as_bytes()))).unwrap();
    let sail = bounds(&stage, stage.find("a/mast/sail").unwrap());
    assert_eq!((sail.min.to_array(), sail.max.to_array()), ([10.0, 2.0, 0.0], [11.0, 2.0, 3.0]));
    assert_eq!(stage.sources.len(), 3);
}

#[test]
fn a_goal_model_beside_the_stage_needs_no_code() {
    let start = "start = { position = [4, 0.5, 5], velocity = [0, 0, -10] }\nphysics.gravity = 0";
    let text = format!("{HEADER}{start}\nobject = [{{ goal.model = \"barn\" }}]");
    let barn = b"format = 1\ntrigger.opening = { width = 9, height = 2 }";
    let stage = load(&[("s.toml", text.as_bytes()), ("goal_db/barn.toml", barn)]).unwrap();
    assert_eq!(after(&stage, 1.0).ending().map(|ending| (ending.goal, ending.time)), Some((Some(0), 0.5)));
}

#[test]
fn a_stage_is_the_same_however_it_is_saved() {
    let text = "format = 1\nname = \"Crème 玉\"\nstart.position = [0, 1, 0]\n[[object]]\nshape.box = [1, 2, 3]\n";
    let marked = format!("\u{feff}{text}");
    let clean = load(&[("s.toml", text.as_bytes())]).unwrap();
    let saved: [Vec<u8>; 4] = [
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in saved {
        let stage = load(&[("S.TOML", &bytes)]).unwrap();
        assert_eq!((stage.name.as_str(), stage.fingerprint()), ("Crème 玉", clean.fingerprint()));
    }
}

#[test]
fn the_gallery_shows_every_mechanic_with_an_id_a_hint_and_no_warning() {
    let gallery: Vec<_> = stages_in("stages/gallery").collect();
    for stage in &gallery {
        assert!(stage.id.is_some() && !stage.hint.is_empty(), "{}", stage.name);
        assert!(stage.warnings.0.is_empty(), "{}", stage.warnings);
    }
    assert_eq!(missing_mechanics(&gallery), [""; 0]);
}
