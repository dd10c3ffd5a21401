//! A server on the loopback address that answers from a table, and notes what it is asked.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{Method, StatusCode, Uri};
use serde_json::json;
use tokio::runtime::Runtime;

use crate::game::platform::Shared;
use crate::online::ServerAddress;

/// Dropping it stops it.
pub struct MockServer {
    pub address: ServerAddress,
    state: Arc<State>,
    _runtime: Runtime,
}

#[derive(Default)]
struct State {
    /// By the start of a line such as `GET /api/daily`. The longest that fits is used.
    answers: Shared<BTreeMap<String, (u16, Vec<u8>)>>,
    requests: Shared<Vec<(String, Bytes)>>,
    is_silent: AtomicBool,
}

impl MockServer {
    pub fn start() -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap().to_string().parse().unwrap();
        let state = Arc::new(State::default());
        let shared = state.clone();
        let handler =
            move |method: Method, uri: Uri, body: Bytes| shared.clone().answer(format!("{method} {uri}"), body);
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        Self { address, state, _runtime: runtime }
    }

    pub fn answer(&self, request: &str, status: u16, body: impl Into<Vec<u8>>) {
        self.state.answers.lock().insert(request.into(), (status, body.into()));
    }

    pub fn answer_json(&self, request: &str, body: serde_json::Value) {
        self.answer(request, 200, body.to_string());
    }

    pub fn refuse(&self, request: &str, status: u16, cause: &str) {
        self.answer(request, status, json!({ "error": cause, "now": crate::online::unix_seconds() }).to_string());
    }

    /// While it is silent, it takes requests and holds them.
    pub fn set_silent(&self, is_silent: bool) {
        self.state.is_silent.store(is_silent, Ordering::Relaxed);
    }

    /// The bodies of the requests so far that began so.
    pub fn bodies(&self, start: &str) -> Vec<Bytes> {
        self.state
            .requests
            .lock()
            .iter()
            .filter(|(line, _)| line.starts_with(start))
            .map(|(_, body)| body.clone())
            .collect()
    }
}

impl State {
    async fn answer(self: Arc<Self>, line: String, body: Bytes) -> (StatusCode, Vec<u8>) {
        self.requests.lock().push((line.clone(), body));
        while self.is_silent.load(Ordering::Relaxed) {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        let found =
            self.answers.lock().iter().rfind(|(start, _)| line.starts_with(*start)).map(|(_, answer)| answer.clone());
        let (status, body) = found.unwrap_or((404, br#"{"error": "it is not here", "now": 0}"#.into()));
        (StatusCode::from_u16(status).unwrap(), body)
    }
}
