//! What a glTF file has that a stage will not.

use super::json::{Material, Root};
use super::material::TextureMapping;

/// Extensions that are read.
const READ: [&str; 7] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// Extensions that a file loses nothing by, or only fine points of shading, as long as it does not require them.
const MINOR: [&str; 8] = [
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_xmp_json_ld",
    // The animation is warned of.
    "KHR_animation_pointer",
    // Where these are optional, the file has the same data in a plain form too.
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_texture_basisu",
];
/// No more extensions than this are named for one file.
const MOST_NAMED: usize = 20;

/// Something that is left out. The message follows "in `FILE`, ".
pub(in crate::stage) struct Omission {
    pub message: String,
    pub help: &'static str,
}

impl Omission {
    pub(super) fn of_picture(message: String) -> Self {
        Self { message, help: "export it as a .glb, with PNG, JPEG or WebP textures that are not too large" }
    }
}

/// All but the pictures, which are found wanting only as they are read.
pub(super) fn of(root: &Root) -> Vec<Omission> {
    let mut omissions = extensions(root);
    let mut add = |message: &str, help| omissions.push(Omission { message: message.into(), help });
    if !root.animations.is_empty() {
        add("the animation is left out", "give the object an `animation`, and export the mesh without one");
    }
    if !root.cameras.is_empty() {
        add("the cameras are left out", "export it without cameras");
    }
    if root.meshes.iter().flat_map(|mesh| &mesh.primitives).any(|primitive| primitive.topology().is_none()) {
        add("points and lines are left out", "give them faces, or export it without loose points and edges");
    }
    if root.materials.iter().any(has_other_textures) {
        add(
            "textures other than the base colour's and the emissive one are left out",
            "bake them into the base colour",
        );
    }
    if root.materials.iter().any(has_two_mappings) {
        add("an emissive texture's own mapping is left out", "give it the UV map and the mapping of the base colour");
    }
    omissions
}

fn extensions(root: &Root) -> Vec<Omission> {
    let is_unread = |name: &&String| !READ.contains(&name.as_str());
    let required: Vec<_> = root.extensions_required.iter().filter(is_unread).take(MOST_NAMED).collect();
    let optional = root.extensions_used.iter().filter(is_unread);
    let optional = optional.filter(|name| !MINOR.contains(&name.as_str()) && !required.contains(name));
    let required = required.iter().map(|name| Omission {
        message: format!("the extension {name} is required, but Tiltway does not read it"),
        help: "the mesh may have the wrong shape or look: export it without that extension",
    });
    let optional = optional.take(MOST_NAMED).map(|name| Omission {
        message: format!("the extension {name} is left out"),
        help: "export it without that extension. The object's `look` can give it glass or a glow",
    });
    required.chain(optional).collect()
}

fn has_other_textures(material: &Material) -> bool {
    let roughness = material.pbr_metallic_roughness.metallic_roughness_texture;
    let transmission = material.extensions.and_then(|extensions| extensions.transmission?.transmission_texture);
    [material.normal_texture, material.occlusion_texture, roughness, transmission].iter().any(Option::is_some)
}

/// A submesh has one set of texture coordinates.
fn has_two_mappings(material: &Material) -> bool {
    let mappings: Vec<_> = material.drawn_textures().map(|info| TextureMapping::of(Some(info))).collect();
    mappings.first() != mappings.last()
}
