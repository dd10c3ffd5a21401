//! Requests, signed as `docs/server-api.md` says. It shares no code with the game's own client.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiltway::replay::Replay;
use ureq::Agent;
use ureq::http::HeaderMap;

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
    config
        .max_idle_connections(64)
        .max_idle_connections_per_host(32)
        .timeout_global(Some(Duration::from_secs(300)))
        .build()
        .into()
});
static NONCES: AtomicU64 = AtomicU64::new(0);

pub struct Player {
    key: SigningKey,
    pub id: String,
}

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub target: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Player {
    /// The same seed gives the same player.
    pub fn new(seed: impl ToString) -> Self {
        let key = SigningKey::from_bytes(&Sha256::digest(seed.to_string()).into());
        Self { id: hex::encode(&Sha256::digest(key.verifying_key().as_bytes())[..8]), key }
    }
}

impl Request {
    pub fn new(method: &str, target: &str) -> Self {
        Self { method: method.into(), target: target.into(), headers: Vec::new(), body: Vec::new() }
    }

    pub fn get(target: &str) -> Self {
        Self::new("GET", target)
    }

    pub fn body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn token(self, token: &str) -> Self {
        self.header("authorization", format!("Bearer {token}"))
    }

    pub fn signed(self, player: &Player, url: &str) -> Self {
        self.signed_ago(player, url, 0)
    }

    pub fn signed_ago(self, player: &Player, url: &str, seconds: i64) -> Self {
        let host = url.rsplit('/').next().unwrap();
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 - seconds;
        let nonce = format!("{:016x}{:016x}", std::process::id(), NONCES.fetch_add(1, Ordering::Relaxed));
        let body = hex::encode(Sha256::digest(&self.body));
        let message = format!("Tiltway request 1\n{}\n{host}\n{}\n{time}\n{nonce}\n{body}", self.method, self.target);
        let signature = hex::encode(player.key.sign(message.as_bytes()).to_bytes());
        let public_key = hex::encode(player.key.verifying_key().as_bytes());
        self.header("tiltway-signature", format!("{public_key}.{time}.{nonce}.{signature}"))
    }

    #[track_caller]
    pub fn send(&self, url: &str) -> Answer {
        self.try_send(url).unwrap()
    }

    pub fn try_send(&self, url: &str) -> Result<Answer, ureq::Error> {
        let mut builder = ureq::http::Request::builder().method(&*self.method).uri(format!("{url}{}", self.target));
        for (name, value) in &self.headers {
            builder = builder.header(*name, value);
        }
        let (parts, body) = AGENT.run(builder.body(&self.body[..])?)?.into_parts();
        let body = body.into_with_config().limit(1 << 28).read_to_vec()?;
        Ok(Answer { status: parts.status.as_u16(), headers: parts.headers, body })
    }
}

impl Answer {
    /// The body of a success.
    #[track_caller]
    pub fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.body).into_owned();
        assert!((200..300).contains(&self.status), "{}: {text}", self.status);
        text
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, cause: &str) {
        let text = String::from_utf8_lossy(&self.body);
        assert!(
            self.status == status && text.contains(cause),
            "expected {status} and `{cause}`, not {}: {text}",
            self.status
        );
    }
}

/// It is not signed yet.
pub fn submission(digest: &str, replays: &[&Replay], lost_time: f64) -> Request {
    let replays: Vec<_> = replays.iter().map(|replay| BASE64_STANDARD.encode(replay.to_bytes())).collect();
    let body = json!({ "replays": replays, "lost_time": lost_time }).to_string();
    Request::new("POST", &format!("/api/boards/{digest}/runs")).body(body)
}
