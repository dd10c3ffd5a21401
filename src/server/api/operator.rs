//! Moderation, for scripts. The page `/operator` does the same.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;

use crate::online::Id;
use crate::server::app::AppState;
use crate::server::auth::Operator;
use crate::server::database::{Measure, Review};
use crate::server::error::Answer;

/// The runs that are flagged, and all that is hidden or banned.
#[utoipa::path(get, path = "/api/operator/review", security(("operator_token" = [])),
    responses((status = 200, description = "Up to 200 of each kind.", body = Review)))]
pub async fn review(State(app): AppState, _: Operator) -> Answer<Json<Review>> {
    Ok(Json(app.database.review().await?))
}

/// Hides a run, a name or a pack, bans a key, or flags a run.
#[utoipa::path(put, path = "/api/operator/{measure}/{id}", params(("measure" = Measure, Path), ("id" = Id, Path)),
    security(("operator_token" = [])), responses((status = 204, description = "It is in force.")))]
pub async fn impose(State(app): AppState, _: Operator, Path((measure, id)): Path<(Measure, Id)>) -> Answer<StatusCode> {
    app.database.set_measure(measure, &id, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Takes that back.
#[utoipa::path(delete, path = "/api/operator/{measure}/{id}", params(("measure" = Measure, Path), ("id" = Id, Path)),
    security(("operator_token" = [])), responses((status = 204, description = "It is not in force.")))]
pub async fn lift(State(app): AppState, _: Operator, Path((measure, id)): Path<(Measure, Id)>) -> Answer<StatusCode> {
    app.database.set_measure(measure, &id, false).await?;
    Ok(StatusCode::NO_CONTENT)
}
