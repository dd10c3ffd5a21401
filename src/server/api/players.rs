//! A player's name, and erasing a player.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;

use crate::online::Id;
use crate::online::api::{NewName, Player};
use crate::online::names::player_name;
use crate::server::app::AppState;
use crate::server::auth::{Signed, SignedByAnyone};
use crate::server::error::{Answer, ServerError};

/// What a player is called.
#[utoipa::path(get, path = "/api/players/{id}", params(("id" = Id, Path)),
    responses((status = 200, description = "The player.", body = Player)))]
pub async fn player(State(app): AppState, Path(id): Path<Id>) -> Answer<Json<Player>> {
    app.database.player(&id).await.map(Json)
}

/// Gives the player a name of up to 24 characters.
#[utoipa::path(put, path = "/api/players/{id}", params(("id" = Id, Path)), request_body = NewName,
    security(("signature" = [])), responses((status = 200, description = "The player, as others see them.", body = Player)))]
pub async fn rename(State(app): AppState, Path(id): Path<Id>, signed: Signed) -> Answer<Json<Player>> {
    signed.must_be(&id)?;
    let NewName { name } = signed.json()?;
    let name = player_name(&name).map_err(ServerError::unacceptable)?;
    app.database.rename(&signed.signer, &name).await?;
    app.database.player(&id).await.map(Json)
}

/// Erases the player's name, runs, packs, ratings and reports. A banned player may do this too, and stays banned.
#[utoipa::path(delete, path = "/api/players/{id}", params(("id" = Id, Path)), security(("signature" = [])),
    responses((status = 204, description = "The server holds nothing more on the player.")))]
pub async fn erase(State(app): AppState, Path(id): Path<Id>, request: SignedByAnyone) -> Answer<StatusCode> {
    request.signed.must_be(&id)?;
    app.database.erase(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
