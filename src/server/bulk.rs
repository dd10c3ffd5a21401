//! Work whose time grows with the size of a request, such as hashing its body.

/// Below this, handing the thread's other requests to another thread costs more than the work does.
const LARGE_BYTES: usize = 256 << 10;

/// If it is of many bytes, other requests go on meanwhile.
pub fn bulk_work<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if bytes < LARGE_BYTES { work() } else { tokio::task::block_in_place(work) }
}
