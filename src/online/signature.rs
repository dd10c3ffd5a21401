//! How a player signs a request. `docs/server-api.md` gives the format.

use std::fmt;

use ed25519_dalek::{Signer, VerifyingKey};
use sha2::{Digest, Sha256};

use super::key::PlayerKey;
use super::random::random_bytes;

pub const SIGNATURE_HEADER: &str = "tiltway-signature";
const ENCODING: &str = "Tiltway request 1";

/// All of a request that its signature covers.
pub struct SignedRequest<'a> {
    pub method: &'a str,
    /// One server cannot then pass the request on to another.
    pub host: &'a str,
    /// The path, with the query.
    pub target: &'a str,
    pub body: &'a [u8],
}

pub struct Signature {
    pub public_key: [u8; 32],
    /// Seconds since 1970.
    pub time: i64,
    /// A server takes each once.
    pub nonce: [u8; 16],
    bytes: [u8; 64],
}

impl Signature {
    pub fn new(key: &PlayerKey, request: &SignedRequest, time: i64) -> Self {
        let nonce = random_bytes();
        let bytes = key.0.sign(message(request, time, &nonce).as_bytes()).to_bytes();
        Self { public_key: key.0.verifying_key().to_bytes(), time, nonce, bytes }
    }

    pub fn from_header(header: &str) -> Option<Self> {
        let parts: Vec<_> = header.split('.').collect();
        let [public_key, time, nonce, bytes] = parts[..] else { return None };
        Some(Self {
            public_key: decode(public_key)?,
            time: time.parse().ok()?,
            nonce: decode(nonce)?,
            bytes: decode(bytes)?,
        })
    }

    pub fn is_of(&self, request: &SignedRequest) -> bool {
        let Ok(key) = VerifyingKey::from_bytes(&self.public_key) else { return false };
        let message = message(request, self.time, &self.nonce);
        key.verify_strict(message.as_bytes(), &ed25519_dalek::Signature::from_bytes(&self.bytes)).is_ok()
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [public_key, nonce, bytes] = [&self.public_key[..], &self.nonce, &self.bytes].map(hex::encode);
        write!(out, "{public_key}.{}.{nonce}.{bytes}", self.time)
    }
}

fn message(request: &SignedRequest, time: i64, nonce: &[u8]) -> String {
    let SignedRequest { method, host, target, body } = request;
    let nonce = hex::encode(nonce);
    let body = hex::encode(Sha256::digest(body));
    format!("{ENCODING}\n{method}\n{host}\n{target}\n{time}\n{nonce}\n{body}")
}

fn decode<const COUNT: usize>(digits: &str) -> Option<[u8; COUNT]> {
    hex::decode(digits).ok()?.try_into().ok()
}
