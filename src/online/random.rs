//! Random bytes that nobody can guess, for keys, tokens and ids.

#[cfg(web)]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill(bytes: &mut [u8]);
}

#[cfg(not(web))]
fn fill(bytes: &mut [u8]) {
    getrandom::fill(bytes).expect("the system has a source of random numbers");
}

pub fn random_bytes<const COUNT: usize>() -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    fill(&mut bytes);
    bytes
}
