//! A piece of music that has been checked, and is not yet made into sound.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use sha2::{Digest, Sha256};

use super::score::Score;
use super::vorbis::{self, Recording};
use super::{MUSIC, Samples, mixer, score_text};
use crate::source::{Files, MAX_TOML_BYTES, Memory, Problem, Problems};

static BUILT_IN: LazyLock<Vec<Tune>> =
    LazyLock::new(|| MUSIC.iter().filter_map(|name| score_text(name)).map(|text| Tune::of(text.as_bytes())).collect());

/// The bytes of a score or of an Ogg Vorbis file. Two are equal if their bytes are. This may change in any release.
#[derive(Clone)]
pub struct Tune {
    bytes: Arc<[u8]>,
    digest: [u8; 32],
}

impl PartialEq for Tune {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl std::fmt::Debug for Tune {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "a piece of {} bytes", self.bytes.len())
    }
}

impl Tune {
    /// The largest Ogg file that is read.
    pub const MAX_BYTES: u64 = vorbis::MAX_BYTES;

    /// One of [`MUSIC`].
    pub fn built_in(name: &str) -> Option<Self> {
        Some(BUILT_IN[MUSIC.iter().position(|&own| own == name)?].clone())
    }

    pub fn silence() -> Self {
        Self::of(&[])
    }

    /// Reads a score, or gives every mistake in it.
    pub fn load_score(files: &dyn Files, path: &Path) -> Result<Self, Problems> {
        Score::load(files, path)?;
        let bytes = files.read(path, MAX_TOML_BYTES);
        Ok(Self::of(&bytes.map_err(|error| Problem::in_file(path, format!("cannot read this file: {error}")))?))
    }

    /// Checks that an Ogg Vorbis file is whole and within the limits, or says why it cannot be played.
    pub(crate) fn from_vorbis(bytes: &[u8]) -> Result<Self, impl std::error::Error + use<>> {
        Recording::read(bytes).map(|_| Self::of(bytes))
    }

    fn of(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), digest: Sha256::digest(bytes).into() }
    }

    /// What a browser's worker gives to [`render_bytes`](Self::render_bytes).
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A seamless loop, or nothing for silence. This takes longer than a frame, so call it off the main thread.
    pub fn render(&self) -> Option<Samples> {
        Self::render_bytes(&self.bytes)
    }

    pub fn render_bytes(bytes: &[u8]) -> Option<Samples> {
        if bytes.starts_with(vorbis::SIGNATURE) {
            return Recording::read(bytes).ok()?.render();
        }
        let path = Path::new("score.toml");
        let score = Score::load(&Memory([(path.into(), bytes.into())].into()), path).ok()?;
        Some(mixer::render(&score))
    }
}
