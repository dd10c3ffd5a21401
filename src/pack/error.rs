use std::io;

use zip::result::ZipError;

use super::names::MAX_NAME_BYTES;
use super::{FORMAT, MANIFEST, MAX_BYTES, MAX_FILES};

/// Why a pack cannot be read or made. Callers see its text in a [`Problem`](crate::source::Problem), after the file's
/// name.
#[derive(Debug, thiserror::Error)]
pub(super) enum PackError {
    #[error("cannot read this file: {0}")]
    Unreadable(io::Error),
    #[error("it is cut short, or is not a pack. A pack is a zip file")]
    NotAZip,
    #[error("it is damaged: {0}")]
    Damaged(ZipError),
    #[error("`{0}` in it is damaged")]
    DamagedMember(String),
    #[error("it is damaged: its files claim more bytes than it has")]
    Overlapping,
    #[error("`{0}` in it is encrypted. Zip it again with no password")]
    Encrypted(String),
    #[error("`{name}` in it is compressed with {method}, which a pack may not use. Zip it again with Deflate")]
    Compression { name: String, method: &'static str },
    #[error("`{0}` is a link, which a pack may not hold")]
    Link(String),
    #[error("`{0}` is an absolute path, or has a colon, which a pack may not hold")]
    AbsolutePath(String),
    #[error("`{0}` has `..` in it, which a pack may not hold")]
    ParentPath(String),
    #[error("a path in it is past the limit of {MAX_NAME_BYTES} bytes")]
    LongPath,
    #[error("two different files in it are both called `{0}`")]
    SameName(String),
    #[error("it is not a pack: it has no {MANIFEST}. Add that file, with the text {{\"format\": {FORMAT}}}")]
    NoManifest,
    #[error("it has both `{0}` and `{1}`. Zip each pack by itself")]
    TwoManifests(String, String),
    #[error("its {MANIFEST} is not UTF-8 text. Save it as UTF-8")]
    ManifestNotText,
    #[error("its {MANIFEST} is wrong: {0}")]
    BadManifest(serde_json::Error),
    #[error("it is a pack of format {0}, and this Tiltway reads format {FORMAT}")]
    OtherFormat(u32),
    #[error("there are no stages in it")]
    NoStages,
    #[error("its {0} files are past the limit of {MAX_FILES}")]
    TooManyFiles(usize),
    #[error("it is not a pack, or its list of files is damaged or past the limit of {} MB", .limit >> 20)]
    LongDirectory { limit: u64 },
    #[error("it unpacks to {0} bytes, past the limit of {limit} MB", limit = MAX_BYTES >> 20)]
    TooLarge(u64),
    #[error("its stages and courses together are past the limit of {limit} {what}")]
    TooMuchWork { what: &'static str, limit: u64 },
}
