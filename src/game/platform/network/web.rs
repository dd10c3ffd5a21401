//! The page fetches, and the game looks at the request in each frame.

use wasm_bindgen::prelude::*;

use crate::game::platform::task::next_frame;
use crate::online::{HttpRequest, HttpResponse, Transport, Unreachable};

#[wasm_bindgen(raw_module = "./network.js")]
extern "C" {
    /// The server that handed out this page, if one did.
    #[wasm_bindgen(js_name = offeredAddress)]
    pub fn offered_address() -> Option<String>;

    type ServerRequest;

    #[wasm_bindgen(constructor)]
    fn new(method: &str, url: &str, headers: &str, body: Vec<u8>, seconds: u32, most_bytes: usize) -> ServerRequest;
    #[wasm_bindgen(method, getter, js_name = isOver)]
    fn is_over(this: &ServerRequest) -> bool;
    #[wasm_bindgen(method, getter)]
    fn status(this: &ServerRequest) -> u16;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &ServerRequest) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    fn failure(this: &ServerRequest) -> String;
}

#[derive(Clone, Copy)]
pub struct SystemHttp;

impl Transport for SystemHttp {
    async fn exchange(&self, request: HttpRequest<'_>) -> Result<HttpResponse, Unreachable> {
        let HttpRequest { method, url, headers, body, timeout_seconds, max_answer_bytes } = request;
        let headers = serde_json::json!(headers).to_string();
        let sent = ServerRequest::new(method, &url, &headers, body.to_vec(), timeout_seconds, max_answer_bytes);
        while !sent.is_over() {
            next_frame().await;
        }
        let body = sent.bytes().ok_or_else(|| Unreachable(sent.failure()))?;
        Ok(HttpResponse { status: sent.status(), body })
    }
}
