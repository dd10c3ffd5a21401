//! Finds the names of files in a file, and rewrites them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::source::{Files, beside, decode, has_extension};
use crate::stage::edit::{Address, Data, Document, Edited};

/// A name with any other ending is not followed, so a file that was sent cannot have private files copied with it.
const ENDINGS: [&str; 9] = ["toml", "gltf", "glb", "bin", "png", "jpg", "jpeg", "webp", "ogg"];
/// These keys hold words, whatever those look like.
const WORDS: [&str; 6] = ["name", "hint", "author", "id", "parent", "meta"];
/// In a `.glb`, the length of the JSON is at this byte, and the JSON begins 8 bytes later.
const GLB_JSON_LENGTH: usize = 12;

/// A value of a TOML file that names another file.
struct FileName {
    address: Address,
    file: PathBuf,
    /// The `#NAME` of a kit's part, or nothing.
    part: String,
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
        file_names(files, path, &document).into_iter().map(|name| name.file).collect()
    } else if is_mesh(path) {
        let GltfNames { buffers, images } = serde_json::from_str(&decode(gltf_json(bytes)).0).unwrap_or_default();
        let uris = buffers.into_iter().chain(images).filter_map(|name| name.uri);
        let outside = uris.filter(|uri| !uri.starts_with("data:"));
        outside
            .filter_map(|uri| find(files, path, &percent_encoding::percent_decode_str(&uri).decode_utf8_lossy()))
            .collect()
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
    for FileName { address, file, part } in file_names(files, from, document) {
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
                let (kit, part) = text.split_at(text.rfind('#').unwrap_or(text.len()));
                let found = [(kit, part), (text, "")]
                    .into_iter()
                    .find_map(|(name, part)| Some((find(files, path, name)?, part.to_owned())));
                names.extend(found.map(|(file, part)| FileName { address, file, part }));
            }
            Data::List(items) => {
                waiting.extend(items.iter().enumerate().map(|(index, item)| (address.item(index), item)));
            }
            Data::Table(entries) => {
                let entries = entries.iter().filter(|(key, _)| !WORDS.contains(&key.as_str()));
                waiting.extend(entries.map(|(key, data)| (address.key(key), data)));
            }
            Data::Number(_) | Data::Flag(_) => {}
        }
    }
    names
}

/// The file that `path` means by `name`, if there is one.
fn find(files: &dyn Files, path: &Path, name: &str) -> Option<PathBuf> {
    if !ENDINGS.iter().any(|ending| has_extension(Path::new(name), ending)) {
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
