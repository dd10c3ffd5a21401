//! Calls one of the program's own exports in a browser's worker, for work that takes seconds or cannot pause.

use wasm_bindgen::prelude::*;

use super::task::next_frame;

#[wasm_bindgen(raw_module = "./calls.js")]
extern "C" {
    type WorkerCall;

    #[wasm_bindgen(constructor)]
    fn new(name: &str, values: Vec<JsValue>) -> WorkerCall;
    #[wasm_bindgen(method, getter)]
    fn progress(this: &WorkerCall) -> f64;
    #[wasm_bindgen(method, getter, js_name = isOver)]
    fn is_over(this: &WorkerCall) -> bool;
    #[wasm_bindgen(method, getter)]
    fn result(this: &WorkerCall) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn stop(this: &WorkerCall);
}

struct StopOnDrop(WorkerCall);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Gives the bytes that the export returns, or None if it failed. Await it only in a task. Dropping that stops it.
///
/// The export is given `values`, and then a function that it may report its progress to.
pub async fn call(name: &str, values: Vec<JsValue>, mut on_progress: impl FnMut(f64)) -> Option<Vec<u8>> {
    let call = StopOnDrop(WorkerCall::new(name, values));
    while !call.0.is_over() {
        on_progress(call.0.progress());
        next_frame().await;
    }
    call.0.result()
}
