//! Materials as other tools write them.

use image_webp::{ColorType, WebPEncoder};
use serde_json::{Value, json};
use tiltway::stage::{Filter, Material, Shape, WrapMode};

use super::Export;

const RED_AND_CLEAR: [u8; 8] = [255, 0, 0, 255, 0, 0, 255, 0];

fn webp(pixels: &[u8], width: u32, colour: ColorType) -> Vec<u8> {
    let mut bytes = Vec::new();
    WebPEncoder::new(&mut bytes).encode(pixels, width, 1, colour).unwrap();
    bytes
}

/// A triangle with this material, whose texture 0 is this WebP.
fn painted(material: Value, picture: &[u8]) -> Export {
    let mut export = Export::new();
    let view = export.view(picture);
    export.0["images"] = json!([{ "bufferView": view, "mimeType": "image/webp" }]);
    export.0["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } }, "sampler": 0 }]);
    export.0["extensionsRequired"] =
        json!(["EXT_texture_webp", "KHR_materials_emissive_strength", "KHR_materials_transmission"]);
    export.0["materials"] = json!([material]);
    export.primitive()["material"] = json!(0);
    export
}

fn with_material(material: Value) -> Export {
    painted(material, &webp(&RED_AND_CLEAR, 2, ColorType::Rgba8))
}

fn textured() -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } })
}

fn glowing_texture() -> Value {
    json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } })
}

fn material_of(export: &Export) -> Material {
    let stage = export.load("");
    let Some(Shape::Model(model)) = &stage.objects[0].shape else { panic!("it is a model") };
    model.submeshes().remove(0).material.unwrap()
}

#[test]
fn a_webp_is_decoded_with_or_without_alpha_and_gets_no_warning() {
    let export = with_material(textured());
    assert_eq!(export.load("").warnings.to_string(), "");
    assert_eq!(material_of(&export).texture.unwrap().rgba, RED_AND_CLEAR);
    let opaque = painted(textured(), &webp(&[1, 2, 3], 1, ColorType::Rgb8));
    assert_eq!(material_of(&opaque).texture.unwrap().rgba, [1, 2, 3, 255]);
}

#[test]
fn a_webp_that_is_cut_short_anywhere_never_stops_a_stage() {
    let whole = webp(&RED_AND_CLEAR, 2, ColorType::Rgba8);
    painted(textured(), &whole[..16]).assert_warns("", "not a whole PNG, JPEG or WebP");
    for length in 1..whole.len() {
        let texture = material_of(&painted(textured(), &whole[..length])).texture;
        assert!(texture.is_none_or(|texture| texture.rgba.len() == RED_AND_CLEAR.len()));
    }
}

#[test]
fn an_emissive_or_webp_picture_past_the_limit_is_left_out() {
    let wide = webp(&[0; 8193], 8193, ColorType::L8);
    for material in [textured(), glowing_texture()] {
        let export = painted(material, &wide);
        export.assert_warns("", "limit of 8192 a side");
        let material = material_of(&export);
        assert!(material.texture.is_none() && material.emission.is_none());
    }
}

#[test]
fn emission_has_its_strength_and_its_texture() {
    let strength = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 5 } });
    let lamp = with_material(json!({ "emissiveFactor": [1, 0.5, 0], "extensions": strength }));
    assert_eq!(material_of(&lamp).emission.unwrap().colour, [5.0, 2.5, 0.0]);
    assert!(material_of(&with_material(json!({ "extensions": strength }))).emission.is_none());

    let sign = with_material(glowing_texture());
    assert_eq!(sign.load("").warnings.to_string(), "");
    assert_eq!(material_of(&sign).emission.unwrap().texture.unwrap().rgba, RED_AND_CLEAR);
}

#[test]
fn an_emissive_texture_has_its_own_coordinates_only_if_it_is_alone() {
    let mut export = with_material(glowing_texture());
    export.0["materials"][0]["emissiveTexture"]["texCoord"] = json!(1);
    export.primitive()["attributes"]["TEXCOORD_1"] = json!(export.floats(&[[0.25, 0.75]; 3]));
    let stage = export.load("");
    let Some(Shape::Model(model)) = &stage.objects[0].shape else { panic!("it is a model") };
    assert_eq!(model.submeshes()[0].uvs, [[0.25, 0.75]; 3]);

    export.0["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
    export.assert_warns("", "own mapping is left out");
}

#[test]
fn glass_and_cut_offs_are_read() {
    let glass = json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 0.75 } } });
    assert_eq!(material_of(&with_material(glass)).transmission, 0.75);
    let cutoff = |material| material_of(&with_material(material)).alpha_cutoff;
    assert_eq!(cutoff(json!({ "alphaMode": "MASK" })), Some(0.5));
    assert_eq!(cutoff(json!({ "alphaMode": "MASK", "alphaCutoff": 0.25 })), Some(0.25));
    assert_eq!(cutoff(json!({ "alphaMode": "BLEND", "alphaCutoff": 0.25 })), None);
}

#[test]
fn a_sampler_gives_its_wraps_and_filters() {
    let mut export = with_material(textured());
    assert_eq!(material_of(&export).sampler, Default::default());
    export.0["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9987 }]);
    let sampler = material_of(&export).sampler;
    assert_eq!(sampler.wrap, [WrapMode::Clamp, WrapMode::Mirror]);
    assert_eq!([sampler.magnified, sampler.minified], [Filter::Nearest, Filter::Linear]);
}

#[test]
fn a_wrong_value_in_what_only_refines_a_look_is_taken_as_left_out() {
    let extensions = json!({ "KHR_materials_transmission": 3, "KHR_materials_emissive_strength": "bright" });
    let mut export =
        with_material(json!({ "emissiveTexture": { "index": -1 }, "alphaCutoff": "half", "extensions": extensions }));
    export.0["samplers"] = json!([{ "wrapS": -1 }]);
    export.0["textures"][0]["sampler"] = json!(-1);
    let material = material_of(&export);
    assert_eq!(material.transmission, 0.0);
    assert!(material.emission.is_none());
}

#[test]
fn emissive_pictures_do_not_count_towards_the_limit_of_files() {
    const PICTURES: usize = 10_001;
    let mut export = Export::new();
    export.0["images"] = (0..PICTURES).map(|index| json!({ "uri": format!("{index}.png") })).collect();
    export.0["textures"] = (0..PICTURES).map(|index| json!({ "source": index })).collect();
    export.0["materials"] = (0..PICTURES).map(|index| json!({ "emissiveTexture": { "index": index } })).collect();
    assert!(export.load("").warnings.to_string().contains("will not be drawn: it needs"));
}
