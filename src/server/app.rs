//! What every request can reach.

use std::io;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;
use tokio::sync::{Mutex, OnceCell};

use super::database::{Database, DatabaseOption};
use super::error::{Answer, ServerError};
use super::limits::Rates;
use super::metrics::Metrics;
use super::slots::Slots;
use super::worker::{BuiltIn, Job, Lanes};
use crate::online::api::Listing;
use crate::online::{Digest, Id, ServerAddress, Subject};

#[derive(clap::Args)]
pub struct Options {
    /// The address and port to listen on. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7878")]
    pub listen: SocketAddr,
    #[command(flatten)]
    pub database: DatabaseOption,
    /// The browser build to hand out, as `tools/web` makes it
    #[arg(long, value_name = "FOLDER", default_value = "dist/web")]
    pub site: PathBuf,
    /// The address that players use. A request that was signed for any other is then refused
    #[arg(long, value_name = "URL")]
    pub public_url: Option<ServerAddress>,
    /// Take each caller's address from the last item of `X-Forwarded-For`, which the proxy must set
    #[arg(long)]
    pub behind_proxy: bool,
    /// Multiply every limit of rate by this, for many players behind one address
    #[arg(long, value_name = "N", default_value = "1")]
    pub rate_factor: NonZeroU32,
    /// The most that all packs together may take
    #[arg(long, value_name = "MB", default_value = "20000")]
    pub catalogue_size: u32,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = crate::cli::seconds)]
    pub seconds: Option<f64>,
}

pub struct App {
    pub options: Options,
    pub database: Database,
    pub lanes: Lanes,
    pub rates: Rates,
    pub slots: Slots,
    pub metrics: Metrics,
    /// The latest report page that was written. The lock also has them written one at a time.
    pub report_page: Mutex<Option<ReportPage>>,
    built_in: OnceCell<BuiltIn>,
}

pub struct ReportPage {
    /// The files that it was made of.
    pub files: Vec<Id>,
    pub html: String,
}

/// How a handler takes the app.
pub type AppState = State<Arc<App>>;

impl App {
    pub fn new(options: Options, database: Database) -> io::Result<Self> {
        Ok(Self {
            rates: Rates::new(options.rate_factor),
            slots: Slots::new(options.rate_factor),
            options,
            database,
            lanes: Lanes::new()?,
            metrics: Metrics::default(),
            report_page: Mutex::default(),
            built_in: OnceCell::new(),
        })
    }

    /// The first call takes about a second, to load every stage.
    pub async fn built_in(&self) -> Answer<&BuiltIn> {
        self.built_in.get_or_try_init(|| self.lanes.built_in_runs.ask(&Job::ListBuiltIn)).await
    }

    /// A built-in stage comes before any copy of it in a pack.
    pub async fn find(&self, subject: &Subject) -> Answer<Option<Listing>> {
        match self.built_in().await?.find(subject) {
            Some(listing) => Ok(Some(listing.clone())),
            None => Ok(self.database.listing(subject).await?),
        }
    }

    pub async fn listing(&self, digest: &Digest) -> Answer<Listing> {
        self.find(&Subject::Digest(digest.clone())).await?.ok_or_else(ServerError::unknown_stage)
    }
}
