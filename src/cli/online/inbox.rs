//! `tiltway inbox`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::ServerOption;
use crate::cli::{Done, Failure, say, write_file};
use crate::online::ClientError;

const TOKEN_VARIABLE: &str = "TILTWAY_INBOX_TOKEN";

/// Fetch testers' reports and logs from a server, for `report` and `watch`. It reads $TILTWAY_INBOX_TOKEN
#[derive(clap::Args)]
pub struct InboxCommand {
    /// Where to write them. A file that is there already is not fetched again
    #[arg(short, long, value_name = "FOLDER", default_value = "playtests")]
    output: PathBuf,
    /// Remove each from the server, once it is in the folder
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    server: ServerOption,
}

impl InboxCommand {
    pub async fn run(&self, json: bool) -> Done {
        let client = self.server.client()?;
        let token = std::env::var(TOKEN_VARIABLE)
            .map_err(|_| Failure::online(format!("set {TOKEN_VARIABLE} to the inbox token")))?;
        let token = token.trim();
        let files = client.inbox(token).await?;
        let mut fetched = 0;
        for file in &files {
            let path = self.output.join(file.name());
            if !path.metadata().is_ok_and(|there| there.len() == file.bytes) {
                let Some(bytes) = unless_gone(async || client.inbox_file(token, &file.id).await).await? else {
                    continue;
                };
                write_file(&path, &bytes)?;
                fetched += 1;
            }
            if self.remove {
                unless_gone(async || client.remove_from_inbox(token, &file.id).await).await?;
            }
        }
        if json {
            return say(json!({ "folder": self.output.to_string_lossy(), "files": files.len(), "fetched": fetched }));
        }
        say(format_args!("Files in the inbox: {}. New in {}: {fetched}.", files.len(), self.output.display()))
    }
}

/// Gives None if the file has gone. A log does when its tester sends more, and a longer one takes its place.
async fn unless_gone<T>(request: impl AsyncFn() -> Result<T, ClientError>) -> Result<Option<T>, ClientError> {
    let mut answer = request().await;
    // A full inbox has more files than a server gives one caller at once.
    if matches!(answer, Err(ClientError::Refused { status: 429, .. })) {
        std::thread::sleep(Duration::from_secs(2));
        answer = request().await;
    }
    match answer {
        Err(error) if error.is_not_found() => Ok(None),
        answer => answer.map(Some),
    }
}
