//! The pictures and proofs of the built-in stages. A browser's program has only their names, and fetches each from its
//! site.

use std::path::Path;

/// The file at a path of the built-in stages. Await it only in a task.
#[cfg(not(web))]
pub async fn read(path: &Path) -> Option<Vec<u8>> {
    Some(crate::shipped::STAGES.0.get_file(path)?.contents().to_vec())
}

/// The file at a path of the built-in stages. Await it only in a task.
#[cfg(web)]
pub async fn read(path: &Path) -> Option<Vec<u8>> {
    let fetch = page::DeferredFetch::new(&path.to_string_lossy());
    while !fetch.is_over() {
        super::task::next_frame().await;
    }
    fetch.bytes()
}

#[cfg(web)]
mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./deferred.js")]
    extern "C" {
        pub type DeferredFetch;

        #[wasm_bindgen(constructor)]
        pub fn new(path: &str) -> DeferredFetch;
        #[wasm_bindgen(method, getter, js_name = isOver)]
        pub fn is_over(this: &DeferredFetch) -> bool;
        #[wasm_bindgen(method, getter)]
        pub fn bytes(this: &DeferredFetch) -> Option<Vec<u8>>;
    }
}
