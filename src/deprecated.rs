//! The old names of public items that were renamed, so that programs written against an earlier release still compile.
//!
//! Each is re-exported from its old module by one `#[allow(deprecated)] pub use crate::deprecated::...` line, and has
//! a test in `tests/tiltway/old_names.rs`. The library itself uses none of them.
//!
//! - A struct with named fields keeps its old name as a `type` alias.
//! - An enum, a tuple struct or a trait keeps it as a `pub use ... as ...`, because a `type` alias cannot import
//!   variants or call a constructor. The documentation marks such a name as deprecated, but the compiler does not warn.
//! - A function keeps it as a function that calls the new one. For a method, that goes in an `impl` block here.

#[deprecated(note = "renamed to `Activity`")]
pub use crate::playtest::Activity as Deed;

#[deprecated(note = "renamed to `ArchiveError`")]
pub use crate::playtest::ArchiveError as ReadError;

#[deprecated(note = "renamed to `SaveDocument`")]
pub use crate::save::SaveDocument as Document;

#[deprecated(note = "renamed to `PromiseChecker`")]
pub type Watch = crate::soak::PromiseChecker;

#[deprecated(note = "renamed to `SimulatedAttempt`")]
pub type Attempt = crate::solver::SimulatedAttempt;

#[deprecated(note = "renamed to `Submesh`")]
pub type Piece = crate::stage::Submesh;

impl crate::stage::Model {
    #[deprecated(note = "renamed to `submeshes`")]
    pub fn pieces(&self) -> Vec<crate::stage::Submesh> {
        self.submeshes()
    }
}
