//! The decoder panics at some nonsense. This makes such a panic a damaged file, and not a crash.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread now is the decoder's, and will be caught. This may change in any release.
pub fn is_decoding() -> bool {
    IS_DECODING.get()
}

pub(super) fn guarded<T>(decode: impl FnOnce() -> Option<T>) -> Option<T> {
    IS_DECODING.set(true);
    let result = catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    result.ok().flatten()
}
