use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base64::Engine;
use gltf::json::{self, Root};

use super::allowance::{Allowance, MAX_BYTES};
use super::material::{MAX_TEXTURE_SIDE, picture_size};
use super::model::TriangleCounts;
use super::scene::FlatScene;
use super::{GltfError, Texture, item};
use crate::source::{Files, beside, decode};

const GLB_HEADER: usize = 12;

/// Extensions whose meshes we cannot read, and how to do without each.
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "In Blender's export, turn off Data > Compression"),
    ("EXT_meshopt_compression", "Export it with meshopt compression turned off (no `-c` or `-cc` for gltfpack)"),
    ("KHR_meshopt_compression", "Export it with meshopt compression turned off (no `-c` or `-cc` for gltfpack)"),
];

pub(in crate::stage) struct GltfFile {
    pub(super) root: Root,
    buffers: Vec<Vec<u8>>,
    pub(super) images: Vec<Image>,
    pub(super) scene: OnceLock<Result<FlatScene, GltfError>>,
    /// For each mesh.
    pub(super) counts: Vec<OnceLock<Result<TriangleCounts, GltfError>>>,
    /// What will not be drawn as it should.
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Image {
    pub bytes: Vec<u8>,
    pub decoded: OnceLock<Option<Arc<Texture>>>,
}

/// Reads the files that one glTF file names.
struct Fetcher<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    sources: &'a mut Vec<PathBuf>,
    allowance: &'a mut Allowance,
}

impl GltfFile {
    pub const MAX_BYTES: u64 = MAX_BYTES;

    /// Adds each further file that it reads to `sources`.
    pub fn parse(
        bytes: &[u8],
        files: &dyn Files,
        path: &Path,
        sources: &mut Vec<PathBuf>,
        allowance: &mut Allowance,
    ) -> Result<Self, GltfError> {
        allowance.spend_bytes(bytes)?;
        let (root, mut blob) = split(bytes, allowance)?;
        for (extension, cure) in COMPRESSIONS {
            if root.extensions_required.iter().any(|required| required == extension) {
                return Err(GltfError::Compressed { extension, cure });
            }
        }
        let mut fetcher = Fetcher { files, path, sources, allowance };
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => fetcher.fetch(uri)?,
                None => blob.take().unwrap_or_default(),
            };
            let is_stand_in = buffer.uri.is_none() && buffer.extensions.is_some();
            if (bytes.len() as u64) < buffer.byte_length.0 && !is_stand_in {
                return Err(GltfError::TruncatedBuffer { length: bytes.len(), claimed: buffer.byte_length.0 });
            }
            buffers.push(bytes);
        }
        let counts = vec![OnceLock::new(); root.meshes.len()];
        let mut file = Self { root, buffers, images: Vec::new(), scene: OnceLock::new(), counts, warnings: Vec::new() };
        file.read_images(&mut fetcher)?;
        Ok(file)
    }

    /// A buffer view's bytes and its stride.
    pub(super) fn view(&self, index: json::Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), GltfError> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
        let buffer = self.buffers.get(view.buffer.value());
        let bytes = buffer.and_then(|buffer| buffer.get(start..)?.get(..view.byte_length.0 as usize));
        let bytes = bytes.ok_or(GltfError::ViewPastBuffer(index.value()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// Keeps the pictures that give a material its colour, undecoded.
    fn read_images(&mut self, fetcher: &mut Fetcher) -> Result<(), GltfError> {
        let mut images: Vec<Option<Image>> = self.root.images.iter().map(|_| None).collect();
        for material in &self.root.materials {
            let Some(info) = &material.pbr_metallic_roughness.base_color_texture else { continue };
            let source = item(&self.root.textures, info.index, "texture")?.source;
            let Some(slot @ None) = images.get_mut(source.value()) else { continue };
            let image = &self.root.images[source.value()];
            let bytes = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => fetcher.fetch(uri),
                (None, Some(view)) => self.view(view).and_then(|(bytes, _)| fetcher.spend(bytes.to_vec())),
                (None, None) => Err(GltfError::ImageWithoutData),
            };
            match bytes.and_then(|bytes| Ok((picture_size(&bytes)?, bytes))) {
                Ok(((width, height), _)) if width.max(height) > MAX_TEXTURE_SIDE => {
                    return Err(GltfError::TextureTooLarge { width, height });
                }
                Ok(((width, height), bytes)) => {
                    fetcher.allowance.spend_texels(width, height)?;
                    *slot = Some(Image { bytes, ..Image::default() });
                }
                Err(cause) => {
                    fetcher.allowance.check()?;
                    self.warnings.push(format!("picture {source} will not be drawn: {cause}"));
                    *slot = Some(Image::default());
                }
            }
        }
        self.images = images.into_iter().map(Option::unwrap_or_default).collect();
        Ok(())
    }
}

/// The JSON and, in a `.glb`, the binary chunk.
fn split(bytes: &[u8], allowance: &mut Allowance) -> Result<(Root, Option<Vec<u8>>), GltfError> {
    let mut parse = |json: &[u8]| {
        allowance.spend_values(json)?;
        serde_json::from_str(&decode(json).0).map_err(|error| {
            if error.is_eof() { GltfError::TruncatedJson } else { GltfError::NotGltf(Arc::new(error)) }
        })
    };
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes)?, None));
    }
    let claimed = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length) as usize);
    let Some(length) = claimed.filter(|length| (GLB_HEADER..=bytes.len()).contains(length)) else {
        return Err(GltfError::TruncatedGlb { length: bytes.len() });
    };
    let glb = gltf::Glb::from_slice(&bytes[..length]).map_err(|error| GltfError::DamagedGlb(Arc::new(error)))?;
    Ok((parse(&glb.json)?, glb.bin.map(Into::into)))
}

impl Fetcher<'_> {
    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, GltfError> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return base64::prelude::BASE64_STANDARD.decode(data).map_err(GltfError::DamagedDataUri);
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path = beside(self.path, &name);
        self.sources.push(path.clone());
        let read = self.files.read(&path, MAX_BYTES);
        let bytes =
            read.map_err(|cause| GltfError::UnreadableFile { name: name.into_owned(), cause: Arc::new(cause) })?;
        self.spend(bytes.into_owned())
    }

    fn spend(&mut self, bytes: Vec<u8>) -> Result<Vec<u8>, GltfError> {
        self.allowance.spend_bytes(&bytes)?;
        Ok(bytes)
    }
}
