//! Why a request failed. `guard` turns it into JSON or a page.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Answer<T> = Result<T, ServerError>;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ServerError {
    pub status: StatusCode,
    /// For the caller.
    pub message: String,
}

impl ServerError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The request is not of the form that its route takes.
    pub fn malformed(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn unauthorised(message: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, message)
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn someone_elses(thing: &str) -> Self {
        Self::forbidden(format!("{thing} belongs to someone else's key"))
    }

    pub fn banned() -> Self {
        Self::forbidden("the operator has banned this key")
    }

    pub fn not_found(thing: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("this server has no such {thing}"))
    }

    pub fn unknown_stage() -> Self {
        Self::new(StatusCode::NOT_FOUND, "this server does not have that stage or course, or not that version of it")
    }

    pub fn no_board() -> Self {
        Self::new(StatusCode::NOT_FOUND, "it is an arena, and so has no board")
    }

    /// The request is well formed, but its run, pack or name is not taken.
    pub fn unacceptable(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// The same request may succeed later.
    pub fn unavailable(message: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }

    /// There is no room to store it.
    pub fn full(message: impl Display) -> Self {
        Self::new(StatusCode::INSUFFICIENT_STORAGE, message)
    }

    /// The cause goes to the log, and not to the caller.
    pub fn fault(cause: impl Display) -> Self {
        tracing::error!(%cause, "a fault");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server met a fault, which is in its log")
    }
}

impl From<sqlx::Error> for ServerError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{ColumnDecode, ColumnNotFound, Decode, Encode, RowNotFound};
        if matches!(error, ColumnDecode { .. } | ColumnNotFound(_) | Decode(_) | Encode(_) | RowNotFound) {
            return Self::fault(error);
        }
        tracing::error!(%error, "the database failed");
        Self::unavailable("the server's database is away: try again soon")
    }
}

impl IntoResponse for ServerError {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}
