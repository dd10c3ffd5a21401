//! Boards, runs and the stage of the day.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::Response;

use super::{FileBytes, attachment, jpeg};
use crate::online::api::{Board, Daily, Listing, Receipt, Run, Submission};
use crate::online::{Digest, Id, Subject, unix_seconds};
use crate::server::app::AppState;
use crate::server::auth::Signed;
use crate::server::boards::{BoardParameters, read_board, read_run};
use crate::server::error::{Answer, ServerError};
use crate::server::judging;
use crate::shipped::STAGES;

/// The best run of each player on a stage or a course.
#[utoipa::path(get, path = "/api/boards/{digest}", params(("digest" = Digest, Path), BoardParameters),
    responses((status = 200, description = "The board.", body = Board)))]
pub async fn board(
    State(app): AppState,
    Path(digest): Path<Digest>,
    Query(parameters): Query<BoardParameters>,
) -> Answer<Json<Board>> {
    read_board(&app, &digest, &parameters).await.map(Json)
}

/// Has a run simulated, and stores it if it is the player's best.
#[utoipa::path(post, path = "/api/boards/{digest}/runs", request_body = Submission, security(("signature" = [])),
    params(("digest" = String, Path, pattern = "^([0-9a-fA-F]{16}|[0-9a-fA-F]{64})$",
        description = "The digest of a stage or a course, or the fingerprint of a stage.")),
    responses((status = 200, description = "The run counts.", body = Receipt)))]
pub async fn submit(State(app): AppState, Path(subject): Path<Subject>, signed: Signed) -> Answer<Json<Receipt>> {
    let submission: Submission = signed.json()?;
    let listing = app.find(&subject).await?.ok_or_else(ServerError::unknown_stage)?;
    judging::submit(&app, &signed.signer, &listing, &submission).await.map(Json)
}

/// The stage of the day.
#[utoipa::path(get, path = "/api/daily", responses((status = 200, description = "Today's, in UTC.", body = Daily)))]
pub async fn daily(State(app): AppState) -> Answer<Json<Daily>> {
    Ok(Json(app.built_in().await?.daily(unix_seconds())))
}

/// What a stage or a course is called, and where it is.
#[utoipa::path(get, path = "/api/listings/{digest}", params(("digest" = Digest, Path)),
    responses((status = 200, description = "The stage or the course.", body = Listing)))]
pub async fn listing(State(app): AppState, Path(digest): Path<Digest>) -> Answer<Json<Listing>> {
    app.listing(&digest).await.map(Json)
}

/// The picture of a built-in stage.
#[utoipa::path(get, path = "/api/listings/{digest}/picture", params(("digest" = Digest, Path)),
    responses((status = 200, description = "A JPEG.", body = FileBytes, content_type = "image/jpeg")))]
pub async fn built_in_picture(State(app): AppState, Path(digest): Path<Digest>) -> Answer<Response> {
    let listing = app.built_in().await?.find(&Subject::Digest(digest));
    let file = listing.and_then(|listing| STAGES.0.get_file(std::path::Path::new(&listing.path).with_extension("jpg")));
    Ok(jpeg(file.ok_or_else(|| ServerError::not_found("picture"))?.contents().to_vec()))
}

/// A run, with its goals.
#[utoipa::path(get, path = "/api/runs/{id}", params(("id" = Id, Path)),
    responses((status = 200, description = "The run.", body = Run)))]
pub async fn run(State(app): AppState, Path(id): Path<Id>) -> Answer<Json<Run>> {
    read_run(&app, &id).await.map(Json)
}

/// The replay that the server made of one goal of a run.
#[utoipa::path(get, path = "/api/runs/{id}/legs/{leg}",
    params(("id" = Id, Path), ("leg" = u16, Path, maximum = 65535, description = "From 0.")),
    responses((status = 200, description = "A replay file.", body = FileBytes, content_type = "application/octet-stream")))]
pub async fn ghost(State(app): AppState, Path((id, leg)): Path<(Id, u16)>) -> Answer<Response> {
    Ok(attachment(&format!("{id}-{leg}.replay"), app.database.ghost(&id, leg.into()).await?))
}
