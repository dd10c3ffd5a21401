//! Why a glTF file cannot be read. Each message follows "cannot read `FILE`: ".

use std::io;
use std::sync::Arc;

use super::allowance::{
    MAX_BYTES, MAX_FILES, MAX_JSON_OBJECTS, MAX_OPTIONAL_BYTES, MAX_OPTIONAL_FILES, MAX_OPTIONAL_TEXELS,
    MAX_SPARSE_ELEMENTS, MAX_TEXELS, MAX_VALUES,
};
use super::texture::MAX_TEXTURE_SIDE;

/// It can be cloned, because a scene or a mesh is read once and its error is reported for each object that uses it.
#[derive(Clone, Debug, thiserror::Error)]
pub(in crate::stage) enum GltfError {
    #[error("it is not glTF 2: {0}")]
    BadJson(Arc<serde_json::Error>),
    #[error("it is not glTF 2: it has no `asset.version`")]
    NoVersion,
    #[error("it is glTF 1. Export it as glTF 2")]
    FirstVersion,
    #[error("it is cut short")]
    TruncatedJson,
    #[error("it is cut short, at {length} bytes")]
    TruncatedGlb { length: usize },
    #[error("it is cut short: a buffer has {length} of its {claimed} bytes")]
    TruncatedBuffer { length: usize, claimed: u64 },
    #[error("it is damaged: {0}")]
    DamagedGlb(Arc<gltf::Error>),
    #[error("its data is damaged: {0}")]
    DamagedDataUri(base64::DecodeError),
    #[error("its meshes are compressed with {extension}. {cure}")]
    Compressed { extension: &'static str, cure: &'static str },
    #[error("it needs `{name}`: {cause}")]
    UnreadableFile { name: String, cause: Arc<io::Error> },

    #[error("it names {kind} {index}, which it does not have")]
    MissingItem { kind: &'static str, index: u64 },
    #[error("node {0} has two parents, or is its own ancestor")]
    NodeReachedTwice(u64),
    #[error("buffer view {0} reaches past its buffer")]
    ViewPastBuffer(u64),
    #[error("accessor {0} is of an unknown type")]
    UnknownAccessorType(u64),
    #[error("accessor {index} claims {count} elements, more than its buffer holds")]
    AccessorPastBuffer { index: u64, count: u64 },
    /// It does not say which vertex, since that number is bytes of a buffer, and a buffer may be any file.
    #[error("triangle {triangle} names a vertex past the {count} that its mesh has")]
    MissingVertex { triangle: usize, count: usize },
    #[error("a vertex names a joint that its skin does not have")]
    MissingJoint,
    #[error("a node's instances do not have equally many translations, rotations and scales")]
    UnevenInstances,
    #[error("a vertex is not a finite number")]
    VertexNotFinite,

    #[error("it has no data")]
    ImageWithoutData,
    #[error("it is not a whole PNG, JPEG or WebP")]
    UnreadableImage,
    #[error("a texture of {width}×{height} is past the limit of {MAX_TEXTURE_SIDE} a side")]
    TextureTooLarge { width: u32, height: u32 },

    #[error("with it the stage's meshes go past the limit of {} MB", MAX_BYTES >> 20)]
    TooManyBytes,
    #[error("with it the stage's meshes go past the limit of {MAX_TEXELS} pixels of textures")]
    TooManyTexels,
    #[error("with it the stage's emissive and WebP textures go past the limit of {MAX_OPTIONAL_TEXELS} pixels")]
    TooManyOptionalTexels,
    #[error("with it the stage's emissive and WebP textures go past the limit of {} MB", MAX_OPTIONAL_BYTES >> 20)]
    TooManyOptionalBytes,
    #[error("with it the stage's emissive and WebP textures go past the limit of {MAX_OPTIONAL_FILES} files")]
    TooManyOptionalFiles,
    #[error("with it the stage's meshes go past the limit of {MAX_VALUES} JSON values")]
    TooManyValues,
    #[error("with it the stage's meshes go past the limit of {MAX_JSON_OBJECTS} JSON objects")]
    TooManyJsonObjects,
    #[error("with it the stage's meshes go past the limit of {MAX_SPARSE_ELEMENTS} elements of sparse accessors")]
    TooManySparseElements,
    #[error("with it the stage's meshes go past the limit of {MAX_FILES} files")]
    TooManyFiles,
}
