//! A call for each route of a server's API that the game or the command line uses.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::ServerAddress;
use super::api::*;
use super::ids::{Digest, Id, Subject};
use super::key::PlayerKey;
use super::signature::{SIGNATURE_HEADER, Signature, SignedRequest};
use super::unix_seconds;

/// No answer is larger than a pack.
const MAX_ANSWER_BYTES: usize = MAX_PACK_BYTES;
/// Seconds to wait for an answer, and for one that moves a file or waits for a worker.
const PATIENCE: u32 = 20;
const LONG_PATIENCE: u32 = 300;
/// A refused request is signed again if this clock and the server's are more seconds apart than this.
const CLOCK_SLACK: u64 = 60;

const JSON: &str = "application/json";
const BYTES: &str = "application/octet-stream";

pub struct HttpRequest<'a> {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: &'a [u8],
    pub timeout_seconds: u32,
    pub max_answer_bytes: usize,
}

pub struct HttpResponse {
    pub status: u16,
    pub body: Vec<u8>,
}

/// Why a request got no answer.
pub struct Unreachable(pub String);

/// Carries requests. It follows no redirect, so only the server that the player chose is ever asked.
pub trait Transport {
    async fn exchange(&self, request: HttpRequest<'_>) -> Result<HttpResponse, Unreachable>;
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum ClientError {
    #[error("the server {host} did not answer: {cause}")]
    Unreachable { host: String, cause: String },
    #[error("the answer from {host} is not a Tiltway server's (status {status})")]
    Foreign { host: String, status: u16 },
    #[error("{message}")]
    Refused { status: u16, message: String },
    #[error("it is past the server's limit of {} MB", .limit >> 20)]
    TooLarge { limit: usize },
}

impl ClientError {
    /// Whether the same request may succeed later.
    pub fn is_temporary(&self) -> bool {
        match *self {
            Self::Unreachable { .. } | Self::Foreign { .. } => true,
            Self::Refused { status, .. } => matches!(status, 401 | 408 | 429 | 500..),
            Self::TooLarge { .. } => false,
        }
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused { status: 404, .. })
    }
}

/// Which of a stage's or a course's boards to read, and for whom.
#[derive(Clone, Default, PartialEq)]
pub struct BoardQuery {
    pub class: Class,
    /// The date of a stage of the day's own board.
    pub day: Option<String>,
    pub player: Option<Id>,
    pub friends: Vec<Id>,
    pub limit: Option<u32>,
}

#[derive(Clone)]
pub struct Client<T> {
    transport: T,
    pub server: ServerAddress,
}

/// A request before it is addressed and signed.
struct Call<'a> {
    method: &'static str,
    target: String,
    body: &'a [u8],
    content_type: Option<&'static str>,
    credential: Credential<'a>,
    timeout_seconds: u32,
}

#[derive(Clone, Copy)]
enum Credential<'a> {
    None,
    Key(&'a PlayerKey),
    Token(&'a str),
}

impl<'a> Call<'a> {
    fn new(method: &'static str, target: String, credential: Credential<'a>) -> Self {
        Self { method, target, body: &[], content_type: None, credential, timeout_seconds: PATIENCE }
    }

    fn get(target: String) -> Self {
        Self::new("GET", target, Credential::None)
    }

    fn with_body(self, content_type: &'static str, body: &'a [u8]) -> Self {
        Self { body, content_type: Some(content_type), ..self }
    }

    fn patient(self) -> Self {
        Self { timeout_seconds: LONG_PATIENCE, ..self }
    }
}

impl<T: Transport> Client<T> {
    pub fn new(transport: T, server: ServerAddress) -> Self {
        Self { transport, server }
    }

    pub async fn submit(
        &self,
        key: &PlayerKey,
        subject: &Subject,
        submission: &Submission,
    ) -> Result<Receipt, ClientError> {
        let body = to_json(submission);
        check_size(&body, MAX_SUBMISSION_BYTES)?;
        let call =
            Call::new("POST", format!("/api/boards/{subject}/runs"), Credential::Key(key)).with_body(JSON, &body);
        self.json(call.patient()).await
    }

    pub async fn board(&self, digest: &Digest, query: &BoardQuery) -> Result<Board, ClientError> {
        let mut target = format!("/api/boards/{digest}?class={}", query.class);
        if let Some(day) = &query.day {
            target += &format!("&day={}", escaped(day));
        }
        if let Some(player) = &query.player {
            target += &format!("&player={player}");
        }
        if let Some(limit) = query.limit {
            target += &format!("&limit={limit}");
        }
        if !query.friends.is_empty() {
            let friends: Vec<_> = query.friends.iter().take(MOST_FRIENDS).map(Id::as_str).collect();
            target += &format!("&friends={}", friends.join(","));
        }
        self.json(Call::get(target)).await
    }

    pub async fn listing(&self, digest: &Digest) -> Result<Listing, ClientError> {
        self.json(Call::get(format!("/api/listings/{digest}"))).await
    }

    pub async fn run(&self, run: &Id) -> Result<Run, ClientError> {
        self.json(Call::get(format!("/api/runs/{run}"))).await
    }

    /// The replay that the server made of one goal of a run.
    pub async fn ghost(&self, run: &Id, leg: usize) -> Result<Vec<u8>, ClientError> {
        self.bytes(Call::get(format!("/api/runs/{run}/legs/{leg}"))).await
    }

    pub async fn daily(&self) -> Result<Daily, ClientError> {
        self.json(Call::get("/api/daily".into())).await
    }

    pub async fn player(&self, player: &Id) -> Result<Player, ClientError> {
        self.json(Call::get(format!("/api/players/{player}"))).await
    }

    pub async fn rename(&self, key: &PlayerKey, name: &str) -> Result<Player, ClientError> {
        let body = to_json(&NewName { name: name.into() });
        self.json(Call::new("PUT", format!("/api/players/{}", key.id()), Credential::Key(key)).with_body(JSON, &body))
            .await
    }

    pub async fn erase(&self, key: &PlayerKey) -> Result<(), ClientError> {
        self.nothing(Call::new("DELETE", format!("/api/players/{}", key.id()), Credential::Key(key)).patient()).await
    }

    /// Pages are numbered from 0.
    pub async fn catalogue(&self, search: &str, order: PackOrder, page: usize) -> Result<Catalogue, ClientError> {
        let order = order.name();
        self.json(Call::get(format!("/api/packs?search={}&order={order}&page={page}", escaped(search)))).await
    }

    pub async fn pack(&self, pack: &Id) -> Result<PackDetails, ClientError> {
        self.json(Call::get(format!("/api/packs/{pack}"))).await
    }

    /// The page of a pack, from which it can be played.
    pub fn pack_link(&self, pack: &Id) -> String {
        self.server.link(&format!("/packs/{pack}"))
    }

    pub async fn download(&self, pack: &Id) -> Result<Vec<u8>, ClientError> {
        self.bytes(Call::get(format!("/api/downloads/{pack}")).patient()).await
    }

    /// `path` is one that the server gave.
    pub async fn picture(&self, path: &str) -> Result<Vec<u8>, ClientError> {
        self.bytes(Call::get(format!("/{}", path.trim_start_matches('/')))).await
    }

    pub async fn publish(&self, key: &PlayerKey, pack: &[u8]) -> Result<PackVersion, ClientError> {
        check_size(pack, MAX_PACK_BYTES)?;
        self.json(Call::new("POST", "/api/packs".into(), Credential::Key(key)).with_body(BYTES, pack).patient()).await
    }

    pub async fn withdraw(&self, key: &PlayerKey, pack: &Id) -> Result<(), ClientError> {
        self.nothing(Call::new("DELETE", format!("/api/packs/{pack}"), Credential::Key(key))).await
    }

    pub async fn rate(&self, key: &PlayerKey, pack: &Id, stars: u8) -> Result<PackSummary, ClientError> {
        let body = to_json(&Rating { stars: stars.into() });
        self.json(Call::new("PUT", format!("/api/packs/{pack}/rating"), Credential::Key(key)).with_body(JSON, &body))
            .await
    }

    /// Sends a report or an exported log.
    pub async fn send_to_inbox(&self, key: &PlayerKey, file: &[u8]) -> Result<InboxFile, ClientError> {
        check_size(file, MAX_REPORT_BYTES)?;
        self.json(Call::new("POST", "/api/inbox".into(), Credential::Key(key)).with_body(BYTES, file).patient()).await
    }

    pub async fn inbox(&self, token: &str) -> Result<Vec<InboxFile>, ClientError> {
        self.json(Call::new("GET", "/api/inbox".into(), Credential::Token(token))).await
    }

    pub async fn inbox_file(&self, token: &str, file: &Id) -> Result<Vec<u8>, ClientError> {
        self.bytes(Call::new("GET", format!("/api/inbox/{file}"), Credential::Token(token)).patient()).await
    }

    pub async fn remove_from_inbox(&self, token: &str, file: &Id) -> Result<(), ClientError> {
        self.nothing(Call::new("DELETE", format!("/api/inbox/{file}"), Credential::Token(token))).await
    }

    async fn json<A: DeserializeOwned>(&self, call: Call<'_>) -> Result<A, ClientError> {
        let response = self.send(&call).await?;
        serde_json::from_slice(&response.body).map_err(|_| self.foreign(response.status))
    }

    async fn bytes(&self, call: Call<'_>) -> Result<Vec<u8>, ClientError> {
        Ok(self.send(&call).await?.body)
    }

    async fn nothing(&self, call: Call<'_>) -> Result<(), ClientError> {
        let response = self.send(&call).await?;
        if response.status == 204 { Ok(()) } else { Err(self.foreign(response.status)) }
    }

    /// Gives an answer only if it is a success.
    async fn send(&self, call: &Call<'_>) -> Result<HttpResponse, ClientError> {
        let mut response = self.exchange(call, unix_seconds()).await?;
        if response.status == 401
            && let Ok(Refusal { now, .. }) = serde_json::from_slice(&response.body)
            && now.abs_diff(unix_seconds()) > CLOCK_SLACK
        {
            response = self.exchange(call, now).await?;
        }
        let status = response.status;
        if (200..300).contains(&status) {
            return Ok(response);
        }
        match serde_json::from_slice(&response.body) {
            Ok(Refusal { error, .. }) => Err(ClientError::Refused { status, message: error }),
            Err(_) => Err(self.foreign(status)),
        }
    }

    async fn exchange(&self, call: &Call<'_>, time: i64) -> Result<HttpResponse, ClientError> {
        let mut headers = Vec::from_iter(call.content_type.map(|kind| ("content-type", kind.to_owned())));
        match call.credential {
            Credential::None => {}
            Credential::Key(key) => {
                let signed = SignedRequest {
                    method: call.method,
                    host: self.server.host(),
                    target: &call.target,
                    body: call.body,
                };
                headers.push((SIGNATURE_HEADER, Signature::new(key, &signed, time).to_string()));
            }
            Credential::Token(token) => headers.push(("authorization", format!("Bearer {}", escaped(token)))),
        }
        let request = HttpRequest {
            method: call.method,
            url: self.server.link(&call.target),
            headers,
            body: call.body,
            timeout_seconds: call.timeout_seconds,
            max_answer_bytes: MAX_ANSWER_BYTES,
        };
        let unreachable = |Unreachable(cause)| ClientError::Unreachable { host: self.server.host().into(), cause };
        self.transport.exchange(request).await.map_err(unreachable)
    }

    fn foreign(&self, status: u16) -> ClientError {
        ClientError::Foreign { host: self.server.host().into(), status }
    }
}

fn to_json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("plain numbers and text always serialise")
}

fn escaped(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

/// A server that refuses a body part of the way through may close the connection before its reason is read.
fn check_size(body: &[u8], limit: usize) -> Result<(), ClientError> {
    if body.len() > limit { Err(ClientError::TooLarge { limit }) } else { Ok(()) }
}
