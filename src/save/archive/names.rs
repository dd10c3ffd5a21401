//! The names of an archive's files, which become paths on whatever system imports it.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::MAX_NAMESAKES;
use super::error::SaveArchiveError;

const MAX_NAME_BYTES: usize = 1024;
/// Windows allows none of these in a name, and some of them would lead to another folder or drive.
const FORBIDDEN: [char; 8] = ['\\', ':', '<', '>', '"', '|', '?', '*'];
/// Windows takes a file of one of these names for a device, whatever its extension. The last two take a digit.
const DEVICES: [&str; 8] = ["con", "conin$", "conout$", "prn", "aux", "nul", "com", "lpt"];

/// A member's path as every system can store it, if it stays inside the folder that it is unpacked to.
pub(super) fn portable_path(name: &str) -> Result<String, SaveArchiveError> {
    let leads_elsewhere = name.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."));
    if leads_elsewhere || name.len() > MAX_NAME_BYTES {
        return Err(SaveArchiveError::UnsafePath(name.chars().take(MAX_NAME_BYTES).collect()));
    }
    Ok(name.split('/').map(portable_part).collect::<Vec<_>>().join("/"))
}

fn portable_part(part: &str) -> String {
    let mut part = part.replace(|letter: char| letter.is_control() || FORBIDDEN.contains(&letter), "_");
    // Windows drops dots and spaces from the end of a name.
    if part.ends_with(['.', ' ']) {
        part.push('_');
    }
    let stem = part.split('.').next().unwrap_or_default().trim_end().trim_end_matches(char::is_numeric);
    if cfg!(windows) && DEVICES.iter().any(|device| stem.eq_ignore_ascii_case(device)) {
        part.insert(0, '_');
    }
    part
}

/// A number goes before the first dot, so `a-2.gold.replay` is still a proof of `a-2.toml`.
pub(super) fn split_extensions(path: &str) -> (&str, &str) {
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let stem_end = path[name_start..].find('.').map_or(path.len(), |dot| name_start + dot);
    path.split_at(stem_end)
}

pub(super) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

/// Each file of one name is compared with all those before it, so only a few may share one.
pub(super) fn check_namesakes<'a>(paths: impl Iterator<Item = &'a str>) -> Result<(), SaveArchiveError> {
    let mut counts = BTreeMap::new();
    for path in paths {
        // Some systems tell names apart neither by case nor by how their accents are encoded.
        let count = counts.entry(path.to_lowercase().nfc().collect::<String>()).or_insert(0);
        *count += 1;
        if *count > MAX_NAMESAKES {
            return Err(SaveArchiveError::TooManyNamesakes(path.into()));
        }
    }
    Ok(())
}
