//! Who is asking. A handler that takes one of these types is not reached by anyone else.

use std::sync::Arc;

use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header;
use axum::http::request::Parts;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;

use super::app::App;
use super::bulk::bulk_work;
use super::database::{Role, Signer};
use super::error::{Answer, ServerError};
use crate::online::{Id, SIGNATURE_HEADER, Signature, SignedRequest, unix_seconds};

/// A signature holds for this many seconds on each side of its time.
const SIGNATURE_LIFE: i64 = 300;

/// A request that a player signed for this server, and that no server on this database has seen before.
pub struct Signed {
    pub signer: Signer,
    pub body: Bytes,
}

/// The same, but a banned player may have signed it.
pub struct SignedByAnyone {
    pub signed: Signed,
    is_banned: bool,
}

pub struct Operator {
    pub token: String,
}

pub struct InboxReader;

impl Signed {
    pub fn json<T: DeserializeOwned>(&self) -> Answer<T> {
        serde_json::from_slice(&self.body)
            .map_err(|error| ServerError::malformed(format!("the body is wrong: {error}")))
    }

    pub fn must_be(&self, player: &Id) -> Answer<()> {
        if self.signer.id == *player { Ok(()) } else { Err(ServerError::someone_elses("that player")) }
    }
}

impl FromRequest<Arc<App>> for SignedByAnyone {
    type Rejection = ServerError;

    async fn from_request(request: Request, app: &Arc<App>) -> Answer<Self> {
        let (parts, body) = request.into_parts();
        // The guard has limited its size.
        let body = to_bytes(body, usize::MAX).await.map_err(ServerError::malformed)?;
        let signature = bulk_work(body.len(), || check_signature(&parts, &body, app))?;
        let signer = Signer { id: Id::of_bytes(&signature.public_key), public_key: hex::encode(signature.public_key) };
        let is_banned = app.database.is_banned(&signer).await?;
        // The nonce outlasts the signature, in case another server's clock is behind.
        if !app.database.spend_nonce(&signature, signature.time + 2 * SIGNATURE_LIFE).await? {
            return Err(ServerError::unauthorised("this signed request has been sent before"));
        }
        Ok(Self { signed: Signed { signer, body }, is_banned })
    }
}

impl FromRequest<Arc<App>> for Signed {
    type Rejection = ServerError;

    async fn from_request(request: Request, app: &Arc<App>) -> Answer<Self> {
        let SignedByAnyone { signed, is_banned } = SignedByAnyone::from_request(request, app).await?;
        if is_banned { Err(ServerError::banned()) } else { Ok(signed) }
    }
}

fn check_signature(parts: &Parts, body: &[u8], app: &App) -> Answer<Signature> {
    let signature = header_text(parts, SIGNATURE_HEADER).and_then(Signature::from_header);
    let signature = signature.ok_or_else(|| ServerError::unauthorised("this needs a player's signature"))?;
    if signature.time.abs_diff(unix_seconds()) > SIGNATURE_LIFE as u64 {
        return Err(ServerError::unauthorised("the signature is too old, or your clock is wrong"));
    }
    let host = match &app.options.public_url {
        Some(address) => address.host(),
        None => header_text(parts, header::HOST.as_str()).unwrap_or_default(),
    };
    let target = parts.uri.path_and_query().map_or("", |target| target.as_str());
    if !signature.is_of(&SignedRequest { method: parts.method.as_str(), host, target, body }) {
        return Err(ServerError::unauthorised(format!(
            "the signature is not of this request to {host}: use that as the server's address"
        )));
    }
    Ok(signature)
}

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = ServerError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        Ok(Self { token: check_token(parts, app, Role::Operator).await? })
    }
}

impl FromRequestParts<Arc<App>> for InboxReader {
    type Rejection = ServerError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        check_token(parts, app, Role::Inbox).await?;
        Ok(Self)
    }
}

async fn check_token(parts: &Parts, app: &App, role: Role) -> Answer<String> {
    match token(parts) {
        Some(token) if app.database.is_token_of(role, &token).await? => Ok(token),
        _ => {
            let role = role.name();
            Err(ServerError::unauthorised(format!("this needs the {role} token, which `tiltway token {role}` makes")))
        }
    }
}

/// A bearer token, or the password that a browser asked for.
fn token(parts: &Parts) -> Option<String> {
    let (scheme, credentials) = header_text(parts, header::AUTHORIZATION.as_str())?.split_once(' ')?;
    match &*scheme.to_ascii_lowercase() {
        "bearer" => Some(credentials.trim().into()),
        "basic" => {
            let both = String::from_utf8(BASE64_STANDARD.decode(credentials).ok()?).ok()?;
            let (_user, password) = both.split_once(':')?;
            Some(password.trim().into())
        }
        _ => None,
    }
}

fn header_text<'a>(parts: &'a Parts, name: &str) -> Option<&'a str> {
    parts.headers.get(name)?.to_str().ok()
}
