//! What playtesters send, and what a designer learns from it.
//!
//! A tester's game writes a [`Report`] of one moment, and keeps a [`Log`] of [`Entry`]s. A designer reads a folder of
//! both as a [`Collection`], whose [`Findings`] can be written as a [`page()`].

mod archive;
mod attempt;
mod clusters;
mod collection;
mod findings;
mod log;
mod page;
mod report;
#[cfg(test)]
mod tests;
mod text;

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};
use web_time::SystemTime;

pub use archive::ArchiveError;
pub use attempt::{Attempt, Fall};
pub use clusters::Cluster;
pub use collection::{Collection, Note, Skipped};
pub use findings::{Figures, Findings, Group, StageFindings, Times};
pub use log::{Activity, Entry, Log, Tester};
pub use page::page;
pub use report::{Details, Report};
pub use text::{MAX_NOTE, anonymise};

#[allow(deprecated)]
pub use crate::deprecated::{Deed, ReadError};
use crate::stage::Stage;

/// The version of the report and log formats, and of the findings' JSON.
pub const FORMAT: u32 = 1;

/// Which stage something happened on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageLabel {
    pub id: Option<String>,
    pub name: String,
    /// [`Stage::fingerprint`] in hexadecimal, which tells one version of a stage from another.
    pub fingerprint: String,
}

/// What all versions of a stage have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StageIdentity<'a> {
    Id(&'a str),
    Name(&'a str),
}

impl StageLabel {
    pub fn of(stage: &Stage) -> Self {
        Self::new(stage.id.as_deref(), &stage.name, stage.fingerprint())
    }

    fn new(id: Option<&str>, name: &str, fingerprint: u64) -> Self {
        Self { id: id.map(text::label), name: text::label(name), fingerprint: format!("{fingerprint:016x}") }
    }

    /// Whether both are versions of one stage: they share an id or, with none, a name.
    pub fn is_same_stage(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    fn key(&self) -> StageIdentity<'_> {
        match &self.id {
            Some(id) => StageIdentity::Id(id),
            None => StageIdentity::Name(&self.name),
        }
    }

    fn is_sound(&self) -> bool {
        self.id.iter().chain([&self.name, &self.fingerprint]).all(|label| text::is_label(label))
    }
}

/// A unique name that says nothing about the computer that made it.
fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
}

/// Seconds since 1970.
fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
