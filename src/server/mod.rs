//! `tiltway serve`: boards, the catalogue, the inbox, their web pages and the browser build.
//!
//! A request passes `guard`, which applies its limits, and then reaches a handler in `api` or `pages`. Those keep
//! nothing between requests: all that lasts is in `database`, and all that opens a player's file is in `worker`.

mod api;
mod app;
mod auth;
mod boards;
mod bulk;
mod carry_over;
pub mod database;
mod error;
mod guard;
mod judging;
mod limits;
mod metrics;
mod pages;
mod site;
mod slots;
mod worker;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::CorsLayer;

use app::App;
pub use app::Options;
use database::{Database, OpenError};
pub use worker::work;

/// How long requests that are under way may take, once the server is told to stop.
const GRACE: Duration = Duration::from_secs(30);
const TIDYING_PERIOD: Duration = Duration::from_secs(60);
/// How long a browser may remember that other sites' games are let in.
const PREFLIGHT_AGE: Duration = Duration::from_secs(3600);

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Database(#[from] OpenError),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Serves until a signal, or the end of `options.seconds`. It calls `on_listening` as soon as requests can be made.
pub async fn serve(options: Options, on_listening: impl FnOnce(SocketAddr)) -> Result<(), ServeError> {
    let listener =
        TcpListener::bind(options.listen).await.map_err(|error| ServeError::Listen(options.listen, error))?;
    let address = listener.local_addr()?;
    let database = Database::open(&options.database.location()).await?;
    let stop = stop_request(options.seconds)?;
    let app = Arc::new(App::new(options, database)?);
    tracing::info!(%address, build = crate::shipped::BUILD, "listening");
    if !site::is_there(&app) {
        tracing::warn!(site = %app.options.site.display(), "there is no browser build, so links will not play: run tools/web");
    }
    on_listening(address);

    let background = [tokio::spawn(carry_over::run(app.clone())), tokio::spawn(tidy(app.clone()))];
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let service = router(app.clone()).into_make_service_with_connect_info::<SocketAddr>();
    let (stopping, is_stopping) = oneshot::channel::<()>();
    let serving = axum::serve(listener, service).with_graceful_shutdown(async { _ = is_stopping.await });
    let serving = tokio::spawn(serving.into_future());

    stop.await;
    tracing::info!("stopping");
    drop(stopping);
    for task in background {
        task.abort();
    }
    let finish = async {
        _ = serving.await;
        app.database.close().await;
    };
    if tokio::time::timeout(GRACE, finish).await.is_err() {
        tracing::warn!("some requests were not finished");
    }
    Ok(())
}

fn router(app: Arc<App>) -> Router {
    // No request is trusted for its cookies or its origin, so a game on any site may call the API.
    let cors = CorsLayer::permissive().max_age(PREFLIGHT_AGE);
    api::router()
        .merge(pages::router())
        .merge(site::router())
        .layer(DefaultBodyLimit::disable())
        .layer(CatchPanicLayer::new())
        .layer(axum::middleware::from_fn_with_state(app.clone(), guard::guard))
        .layer(cors)
        .with_state(app)
}

async fn tidy(app: Arc<App>) {
    loop {
        tokio::time::sleep(TIDYING_PERIOD).await;
        app.rates.forget_idle_callers();
        app.slots.forget_idle_callers();
        if let Err(error) = app.database.forget_expired_nonces(crate::online::unix_seconds()).await {
            tracing::warn!(%error, "expired nonces were not removed");
        }
    }
}

/// The signals are caught from this call on, and not only once the result is awaited.
fn stop_request(seconds: Option<f64>) -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    use tokio::signal::unix::{SignalKind, signal};

    #[cfg(unix)]
    let mut interrupt = signal(SignalKind::interrupt())?;
    #[cfg(unix)]
    let mut terminate = signal(SignalKind::terminate())?;
    #[cfg(windows)]
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    let lifetime = seconds.map_or(Duration::MAX, Duration::from_secs_f64);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            () = tokio::time::sleep(lifetime) => {}
        }
    })
}
