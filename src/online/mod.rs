//! What the game, the command line and the server share: keys, the messages of the API, and a client for it.
//!
//! `docs/online.md` is the player's page, and `docs/server.md` the operator's.

mod account;
mod address;
pub mod api;
mod client;
#[cfg(not(web))]
mod http;
mod ids;
mod key;
pub mod names;
mod random;
mod signature;
mod spool;

pub use account::{Account, AccountError, change_account, open_account, spool_in};
pub use address::ServerAddress;
pub use client::{BoardQuery, Client, ClientError};
#[cfg(web)]
pub use client::{HttpRequest, HttpResponse, Transport, Unreachable};
#[cfg(not(web))]
pub use http::BlockingHttp;
pub use ids::{Digest, Id, Subject};
pub use key::PlayerKey;
pub use random::random_bytes;
pub use signature::{SIGNATURE_HEADER, Signature, SignedRequest};
pub use spool::{Spool, Spooled, SpooledRun};

/// Seconds since 1970, by this computer's clock.
pub fn unix_seconds() -> i64 {
    web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
}
