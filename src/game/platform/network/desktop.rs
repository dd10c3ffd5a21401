pub use crate::online::BlockingHttp as SystemHttp;

/// Only the build itself can name one.
pub fn offered_address() -> Option<String> {
    None
}
