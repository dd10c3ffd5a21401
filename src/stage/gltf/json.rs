//! The parts of glTF's JSON that Tiltway reads. All else is skipped, so that it cannot make a file unreadable.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

/// An index, a count or a code. JSON does not tell `1` from `1.0` or `1e0`, and some tools write those.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub u64);

impl TryFrom<f64> for Whole {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(Self(number as u64))
        } else {
            Err("expected a whole number that is not negative")
        }
    }
}

impl Whole {
    pub fn index(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }
}

/// For what only refines a look: a value of the wrong type is taken as left out.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Written<T> {
        Right(T),
        Wrong(IgnoredAny),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::Right(value) => value,
        Written::Wrong(_) => T::default(),
    })
}

/// What tells glTF from other JSON.
#[derive(Deserialize)]
pub(super) struct Header {
    pub asset: Asset,
}

#[derive(Deserialize)]
pub(super) struct Asset {
    pub version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    #[serde(default, deserialize_with = "or_default")]
    pub samplers: Vec<Sampler>,
    pub images: Vec<Image>,
    pub animations: Vec<IgnoredAny>,
    pub cameras: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    pub nodes: Option<Vec<Whole>>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Option<Vec<Whole>>,
    pub matrix: Option<Box<[f32; 16]>>,
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub weights: Option<Vec<f32>>,
    pub extensions: Option<Box<NodeExtensions>>,
}

#[derive(Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub translation: Option<Whole>,
    pub rotation: Option<Whole>,
    pub scale: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    #[serde(default)]
    pub primitives: Box<[Primitive]>,
    pub weights: Option<Vec<f32>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Whole>,
    pub targets: Option<Box<[Attributes]>>,
}

/// The accessor of each attribute.
pub(super) type Attributes = BTreeMap<Attribute, Whole>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "String")]
pub(super) enum Attribute {
    Position,
    Normal,
    Colour,
    TexCoord(u8),
    Joints(u8),
    Weights(u8),
    Other,
}

impl From<String> for Attribute {
    fn from(name: String) -> Self {
        let (name, set) = name.split_once('_').unwrap_or((&name, "0"));
        match (name, set.parse()) {
            ("POSITION", Ok(0)) => Self::Position,
            ("NORMAL", Ok(0)) => Self::Normal,
            ("COLOR", Ok(0)) => Self::Colour,
            ("TEXCOORD", Ok(set)) => Self::TexCoord(set),
            ("JOINTS", Ok(set)) => Self::Joints(set),
            ("WEIGHTS", Ok(set)) => Self::Weights(set),
            _ => Self::Other,
        }
    }
}

/// How a primitive's vertices make triangles.
#[derive(Clone, Copy)]
pub(super) enum Topology {
    Triangles,
    Strip,
    Fan,
}

impl Primitive {
    /// `None` for points and lines.
    pub fn topology(&self) -> Option<Topology> {
        match self.mode {
            None | Some(Whole(4)) => Some(Topology::Triangles),
            Some(Whole(5)) => Some(Topology::Strip),
            Some(Whole(6)) => Some(Topology::Fan),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(default)]
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    pub byte_offset: Option<Whole>,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseIndices {
    pub buffer_view: Whole,
    pub byte_offset: Option<Whole>,
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseValues {
    pub buffer_view: Whole,
    pub byte_offset: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: Whole,
    pub byte_offset: Option<Whole>,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    #[serde(default)]
    pub byte_length: Whole,
    pub extensions: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub pbr_metallic_roughness: Pbr,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub alpha_cutoff: Option<f32>,
    #[serde(default, deserialize_with = "or_default")]
    pub emissive_texture: Option<Box<TextureInfo>>,
    pub normal_texture: Option<IgnoredAny>,
    pub occlusion_texture: Option<IgnoredAny>,
    pub extensions: Option<MaterialExtensions>,
}

impl Material {
    /// The base colour's, and then the emissive one.
    pub fn drawn_textures(&self) -> impl Iterator<Item = &TextureInfo> {
        [&self.pbr_metallic_roughness.base_color_texture, &self.emissive_texture]
            .into_iter()
            .filter_map(Option::as_deref)
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength", default, deserialize_with = "or_default")]
    pub emissive_strength: Option<EmissiveStrength>,
    #[serde(rename = "KHR_materials_transmission", default, deserialize_with = "or_default")]
    pub transmission: Option<Transmission>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Transmission {
    pub transmission_factor: f32,
    pub transmission_texture: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Pbr {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<Box<TextureInfo>>,
    pub metallic_factor: Option<f32>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureInfo {
    pub index: Whole,
    pub tex_coord: Option<Whole>,
    pub extensions: Option<TextureInfoExtensions>,
}

#[derive(Deserialize)]
pub(super) struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct Texture {
    /// A texture in a format that needs an extension may have none.
    pub source: Option<Whole>,
    #[serde(default, deserialize_with = "or_default")]
    pub sampler: Option<Whole>,
    #[serde(default, deserialize_with = "or_default")]
    extensions: Option<TextureExtensions>,
}

impl Texture {
    /// Where a texture has both, its PNG or JPEG and its WebP are the same picture.
    pub fn image(&self) -> Option<Whole> {
        self.source.or_else(|| self.extensions.as_ref()?.webp.as_ref()?.source)
    }
}

#[derive(Deserialize)]
struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<WebpTexture>,
}

#[derive(Deserialize)]
struct WebpTexture {
    source: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sampler {
    pub mag_filter: Option<Whole>,
    pub min_filter: Option<Whole>,
    pub wrap_s: Option<Whole>,
    pub wrap_t: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<Whole>,
}
