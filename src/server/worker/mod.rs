//! A server opens no stage, replay or report itself. It has a worker do that: a child process with caps on its
//! memory and its time, which can open no file and no socket.

mod built_in;
mod child;
mod job;
mod judge;
mod lane;
mod packs;
mod reports;
mod stages;
mod steering;

pub use built_in::BuiltIn;
pub use child::work;
pub use job::Job;
pub use judge::{JudgedRun, Judgement, Scrutiny};
pub use lane::Lanes;
pub use packs::{CheckedListing, CheckedPack};
pub use reports::{CheckedReport, NamedFile};
pub use stages::StageFile;
pub use steering::{MOST_SAMPLES, is_copied};
