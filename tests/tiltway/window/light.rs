//! Light and materials, as `shot` draws them.

use base64::Engine;
use image::RgbImage;
use image_webp::{ColorType, WebPEncoder};
use serde_json::{Value, json};

use crate::common::{HEADER, Sandbox};

const START: &str = "start.position = [0, 0.5, 0]";
const FLOOR: &str =
    r##"{ position = [0, -0.5, 0], shape.box = [60, 1, 60], look = { colour = "#c0c0c0", pattern = "plain" } }"##;

/// Shoots stages, each given by its name and by the one object that it has over a grey floor.
fn shoot<const N: usize>(sandbox: &Sandbox, stages: [(&str, String); N], quality: &str) -> [RgbImage; N] {
    let mut files = Vec::new();
    for (name, object) in &stages {
        sandbox.write(&format!("{name}.toml"), format!("{HEADER}{START}\nobject = [{FLOOR}, {object}]"));
        files.push(format!("{name}.toml"));
    }
    let shot = sandbox.run(&format!("shot {} -o {quality} --window 160x90 --quality {quality}", files.join(" ")));
    assert!(shot.status == 0 && !shot.stderr.contains("ERROR"), "{shot:?}");
    let paths: Vec<_> = shot.stdout.lines().collect();
    std::array::from_fn(|index| image::open(sandbox.path(paths[index])).unwrap().into_rgb8())
}

fn count(picture: &RgbImage, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| is_wanted(pixel.0)).count()
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// A wall that fills the view from the start. Its texture is green on the left and a hole on the right, and its
/// coordinates go across that texture twice.
fn wall(material: Value, wrap: u32) -> String {
    let positions = [[-12.0, 0.0, -4.0], [12.0, 0.0, -4.0], [-12.0, 9.0, -4.0], [12.0, 9.0, -4.0_f32]];
    let uvs = [[0.0, 0.0], [2.0, 0.0], [0.0, 1.0], [2.0, 1.0_f32]];
    let numbers = positions.as_flattened().iter().chain(uvs.as_flattened());
    let bytes: Vec<_> = numbers.flat_map(|number| number.to_le_bytes()).collect();
    let mut picture = Vec::new();
    WebPEncoder::new(&mut picture).encode(&[0, 255, 0, 255, 0, 0, 0, 0], 2, 1, ColorType::Rgba8).unwrap();
    let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1 });
    json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "mode": 5, "material": 0 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": data_uri(&bytes) }],
        "images": [{ "uri": data_uri(&picture) }],
        "samplers": [{ "magFilter": 9728, "wrapS": wrap }],
        "textures": [{ "extensions": { "EXT_texture_webp": { "source": 0 } }, "sampler": 0 }],
        "materials": [material],
    })
    .to_string()
}

#[test]
fn emission_glass_holes_and_samplers_are_drawn() {
    const REPEAT: u32 = 10497;
    const CLAMP: u32 = 33071;
    let black = json!({ "baseColorFactor": [0, 0, 0, 1] });
    let holed = json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    let clear = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let sign = json!({ "pbrMetallicRoughness": black, "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } });
    let walls = [
        ("lamp", wall(json!({ "pbrMetallicRoughness": black, "emissiveFactor": [1, 0, 1] }), REPEAT)),
        ("sign", wall(sign, REPEAT)),
        ("glass", wall(json!({ "pbrMetallicRoughness": black, "extensions": clear }), REPEAT)),
        ("holed", wall(holed.clone(), REPEAT)),
        ("clamped", wall(holed, CLAMP)),
    ];
    let sandbox = Sandbox::new();
    let stages = walls.map(|(name, gltf)| {
        sandbox.write(&format!("{name}.gltf"), gltf);
        (name, format!("{{ shape.mesh = '{name}.gltf' }}"))
    });
    let [lamp, sign, glass, holed, clamped] = shoot(&sandbox, stages, "low");

    let green = |picture| count(picture, |[red, green, blue]| green > 150 && red < 70 && blue < 70);
    let black = |picture| count(picture, |pixel| pixel.iter().all(|&channel| channel < 50));
    assert!(count(&lamp, |[red, green, blue]| red > 240 && green < 70 && blue > 240) > 4000);
    assert!(green(&sign) > 2000 && black(&sign) > 2000);
    assert!(black(&glass) < 100);
    assert!(green(&holed) > 2000 && black(&holed) < 100);
    assert!(green(&clamped) < green(&holed) / 2);
}

#[test]
fn a_roof_out_of_sight_shades_the_floor_unless_it_is_glass() {
    let roof = |glass: f32| format!("{{ position = [0, 9, 2], shape.box = [40, 1, 16], look.glass = {glass} }}");
    let [solid, glass] = shoot(&Sandbox::new(), [("solid", roof(0.0)), ("glass", roof(0.5))], "medium");
    let floor = |picture: &RgbImage| picture.get_pixel(30, 70).0[1];
    assert!(floor(&solid) + 30 < floor(&glass), "{} and {}", floor(&solid), floor(&glass));
}

#[test]
fn high_quality_is_drawn_within_the_limits_of_webgl2() {
    let wall =
        r##"{ position = [0, 1.5, -4], shape.box = [6, 3, 1], look = { colour = "#00ff00", side = "#00ff00" } }"##;
    let sandbox = Sandbox::new();
    sandbox.write("wall.toml", format!("{HEADER}{START}\nobject = [{FLOOR}, {wall}]"));
    let arguments = "shot wall.toml -o wall.png --window 160x90 --quality high";
    let shot = sandbox.run_with(arguments, &[("WGPU_SETTINGS_PRIO", "webgl2")]);
    assert!(shot.status == 0 && !shot.stderr.contains("ERROR"), "{shot:?}");
    let picture = image::open(sandbox.path("wall.png")).unwrap().into_rgb8();

    let wall_pixels = count(&picture, |[red, green, blue]| green.saturating_sub(red.max(blue)) > 40);
    assert!((300..7000).contains(&wall_pixels), "{wall_pixels}");
    let floor = picture.get_pixel(30, 70).0;
    assert!(floor.iter().all(|&channel| channel > 80), "{floor:?}");
}
