//! What a monitor asks.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use tiltway::sim::PHYSICS_VERSION;

use crate::server::app::AppState;
use crate::server::auth::Operator;
use crate::server::error::Answer;
use crate::shipped::BUILD;

#[derive(Serialize, utoipa::ToSchema)]
pub struct Health {
    build: &'static str,
    physics: u32,
}

/// Whether the server can take runs: its database answers, and a worker has loaded the built-in stages.
#[utoipa::path(get, path = "/health", responses((status = 200, description = "It can.", body = Health)))]
pub async fn health(State(app): AppState) -> Answer<Json<Health>> {
    app.database.ping().await?;
    app.built_in().await?;
    Ok(Json(Health { build: BUILD, physics: PHYSICS_VERSION }))
}

/// This server's counts since it started, for Prometheus.
#[utoipa::path(get, path = "/metrics", security(("operator_token" = [])),
    responses((status = 200, description = "Prometheus's text format.", body = String, content_type = "text/plain")))]
pub async fn metrics(State(app): AppState, _: Operator) -> String {
    app.metrics.to_text(&app.lanes)
}
