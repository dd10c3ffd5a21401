//! Hands out the browser build, at `/play/`.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{RawQuery, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use tower_http::services::ServeDir;

use super::app::{App, AppState};
use super::error::{Answer, ServerError};

const PAGE: &str = "index.html";
/// The page looks for it, and then offers the player this server.
const SERVER_MARK: &str = "<meta name=\"tiltway-server\" /></head>";

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/play", get(add_slash))
        .route("/play/", get(page))
        .route("/play/index.html", get(page))
        .route("/play/{*file}", get(file))
}

pub fn is_there(app: &App) -> bool {
    app.options.site.join(PAGE).is_file()
}

async fn add_slash(RawQuery(query): RawQuery) -> Redirect {
    Redirect::permanent(&format!("/play/?{}", query.unwrap_or_default()))
}

async fn page(State(app): AppState) -> Answer<Html<String>> {
    let missing =
        "this server has no browser build. Its operator makes one with `tools/web`, and names it with `--site`";
    let page = tokio::fs::read_to_string(app.options.site.join(PAGE)).await;
    let page = page.map_err(|_| ServerError::new(StatusCode::NOT_FOUND, missing))?;
    Ok(Html(page.replacen("</head>", SERVER_MARK, 1)))
}

async fn file(State(app): AppState, mut request: Request) -> Answer<Response> {
    let path = request.uri().path().strip_prefix("/play").unwrap_or_default();
    *request.uri_mut() = path.parse().map_err(ServerError::malformed)?;
    let mut files = ServeDir::new(&app.options.site).precompressed_br().append_index_html_on_directories(false);
    let response = files.try_call(request).await.map_err(|_| ServerError::not_found("file"))?;
    let caching = [(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"))];
    Ok((caching, response.map(Body::new)).into_response())
}
