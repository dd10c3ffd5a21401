//! Testers' reports and logs.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;

use super::FileBytes;
use crate::online::Id;
use crate::online::api::{InboxFile, InboxKind};
use crate::server::app::AppState;
use crate::server::auth::{InboxReader, Signed};
use crate::server::database::StoredLog;
use crate::server::error::{Answer, ServerError};
use crate::server::worker::{CheckedReport, Job};

/// Takes a tester's report, or their exported log, which is added to what they sent before.
#[utoipa::path(post, path = "/api/inbox", request_body(content = FileBytes, content_type = "application/octet-stream"),
    security(("signature" = [])), responses((status = 200, description = "It is stored.", body = InboxFile)))]
pub async fn receive(State(app): AppState, signed: Signed) -> Answer<Json<InboxFile>> {
    let open_log = app.database.open_log(&signed.signer.id).await?;
    let (log_id, log) = open_log.map(|StoredLog { id, bytes }| (id, bytes)).unzip();
    let report: CheckedReport = app.lanes.reports.ask(&Job::CheckReport { file: signed.body.to_vec(), log }).await?;
    let replaced = log_id.filter(|_| report.kind == InboxKind::Log);
    app.database.receive(&signed.signer, &report, replaced.as_ref()).await.map(Json)
}

/// Lists the inbox, from the newest file.
#[utoipa::path(get, path = "/api/inbox", security(("inbox_token" = [])),
    responses((status = 200, description = "Every file.", body = Vec<InboxFile>)))]
pub async fn list(State(app): AppState, _: InboxReader) -> Answer<Json<Vec<InboxFile>>> {
    Ok(Json(app.database.inbox().await?.into_iter().map(|row| row.file).collect()))
}

/// One report, or one tester's log.
#[utoipa::path(get, path = "/api/inbox/{id}", params(("id" = Id, Path)), security(("inbox_token" = [])),
    responses((status = 200, description = "A zip file.", body = FileBytes, content_type = "application/octet-stream")))]
pub async fn file(State(app): AppState, _: InboxReader, Path(id): Path<Id>) -> Answer<Vec<u8>> {
    app.database.inbox_bytes(&id).await?.ok_or_else(|| ServerError::not_found("file"))
}

/// Removes one file.
#[utoipa::path(delete, path = "/api/inbox/{id}", params(("id" = Id, Path)), security(("inbox_token" = [])),
    responses((status = 204, description = "It is gone.")))]
pub async fn remove(State(app): AppState, _: InboxReader, Path(id): Path<Id>) -> Answer<StatusCode> {
    let was_there = app.database.remove_from_inbox(&id).await?;
    if was_there { Ok(StatusCode::NO_CONTENT) } else { Err(ServerError::not_found("file")) }
}
