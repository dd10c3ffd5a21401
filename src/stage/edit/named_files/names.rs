//! Finds the names of files in a file, and rewrites them.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::source::{Files, beside, decode, has_extension};
use crate::stage::FileKind;
use crate::stage::edit::{Address, Data, Document, Edited};

/// In a `.glb`, the length of the JSON is at this byte, and the JSON begins 8 bytes later.
const GLB_JSON_LENGTH: usize = 12;

/// A value of a TOML file that names another file.
struct FileName {
    address: Address,
    file: PathBuf,
    /// The `#NAME` of a kit's part, or nothing.
    part: String,
    wanted: Wanted,
}

/// What a key names. Nothing else is followed, so that a file that was sent cannot have private files copied with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    Kit,
    Mesh,
    Buffer,
    Picture,
    World,
    Music,
}

impl Wanted {
    fn at(address: &Address) -> Option<Self> {
        let keys = Vec::from_iter(address.keys());
        let in_object = match &keys[..] {
            ["look", "world"] => return Some(Self::World),
            ["music"] => return Some(Self::Music),
            ["floor", "texture"] => return Some(Self::Picture),
            ["object", rest @ ..] | ["part", _, rest @ ..] if !rest.contains(&"meta") => rest,
            _ => return None,
        };
        match in_object {
            [.., "use"] | [.., "tiles", "legend", _] => Some(Self::Kit),
            [.., "shape", "mesh"] => Some(Self::Mesh),
            _ => None,
        }
    }

    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Kit | Self::World => &["toml"],
            Self::Mesh => &["gltf", "glb"],
            Self::Buffer => &["bin"],
            Self::Picture => &["png", "jpg", "jpeg", "webp"],
            Self::Music => &["toml", "ogg"],
        }
    }

    /// An ending does not say what a TOML file is.
    fn admits(self, files: &dyn Files, file: &Path) -> bool {
        !has_extension(file, "toml")
            || matches!(
                (self, FileKind::of(files, file)),
                (Self::Kit, FileKind::Kit) | (Self::World, FileKind::World) | (Self::Music, FileKind::Score)
            )
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GltfNames {
    buffers: Vec<GltfName>,
    images: Vec<GltfName>,
}

#[derive(Deserialize)]
struct GltfName {
    uri: Option<String>,
}

pub(super) fn is_mesh(path: &Path) -> bool {
    has_extension(path, "gltf") || has_extension(path, "glb")
}

/// The files that the one at `path` names, and that are there.
pub(super) fn named_by(files: &dyn Files, path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    if has_extension(path, "toml") {
        let Ok(document) = Document::from_bytes(bytes) else { return Vec::new() };
        // Each file is read once, however often it is named.
        let names = file_names(files, path, &document).into_iter();
        let named: BTreeSet<_> = names.map(|name| (name.file, name.wanted)).collect();
        named.into_iter().filter(|(file, wanted)| wanted.admits(files, file)).map(|(file, _)| file).collect()
    } else if is_mesh(path) {
        let GltfNames { buffers, images } = serde_json::from_str(&decode(gltf_json(bytes)).0).unwrap_or_default();
        let found = |name: GltfName, wanted| {
            let uri = name.uri.filter(|uri| !uri.starts_with("data:"))?;
            find(files, path, &percent_encoding::percent_decode_str(&uri).decode_utf8_lossy(), wanted)
        };
        let buffers = buffers.into_iter().filter_map(|name| found(name, Wanted::Buffer));
        buffers.chain(images.into_iter().filter_map(|name| found(name, Wanted::Picture))).collect()
    } else {
        Vec::new()
    }
}

/// Rewrites the names in a file that goes from `from` to `to`. `place_of` says where each named file will be.
pub(super) fn rewrite_names(
    files: &dyn Files,
    document: &mut Document,
    [from, to]: [&Path; 2],
    place_of: impl Fn(&Path) -> PathBuf,
) -> Edited {
    for FileName { address, file, part, .. } in file_names(files, from, document) {
        let place = place_of(&file);
        let written = document.data().at(&address).and_then(Data::as_text).unwrap_or_default();
        if beside(to, written.strip_suffix(&part).unwrap_or(written)) != place {
            document.set(&address, &Data::Text(relative_name(to, &place) + &part))?;
        }
    }
    Ok(())
}

/// What the file `from` must call the file `to`. It is the whole path if they are on different drives.
pub fn relative_name(from: &Path, to: &Path) -> String {
    let folders = from.ancestors().skip(1).enumerate();
    let Some((climbs, rest)) =
        folders.filter_map(|(climbs, folder)| Some((climbs, to.strip_prefix(folder).ok()?))).next()
    else {
        return to.to_string_lossy().into_owned();
    };
    let parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
    "../".repeat(climbs) + &parts.join("/")
}

fn file_names(files: &dyn Files, path: &Path, document: &Document) -> Vec<FileName> {
    let mut names = Vec::new();
    let mut waiting = vec![(Address::TOP, document.data())];
    while let Some((address, data)) = waiting.pop() {
        match data {
            Data::Text(text) => {
                let Some(wanted) = Wanted::at(&address) else { continue };
                let end = if wanted == Wanted::Kit { text.rfind('#').unwrap_or(0) } else { text.len() };
                let (name, part) = text.split_at(end);
                let file = find(files, path, name, wanted);
                names.extend(file.map(|file| FileName { address, file, part: part.into(), wanted }));
            }
            Data::List(items) => {
                waiting.extend(items.iter().enumerate().map(|(index, item)| (address.item(index), item)));
            }
            Data::Table(entries) => {
                waiting.extend(entries.iter().map(|(key, data)| (address.key(key), data)));
            }
            Data::Number(_) | Data::Flag(_) => {}
        }
    }
    names
}

/// The file that `path` means by `name`, if there is one.
fn find(files: &dyn Files, path: &Path, name: &str, wanted: Wanted) -> Option<PathBuf> {
    if !wanted.endings().iter().any(|ending| has_extension(Path::new(name), ending)) {
        return None;
    }
    let file = beside(path, name);
    // A limit of no bytes asks whether the file is there without reading it.
    let is_there = files.read(&file, 0).err().is_none_or(|error| error.kind() == ErrorKind::FileTooLarge);
    is_there.then_some(file)
}

fn gltf_json(bytes: &[u8]) -> &[u8] {
    let binary = || {
        let (length, rest) = bytes.get(GLB_JSON_LENGTH..)?.split_first_chunk()?;
        rest.get(4..)?.get(..u32::from_le_bytes(*length) as usize)
    };
    if bytes.starts_with(b"glTF") { binary().unwrap_or_default() } else { bytes }
}
