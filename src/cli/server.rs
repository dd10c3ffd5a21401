//! The commands that run a server and look after its database.

use std::error::Error;
use std::path::PathBuf;

use serde_json::json;

use super::overwrite::spare_inputs;
use super::{Done, Failure, say};
use crate::server::database::{self, Database, DatabaseOption, Location, Role};
use crate::server::{self, Options};

#[derive(clap::Subcommand)]
pub enum ServerCommand {
    /// Run a server: boards, a catalogue, an inbox for testers' reports, their web pages and the browser build
    Serve(Options),
    /// Make a new token for a server's operator or its inbox. The earlier one stops working
    Token {
        role: Role,
        #[command(flatten)]
        database: DatabaseOption,
    },
    /// Copy a server's database to one file, while it runs
    Backup {
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        database: DatabaseOption,
    },
    /// Fill an empty database from a backup
    Restore {
        backup: PathBuf,
        #[command(flatten)]
        database: DatabaseOption,
    },
    /// A server starts these itself, to check what it is sent.
    #[command(hide = true)]
    Worker {
        #[arg(long)]
        yields: bool,
    },
}

impl ServerCommand {
    pub fn run(self, json: bool) -> Done {
        let print = |fields, words: String| if json { say(fields) } else { say(words) };
        match self {
            Self::Serve(options) => {
                tracing_subscriber::fmt()
                    .json()
                    .flatten_event(true)
                    .with_writer(std::io::stderr)
                    .log_internal_errors(false)
                    .init();
                block_on(server::serve(options, |address| {
                    let url = format!("http://{address}");
                    _ = print(
                        json!({ "event": "listening", "url": url }),
                        format!("Listening at {url}. Ctrl+C stops it."),
                    );
                }))
            }
            Self::Token { role, database } => {
                let token = block_on(new_token(&database.location(), role))?;
                print(json!({ "role": role.name(), "token": token }), token.clone())
            }
            Self::Backup { output, database } => {
                let location = database.location();
                if let Location::Sqlite(file) = &location {
                    spare_inputs(&output, [file.clone(), PathBuf::from(format!("{}-wal", file.display()))])?;
                }
                let rows = block_on(database::back_up(&location, &output))?;
                print(
                    json!({ "file": output.to_string_lossy(), "rows": rows }),
                    format!("Wrote {}. Rows: {rows}.", output.display()),
                )
            }
            Self::Restore { backup, database } => {
                let rows = block_on(database::restore(&backup, &database.location()))?;
                print(json!({ "rows": rows }), format!("Restored. Rows: {rows}."))
            }
            Self::Worker { yields } => Ok(server::work(yields)?),
        }
    }
}

async fn new_token(location: &Location, role: Role) -> Result<String, database::OpenError> {
    let database = Database::open_unchanged(location).await?;
    let token = database.new_token(role).await?;
    database.close().await;
    Ok(token)
}

fn block_on<T, E: Error + 'static>(work: impl Future<Output = Result<T, E>>) -> Result<T, Failure> {
    tokio::runtime::Runtime::new()?.block_on(work).map_err(Failure::online)
}
