//! All that a server stores. The same SQL runs on SQLite and on PostgreSQL.
//!
//! A transaction locks a player's row before any board's, and boards in the order of their ids, so none deadlock.

mod access;
mod backup;
mod boards;
mod columns;
mod inbox;
mod listings;
mod moderation;
mod packs;
mod players;
mod ranking;
mod runs;
mod samples;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::{AnyArguments, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::query::Query;
use sqlx::{Any, AnyPool, AssertSqlSafe, SqlSafeStr};

pub use access::Role;
pub use backup::{back_up, restore};
pub use boards::BoardKey;
pub use inbox::{InboxRow, MAX_INBOX_BYTES, MOST_INBOX_FILES, StoredLog};
pub use moderation::{Measure, Review};
pub use packs::PackFilter;
pub use players::Signer;
pub use ranking::Place;
pub use runs::{NewLeg, NewRun, OldRun};

/// In order. Their numbers are the versions of the database's format.
const MIGRATIONS: [&str; 2] = [include_str!("migration-1.sql"), include_str!("migration-2.sql")];
/// How long a request waits for a connection before it is told that the database is away.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(5);
const CONNECTIONS: u32 = 8;
/// What is erased is overwritten.
const SQLITE_SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON";

type Transaction = sqlx::Transaction<'static, Any>;

/// Where a database is.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    /// Its URL may hold a password, so it is never printed.
    Postgres(String),
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("the database cannot be opened: {0}")]
    Unreachable(#[from] sqlx::Error),
    #[error("the database is of format {0}, which needs a newer Tiltway")]
    Newer(i64),
    #[error("the database is of format {0}: use the Tiltway that its server runs")]
    OtherFormat(i64),
    #[error("the database cannot be brought up to date: {0}")]
    Migration(MigrateError),
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, std::io::Error),
    #[error("there is no database at {}: `tiltway serve` makes it", .0.display())]
    Missing(PathBuf),
    #[error("{}: it is not a backup", .0.display())]
    NotABackup(PathBuf),
    #[error("{}: it is there already, and is not a backup. Name another file", .0.display())]
    WouldReplace(PathBuf),
    #[error("the database is not empty, so nothing was restored into it")]
    NotEmpty,
}

#[derive(Clone)]
pub struct Database {
    readers: AnyPool,
    /// SQLite takes one writer at a time, so there they queue for one connection.
    writers: AnyPool,
    is_sqlite: bool,
}

#[derive(clap::Args)]
pub struct DatabaseOption {
    /// postgres://USER@HOST/NAME, or sqlite:FILE [default: `server/tiltway.sqlite` in the game's own folder]
    #[arg(long, value_name = "URL")]
    database: Option<Location>,
}

impl DatabaseOption {
    pub fn location(&self) -> Location {
        let in_home = || Location::Sqlite(tiltway::home::folder().join("server/tiltway.sqlite"));
        self.database.clone().unwrap_or_else(in_home)
    }
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.into())),
            Some(("sqlite", path)) if !path.is_empty() => Ok(Self::Sqlite(path.trim_start_matches("//").into())),
            _ => Err("expected postgres://USER@HOST/NAME or sqlite:FILE"),
        }
    }
}

impl Database {
    /// Makes the tables, or brings them up to date.
    pub async fn open(location: &Location) -> Result<Self, OpenError> {
        let database = Self::connect(location).await?;
        database.migrate().await?;
        Ok(database)
    }

    /// Opens a database that is of this build's format already, and changes nothing in it.
    pub async fn open_unchanged(location: &Location) -> Result<Self, OpenError> {
        if let Location::Sqlite(path) = location
            && !path.is_file()
        {
            return Err(OpenError::Missing(path.clone()));
        }
        let database = Self::connect(location).await?;
        let format =
            sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations").fetch_one(&database.readers).await?;
        if format != MIGRATIONS.len() as i64 {
            return Err(OpenError::OtherFormat(format));
        }
        Ok(database)
    }

    async fn connect(location: &Location) -> Result<Self, OpenError> {
        sqlx::any::install_default_drivers();
        match location {
            Location::Sqlite(path) => Self::connect_to_sqlite(path).await,
            Location::Postgres(url) => {
                let pool = pool_options(CONNECTIONS).connect(url).await?;
                Ok(Self { readers: pool.clone(), writers: pool, is_sqlite: false })
            }
        }
    }

    async fn connect_to_sqlite(path: &Path) -> Result<Self, OpenError> {
        if let Some(folder) = path.parent() {
            tiltway::disk::make_private_folder(folder).map_err(|error| OpenError::File(folder.into(), error))?;
        }
        let url = format!("sqlite:{}?mode=rwc", utf8_percent_encode(&path.to_string_lossy(), NON_ALPHANUMERIC));
        let options = |connections| {
            pool_options(connections).test_before_acquire(false).after_connect(|connection, _| {
                Box::pin(async move { sqlx::raw_sql(SQLITE_SETTINGS).execute(connection).await.map(drop) })
            })
        };
        let writers = options(1).connect(&url).await?;
        let readers = options(CONNECTIONS).connect_lazy(&url)?;
        Ok(Self { readers, writers, is_sqlite: true })
    }

    async fn migrate(&self) -> Result<(), OpenError> {
        let mut migrations = Vec::new();
        for (version, sql) in (1..).zip(MIGRATIONS) {
            // A checkout on Windows may have other line endings, which would change the migration's checksum.
            let mut sql = sql.replace('\r', "");
            if !self.is_sqlite {
                sql = sql.replace(" WITHOUT ROWID", "").replace(" BLOB ", " BYTEA ");
            }
            let description = format!("format {version}").into();
            let sql = AssertSqlSafe(sql).into_sql_str();
            migrations.push(Migration::new(version, description, MigrationType::Simple, sql, false));
        }
        Migrator::with_migrations(migrations).run(&self.writers).await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => OpenError::Newer(version),
            error => OpenError::Migration(error),
        })
    }

    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT role FROM tokens").fetch_all(&self.readers).await.map(drop)
    }

    /// The writer closes last, so that it folds SQLite's log into the file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }

    /// Its commit is on the disk before that returns. Every write that is acknowledged goes through here.
    ///
    /// On SQLite it takes the write lock at once, since another process may have the file open too.
    async fn begin(&self) -> sqlx::Result<Transaction> {
        let begin = if self.is_sqlite { "PRAGMA synchronous = FULL; BEGIN IMMEDIATE" } else { "BEGIN" };
        self.writers.begin_with(begin).await
    }

    /// Does one write in a transaction of its own, and gives the number of rows that it changed.
    async fn write(&self, query: Query<'_, Any, AnyArguments>) -> sqlx::Result<u64> {
        let mut transaction = self.begin().await?;
        let done = query.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(done.rows_affected())
    }
}

fn pool_options(connections: u32) -> AnyPoolOptions {
    AnyPoolOptions::new().max_connections(connections).acquire_timeout(CONNECTION_TIMEOUT)
}
