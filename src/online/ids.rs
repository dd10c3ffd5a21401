//! The names by which a server knows things. Each is hexadecimal, so it is safe in an address and in a file's name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use tiltway::stage::Stage;

use super::random::random_bytes;

/// Names this encoding, so that a course's digest can never be a stage's.
const COURSE_ENCODING: &str = "Tiltway course digest 1";

/// A player, a run, a pack or a tester's file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema), schema(value_type = String, pattern = "^[0-9a-fA-F]{16}$"))]
#[serde(try_from = "String")]
pub struct Id(String);

/// A hash of all that affects play in a stage or a course.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(server, derive(utoipa::ToSchema), schema(value_type = String, pattern = "^[0-9a-fA-F]{64}$"))]
#[serde(try_from = "String")]
pub struct Digest(String);

/// What a run is of. A replay holds only its stage's fingerprint, so that serves where the digest is not known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Subject {
    Digest(Digest),
    Fingerprint(u64),
}

#[derive(Debug, thiserror::Error)]
#[error("expected {0} hexadecimal digits")]
pub struct NotHexadecimal(usize);

fn hexadecimal(text: &str, digits: usize) -> Result<String, NotHexadecimal> {
    let is_valid = text.len() == digits && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    if is_valid { Ok(text.to_ascii_lowercase()) } else { Err(NotHexadecimal(digits)) }
}

impl Id {
    pub fn random() -> Self {
        Self(hex::encode(random_bytes::<8>()))
    }

    /// An id, or the address of a page that ends with one.
    pub fn from_link(text: &str) -> Result<Self, NotHexadecimal> {
        text.trim().trim_end_matches('/').rsplit('/').next().unwrap_or_default().parse()
    }

    /// The start of the bytes' SHA-256.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(hex::encode(&Sha256::digest(bytes)[..8]))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Digest {
    pub fn of_stage(stage: &Stage) -> Self {
        Self(stage.digest())
    }

    /// Lives and bonus stages add nothing to a course's time, so only its stages and their order count.
    pub fn of_course(stages: &[Self]) -> Self {
        let mut hasher = Sha256::new_with_prefix(COURSE_ENCODING);
        for stage in stages {
            hasher.update(&stage.0);
        }
        Self(hex::encode(hasher.finalize()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Id {
    type Err = NotHexadecimal;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hexadecimal(text, 16).map(Self)
    }
}

impl FromStr for Digest {
    type Err = NotHexadecimal;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hexadecimal(text, 64).map(Self)
    }
}

impl TryFrom<String> for Id {
    type Error = NotHexadecimal;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl TryFrom<String> for Digest {
    type Error = NotHexadecimal;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl TryFrom<String> for Subject {
    type Error = NotHexadecimal;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let fingerprint = hexadecimal(&text, 16).ok().and_then(|digits| u64::from_str_radix(&digits, 16).ok());
        match fingerprint {
            Some(fingerprint) => Ok(Self::Fingerprint(fingerprint)),
            None => text.parse().map(Self::Digest),
        }
    }
}

impl From<Subject> for String {
    fn from(subject: Subject) -> Self {
        subject.to_string()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Digest(digest) => digest.fmt(out),
            Self::Fingerprint(fingerprint) => write!(out, "{fingerprint:016x}"),
        }
    }
}
