//! What is done for every request: its limits, the form of its failure, its headers, its log line and its metrics.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::app::{App, AppState};
use super::error::{Answer, ServerError};
use super::limits::RequestKind;
use super::pages;
use super::slots::Slot;
use crate::online::api::Refusal;
use crate::online::unix_seconds;

const MAX_TARGET_BYTES: usize = 2048;
const MAX_MESSAGE_BYTES: usize = 1 << 16;
const LONGEST_MESSAGE: usize = 800;

pub async fn guard(
    State(app): AppState,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let began = Instant::now();
    let method = request.method().clone();
    // The pattern is logged, and not the path, so the log names no player.
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let path = request.uri().path();
    let is_for_a_program = path.starts_with("/api/") || ["/health", "/metrics"].contains(&path);

    let caller = caller(&app, &request, peer);
    let mut response = within_limits(&app, caller, request, next).await;
    let status = response.status();
    if status.is_client_error() || status.is_server_error() {
        response = explained(response, is_for_a_program).await;
    }
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));

    let elapsed = began.elapsed();
    app.metrics.count_request(&route, status, elapsed);
    tracing::info!(%method, route, status = status.as_u16(), microseconds = elapsed.as_micros() as u64, "request");
    response
}

fn caller(app: &App, request: &Request, peer: SocketAddr) -> IpAddr {
    let forwarded = || {
        let header = request.headers().get_all("x-forwarded-for").iter().next_back()?;
        header.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
    };
    app.options.behind_proxy.then(forwarded).flatten().unwrap_or(peer.ip())
}

async fn within_limits(app: &App, caller: IpAddr, request: Request, next: Next) -> Response {
    let kind = RequestKind::of(request.method(), request.uri().path());
    let limits = kind.limits();
    if let Err(wait) = app.rates.admit(kind, caller) {
        let seconds = wait.as_secs() + 1;
        let message = format!("that is past the limit on requests from your address: try again in {seconds} s");
        return ([(header::RETRY_AFTER, seconds)], ServerError::new(StatusCode::TOO_MANY_REQUESTS, message))
            .into_response();
    }
    if request.uri().path_and_query().is_some_and(|target| target.as_str().len() > MAX_TARGET_BYTES) {
        let message = format!("the address is past the limit of {MAX_TARGET_BYTES} bytes");
        return ServerError::new(StatusCode::URI_TOO_LONG, message).into_response();
    }
    let too_large = || {
        let message =
            format!("the request is cut short, or past this route's limit of {} bytes", limits.max_body_bytes);
        ServerError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let answer = async {
        let (parts, body) = request.into_parts();
        if body.size_hint().lower() > limits.max_body_bytes as u64 {
            return Err(too_large());
        }
        let slot = app.slots.take(kind, caller).await;
        let bytes = to_bytes(body, limits.max_body_bytes).await.map_err(|_| too_large())?;
        let response = next.run(Request::from_parts(parts, Body::from(bytes))).await;
        match slot {
            Some(slot) => holding(slot, response).await,
            None => Ok(response),
        }
    };
    match tokio::time::timeout(limits.time_limit, answer).await {
        Ok(answer) => answer.into_response(),
        Err(_) => ServerError::unavailable("the request passed its limit of time: try again soon").into_response(),
    }
}

/// Keeps a slot until the last byte of the answer has been written, however slowly its caller reads.
async fn holding(slot: Slot, response: Response) -> Answer<Response> {
    struct HeldBytes {
        bytes: Bytes,
        _slot: Slot,
    }
    impl AsRef<[u8]> for HeldBytes {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    let (parts, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX).await.map_err(ServerError::fault)?;
    Ok(Response::from_parts(parts, Bytes::from_owner(HeldBytes { bytes, _slot: slot }).into()))
}

/// Handlers and axum's own extractors both fail with plain text, or with nothing.
async fn explained(failure: Response, is_for_a_program: bool) -> Response {
    let (mut parts, body) = failure.into_parts();
    let text = to_bytes(body, MAX_MESSAGE_BYTES).await.unwrap_or_default();
    let mut message: String = String::from_utf8_lossy(&text).chars().take(LONGEST_MESSAGE).collect();
    if message.is_empty() {
        message = parts.status.canonical_reason().unwrap_or("it failed").to_lowercase();
    }
    parts.headers.remove(header::CONTENT_LENGTH);
    parts.headers.remove(header::CONTENT_TYPE);
    if is_for_a_program {
        return (parts, Json(Refusal { error: message, now: unix_seconds() })).into_response();
    }
    if parts.status == StatusCode::UNAUTHORIZED {
        // A browser then asks for a password, which keeps the token out of addresses and logs.
        parts.headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"Tiltway\""));
    }
    (parts, pages::failure(&message)).into_response()
}
