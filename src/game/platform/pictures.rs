//! The pictures of the built-in stages. A browser's program is without them, and fetches each from its site.

use std::path::Path;

/// The picture at a path of the built-in stages. Await it only in a task.
#[cfg(not(web))]
pub async fn built_in(path: &Path) -> Option<Vec<u8>> {
    Some(crate::shipped::STAGES.0.get_file(path)?.contents().to_vec())
}

/// The picture at a path of the built-in stages. Await it only in a task.
#[cfg(web)]
pub async fn built_in(path: &Path) -> Option<Vec<u8>> {
    let fetch = page::PictureFetch::new(&path.to_string_lossy());
    while !fetch.is_over() {
        super::task::next_frame().await;
    }
    fetch.bytes()
}

#[cfg(web)]
mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./pictures.js")]
    extern "C" {
        pub type PictureFetch;

        #[wasm_bindgen(constructor)]
        pub fn new(path: &str) -> PictureFetch;
        #[wasm_bindgen(method, getter, js_name = isOver)]
        pub fn is_over(this: &PictureFetch) -> bool;
        #[wasm_bindgen(method, getter)]
        pub fn bytes(this: &PictureFetch) -> Option<Vec<u8>>;
    }
}
