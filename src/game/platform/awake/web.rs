//! The page holds the browser's wake lock.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./awake.js")]
extern "C" {
    #[wasm_bindgen(js_name = keepAwake)]
    fn keep_awake(is_wanted: bool);
}

#[derive(Default)]
pub struct WakeLock;

impl WakeLock {
    pub fn set(&mut self, is_held: bool) {
        keep_awake(is_held);
    }
}

pub fn is_wake_lock_thread() -> bool {
    false
}
