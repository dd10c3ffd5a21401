use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base64::Engine;
use serde_json::error::Category;

use super::accessor::Replacement;
use super::allowance::Allowance;
use super::json::{Header, Root, Whole};
use super::omissions::{self, Omission};
use super::primitive::MeshCounts;
use super::scene::FlatScene;
use super::texture::{MAX_TEXTURE_SIDE, picture_size};
use super::{GltfError, Texture, item};
use crate::math::DAffine3;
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
    /// Where each node stands. Only skins need this.
    pub(super) node_places: OnceLock<Vec<DAffine3>>,
    /// For each mesh.
    pub(super) counts: Vec<OnceLock<Result<MeshCounts, GltfError>>>,
    /// For each accessor, if it is sparse.
    pub(super) replacements: Vec<OnceLock<Vec<Replacement>>>,
}

#[derive(Default)]
pub(super) struct Image {
    pub bytes: Vec<u8>,
    pub decoded: OnceLock<Option<Arc<Texture>>>,
}

/// What becomes of a stage when one of its buffers or pictures is past a limit.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// It is refused.
    Required,
    /// It loads without the picture. Emissive and WebP pictures are optional, since stored stages have them at any size.
    Optional,
}

/// What is learnt while a file is parsed, even if that then fails.
#[derive(Default)]
pub(in crate::stage) struct Findings {
    /// The further files that it names.
    pub sources: Vec<PathBuf>,
    pub omissions: Vec<Omission>,
}

/// Reads the files that one glTF file names.
struct Fetcher<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    findings: &'a mut Findings,
    allowance: &'a mut Allowance,
}

impl GltfFile {
    pub fn parse(
        bytes: Vec<u8>,
        files: &dyn Files,
        path: &Path,
        findings: &mut Findings,
        allowance: &mut Allowance,
    ) -> Result<Self, GltfError> {
        let (root, mut blob) = split(bytes, allowance)?;
        for (extension, cure) in COMPRESSIONS {
            if root.extensions_required.iter().any(|required| required == extension) {
                return Err(GltfError::Compressed { extension, cure });
            }
        }
        allowance.spend_sparse_elements(&root)?;
        findings.omissions = omissions::of(&root);
        let mut fetcher = Fetcher { files, path, findings, allowance };
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => fetcher.fetch(uri, Need::Required)?,
                None => blob.take().unwrap_or_default(),
            };
            let is_stand_in = buffer.uri.is_none() && buffer.extensions.is_some();
            if (bytes.len() as u64) < buffer.byte_length.0 && !is_stand_in {
                return Err(GltfError::TruncatedBuffer { length: bytes.len(), claimed: buffer.byte_length.0 });
            }
            buffers.push(bytes);
        }
        let mut file = Self {
            counts: root.meshes.iter().map(|_| OnceLock::new()).collect(),
            replacements: vec![OnceLock::new(); root.accessors.len()],
            root,
            buffers,
            images: Vec::new(),
            scene: OnceLock::new(),
            node_places: OnceLock::new(),
        };
        file.images = file.read_images(&mut fetcher)?;
        Ok(file)
    }

    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.root.nodes.iter().filter_map(|node| node.name.as_deref())
    }

    /// A buffer view's bytes and its stride.
    pub(super) fn view(&self, index: Whole) -> Result<(&[u8], Option<usize>), GltfError> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let start = view.byte_offset.unwrap_or_default().index();
        let buffer = self.buffers.get(view.buffer.index());
        let bytes = buffer.and_then(|buffer| buffer.get(start..)?.get(..view.byte_length.index()));
        let bytes = bytes.ok_or(GltfError::ViewPastBuffer(index.0))?;
        Ok((bytes, view.byte_stride.map(Whole::index)))
    }

    /// Keeps the pictures that give a material its colour or its light, undecoded.
    fn read_images(&self, fetcher: &mut Fetcher) -> Result<Vec<Image>, GltfError> {
        let mut images: Vec<Option<Image>> = self.root.images.iter().map(|_| None).collect();
        let materials = &self.root.materials;
        let base_colours = materials.iter().filter_map(|one| one.pbr_metallic_roughness.base_color_texture.as_ref());
        let mut wanted = Vec::new();
        for info in base_colours {
            let is_plain = item(&self.root.textures, info.index, "texture")?.source.is_some();
            wanted.push((if is_plain { Need::Required } else { Need::Optional }, info.index));
        }
        let emissives = materials.iter().filter_map(|material| material.emissive_texture.as_ref());
        wanted.extend(emissives.map(|info| (Need::Optional, info.index)));

        for (need, texture) in wanted {
            let Some(source) = self.root.textures.get(texture.index()).and_then(|texture| texture.image()) else {
                let message = format!("texture {} will not be drawn: it has no PNG, JPEG or WebP", texture.0);
                fetcher.findings.omissions.push(Omission::of_picture(message));
                continue;
            };
            let Some(slot @ None) = images.get_mut(source.index()) else { continue };
            let bytes = match self.read_image(source, need, fetcher) {
                Ok(bytes) => bytes,
                Err(cause @ GltfError::TextureTooLarge { .. }) if need == Need::Required => return Err(cause),
                Err(cause) => {
                    fetcher.allowance.check()?;
                    let message = format!("picture {} will not be drawn: {cause}", source.0);
                    fetcher.findings.omissions.push(Omission::of_picture(message));
                    Vec::new()
                }
            };
            *slot = Some(Image { bytes, ..Image::default() });
        }
        Ok(images.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn read_image(&self, source: Whole, need: Need, fetcher: &mut Fetcher) -> Result<Vec<u8>, GltfError> {
        let image = &self.root.images[source.index()];
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => fetcher.fetch(uri, need)?,
            (None, Some(view)) => fetcher.copy(self.view(view)?.0, need)?,
            (None, None) => return Err(GltfError::ImageWithoutData),
        };
        let (width, height) = picture_size(&bytes)?;
        if width.max(height) > MAX_TEXTURE_SIDE {
            return Err(GltfError::TextureTooLarge { width, height });
        }
        match need {
            Need::Required => fetcher.allowance.spend_texels(width, height)?,
            Need::Optional => fetcher.allowance.spend_optional_texels(width, height)?,
        }
        Ok(bytes)
    }
}

/// The JSON and, in a `.glb`, the binary chunk.
fn split(mut bytes: Vec<u8>, allowance: &mut Allowance) -> Result<(Root, Option<Vec<u8>>), GltfError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(&bytes, allowance)?, None));
    }
    let claimed = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length) as usize);
    let Some(length) = claimed.filter(|length| (GLB_HEADER..=bytes.len()).contains(length)) else {
        return Err(GltfError::TruncatedGlb { length: bytes.len() });
    };
    let glb = gltf::Glb::from_slice(&bytes[..length]).map_err(|error| GltfError::DamagedGlb(Arc::new(error)))?;
    let root = parse_json(&glb.json, allowance)?;
    let Some(chunk) = glb.bin else { return Ok((root, None)) };
    // The chunk keeps the file's memory, since a copy could double what a load needs.
    let start = chunk.as_ptr().addr() - bytes.as_ptr().addr();
    let end = start + chunk.len();
    bytes.truncate(end);
    bytes.drain(..start);
    Ok((root, Some(bytes)))
}

fn parse_json(json: &[u8], allowance: &mut Allowance) -> Result<Root, GltfError> {
    let text = decode(json).0;
    allowance.spend_values(&text)?;
    // A stage can name any file, and the parser's messages quote what it finds. So they are shown only for glTF.
    let header = serde_json::from_str::<Header>(&text).map_err(|error| match error.classify() {
        Category::Eof => GltfError::TruncatedJson,
        Category::Syntax => GltfError::BadJson(Arc::new(error)),
        Category::Data | Category::Io => GltfError::NoVersion,
    })?;
    if header.asset.version.starts_with("1.") {
        return Err(GltfError::FirstVersion);
    }
    serde_json::from_str(&text).map_err(|error| GltfError::BadJson(Arc::new(error)))
}

impl Fetcher<'_> {
    fn fetch(&mut self, uri: &str, need: Need) -> Result<Vec<u8>, GltfError> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return base64::prelude::BASE64_STANDARD.decode(data).map_err(GltfError::DamagedDataUri);
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path = beside(self.path, &name);
        self.findings.sources.push(path.clone());
        match need {
            Need::Required => self.allowance.read(self.files, &path, &name),
            Need::Optional => self.allowance.read_optional(self.files, &path, &name),
        }
    }

    fn copy(&mut self, bytes: &[u8], need: Need) -> Result<Vec<u8>, GltfError> {
        match need {
            Need::Required => self.allowance.spend_bytes(bytes)?,
            Need::Optional => self.allowance.spend_optional_bytes(bytes)?,
        }
        Ok(bytes.into())
    }
}
