//! Limits on all of a pack's stages together. The menus and `tiltway check` load every one, and a stage at its own
//! limits can be a few hundred bytes long.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::Pack;
use super::error::PackError;
use crate::course::Course;
use crate::source::Files;
use crate::stage::{FileKind, LoadSize};

const MAX_TOML_BYTES: u64 = 32 << 20;
const MAX_LISTED: u64 = 10_000;
const MAX_OBJECTS: u64 = 1_000_000;
const MAX_TRIANGLES: u64 = 50_000_000;
const MAX_GLTF_BYTES: u64 = 2 << 30;
const MAX_GLTF_VALUES: u64 = 30_000_000;
const MAX_MEDIA_BYTES: u64 = 4 << 30;
/// The message about a missing file compares its name with every name in its folder.
const MAX_NAMES_SEARCHED: u64 = 200_000;

/// For all its TOML files, before any is parsed.
pub(super) fn check_toml_size(bytes: u64) -> Result<(), PackError> {
    within(bytes, MAX_TOML_BYTES, "bytes of TOML")
}

/// Counts, without building anything, what it takes to load each stage once, and again for each further time that a
/// course lists it. It stops at the first limit that is passed.
pub(super) fn check_work(pack: &Pack) -> Result<(), PackError> {
    let files = Searched { pack, names: AtomicU64::new(0) };
    let mut total = LoadSize::default();
    for (path, loads) in loads_of_each_stage(&files)? {
        let size = LoadSize::of(&files, &path);
        let add = |total: &mut u64, more: u64, limit: u64, what: &'static str| {
            *total += more * loads;
            within(*total, limit, what)
        };
        add(&mut total.toml_bytes, size.toml_bytes, MAX_TOML_BYTES, "bytes of TOML")?;
        add(&mut total.objects, size.objects, MAX_OBJECTS, "objects")?;
        add(&mut total.triangles, size.triangles, MAX_TRIANGLES, "triangles")?;
        add(&mut total.gltf_bytes, size.gltf_bytes, MAX_GLTF_BYTES, "bytes of glTF")?;
        add(&mut total.gltf_values, size.gltf_values, MAX_GLTF_VALUES, "JSON values in glTF")?;
        add(&mut total.media_bytes, size.media_bytes, MAX_MEDIA_BYTES, "bytes of worlds' music and pictures")?;
        files.check()?;
    }
    Ok(())
}

fn loads_of_each_stage(files: &Searched) -> Result<BTreeMap<PathBuf, u64>, PackError> {
    let mut loads = BTreeMap::new();
    let mut listed = 0;
    for path in files.pack.paths_of(FileKind::Course) {
        // The stages of a course with a mistake are never loaded through it.
        let course = Course::load(files, path).ok();
        for stage in course.iter().flat_map(Course::all_stages) {
            *loads.entry(stage.clone()).or_default() += 1;
            listed += 1;
        }
        within(listed, MAX_LISTED, "stages listed in courses")?;
        files.check()?;
    }
    for path in files.pack.paths_of(FileKind::Stage) {
        loads.entry(path.to_owned()).or_insert(1);
    }
    Ok(loads)
}

fn within(count: u64, limit: u64, what: &'static str) -> Result<(), PackError> {
    if count <= limit { Ok(()) } else { Err(PackError::TooMuchWork { what, limit }) }
}

/// A pack that counts the names in the folders that it lists. Past the limit, its folders are empty.
struct Searched<'a> {
    pack: &'a Pack,
    names: AtomicU64,
}

impl Searched<'_> {
    fn check(&self) -> Result<(), PackError> {
        within(
            self.names.load(Ordering::Relaxed),
            MAX_NAMES_SEARCHED,
            "names searched for missing files and goal models",
        )
    }
}

impl Files for Searched<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        self.pack.read(path, limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        if self.check().is_err() {
            return Vec::new();
        }
        let names = self.pack.list(folder);
        self.names.fetch_add(names.len() as u64, Ordering::Relaxed);
        names
    }

    fn spelling(&self, name: &str) -> String {
        self.pack.spelling(name)
    }
}
