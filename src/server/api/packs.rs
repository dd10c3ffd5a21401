//! The catalogue.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;

use super::{FileBytes, attachment, jpeg};
use crate::online::Id;
use crate::online::api::{Catalogue, PackDetails, PackSummary, PackVersion, Rating};
use crate::server::app::AppState;
use crate::server::auth::Signed;
use crate::server::database::PackFilter;
use crate::server::error::{Answer, ServerError};
use crate::server::worker::{CheckedPack, Job};

/// Finds packs, 24 to a page.
#[utoipa::path(get, path = "/api/packs", params(PackFilter),
    responses((status = 200, description = "One page.", body = Catalogue)))]
pub async fn catalogue(State(app): AppState, Query(filter): Query<PackFilter>) -> Answer<Json<Catalogue>> {
    Ok(Json(app.database.catalogue(&filter).await?))
}

/// Publishes a pack that has a winning run for every stage. An arena needs none, but bots must be able to play it.
///
/// If the player has published a pack of the same name, this is its next version.
#[utoipa::path(post, path = "/api/packs", request_body(content = FileBytes, content_type = "application/octet-stream"),
    security(("signature" = [])), responses((status = 200, description = "It is in the catalogue.", body = PackVersion)))]
pub async fn publish(State(app): AppState, signed: Signed) -> Answer<Json<PackVersion>> {
    let pack: CheckedPack = app.lanes.packs.ask(&Job::CheckPack(signed.body.to_vec())).await?;
    app.database.publish(&signed.signer, &pack, &signed.body, app.options.catalogue_size).await.map(Json)
}

/// A pack, with its stages and its courses.
#[utoipa::path(get, path = "/api/packs/{id}", params(("id" = Id, Path)),
    responses((status = 200, description = "Its latest version.", body = PackDetails)))]
pub async fn pack(State(app): AppState, Path(id): Path<Id>) -> Answer<Json<PackDetails>> {
    Ok(Json(PackDetails { summary: app.database.pack(&id).await?, listings: app.database.listings_of(&id).await? }))
}

/// Takes the player's own pack out of the catalogue.
#[utoipa::path(delete, path = "/api/packs/{id}", params(("id" = Id, Path)), security(("signature" = [])),
    responses((status = 204, description = "It is gone.")))]
pub async fn withdraw(State(app): AppState, Path(id): Path<Id>, signed: Signed) -> Answer<StatusCode> {
    app.database.withdraw(&signed.signer, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Rates another player's pack.
#[utoipa::path(put, path = "/api/packs/{id}/rating", params(("id" = Id, Path)), request_body = Rating,
    security(("signature" = [])), responses((status = 200, description = "The pack, with this rating counted.", body = PackSummary)))]
pub async fn rate(State(app): AppState, Path(id): Path<Id>, signed: Signed) -> Answer<Json<PackSummary>> {
    let Rating { stars } = signed.json()?;
    let stars = (1..=5).find(|&whole| f64::from(whole) == stars);
    let stars = stars.ok_or_else(|| ServerError::unacceptable("a rating is from 1 to 5 whole stars"))?;
    if app.database.pack(&id).await?.owner == signed.signer.id {
        return Err(ServerError::forbidden("you cannot rate your own pack"));
    }
    app.database.rate(&signed.signer, &id, stars).await?;
    app.database.pack(&id).await.map(Json)
}

/// The picture of one of a pack's stages.
#[utoipa::path(get, path = "/api/packs/{id}/pictures/{number}",
    params(("id" = Id, Path), ("number" = u16, Path, maximum = 65535, description = "From 0.")),
    responses((status = 200, description = "A JPEG.", body = FileBytes, content_type = "image/jpeg")))]
pub async fn picture(State(app): AppState, Path((id, number)): Path<(Id, u16)>) -> Answer<Response> {
    app.database.picture(&id, number.into()).await.map(jpeg)
}

/// A pack's file, as it was published.
#[utoipa::path(get, path = "/api/downloads/{id}", params(("id" = Id, Path)),
    responses((status = 200, description = "A pack.", body = FileBytes, content_type = "application/octet-stream")))]
pub async fn download(State(app): AppState, Path(id): Path<Id>) -> Answer<Response> {
    Ok(attachment(&format!("{id}.{}", tiltway::pack::EXTENSION), app.database.pack_file(&id).await?))
}
