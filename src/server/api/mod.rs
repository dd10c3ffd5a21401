//! The routes that programs call. Each handler's comment and attribute make its part of the OpenAPI description.

mod boards;
mod description;
mod inbox;
mod operator;
mod packs;
mod players;
mod status;

use std::sync::Arc;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::app::App;

pub fn router() -> Router<Arc<App>> {
    let (router, paths) = OpenApiRouter::new()
        .routes(routes!(boards::board))
        .routes(routes!(boards::submit))
        .routes(routes!(boards::daily))
        .routes(routes!(boards::listing))
        .routes(routes!(boards::built_in_picture))
        .routes(routes!(boards::run))
        .routes(routes!(boards::ghost))
        .routes(routes!(players::player, players::rename, players::erase))
        .routes(routes!(packs::catalogue, packs::publish))
        .routes(routes!(packs::pack, packs::withdraw))
        .routes(routes!(packs::rate))
        .routes(routes!(packs::picture))
        .routes(routes!(packs::download))
        .routes(routes!(inbox::list, inbox::receive))
        .routes(routes!(inbox::file, inbox::remove))
        .routes(routes!(operator::review))
        .routes(routes!(operator::impose, operator::lift))
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .split_for_parts();
    let description = description::complete(paths);
    router.route("/api/openapi.json", axum::routing::get(async move || Json(description)))
}

/// The body of a file, for the description.
#[derive(utoipa::ToSchema)]
#[schema(value_type = String, format = Binary)]
struct FileBytes(#[expect(dead_code, reason = "only its schema is used")] Vec<u8>);

/// `name` must need no quoting.
fn attachment(name: &str, bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], bytes).into_response()
}

fn jpeg(bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "max-age=600")], bytes).into_response()
}
