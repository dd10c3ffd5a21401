//! The web pages. They have no script, and `maud` escapes all that they quote.

mod board;
mod catalogue;
mod home;
mod inbox;
mod layout;
mod operator;
mod parts;
mod player;

use std::sync::Arc;

use axum::Router;
use axum::routing::get;

use super::app::App;
pub use layout::failure;

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(home::home))
        .route("/stages", get(home::stages))
        .route("/boards/{digest}", get(board::board))
        .route("/runs/{id}", get(board::run))
        .route("/players/{id}", get(player::player))
        .route("/packs", get(catalogue::catalogue))
        .route("/packs/{id}", get(catalogue::pack))
        .route("/inbox", get(inbox::inbox))
        .route("/operator", get(operator::review).post(operator::act))
}
