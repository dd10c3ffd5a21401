//! `tiltway player`.

use std::path::{Path, PathBuf};

use serde_json::json;
use tiltway::source::{Disk, Files, decode};

use super::{ServerOption, edit_account, player_key};
use crate::cli::{Done, Failure, about, say};
use crate::online::PlayerKey;

const MAX_KEY_FILE_BYTES: u64 = 4096;

/// Your key and your name. With no command it prints your id, which is your friend code
#[derive(clap::Args)]
pub struct PlayerCommand {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    server: ServerOption,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Set the name that a server shows for you
    Name { name: String },
    /// Print your secret key, to move it to another device
    Key,
    /// Play as the key that is in a text file. The present one is kept among the account's former keys
    Import { file: PathBuf },
    /// Erase your name, runs, packs, ratings and reports from a server
    Erase {
        /// It cannot be undone, so it needs this
        #[arg(long, required = true)]
        yes: bool,
    },
}

impl PlayerCommand {
    pub async fn run(&self, json: bool) -> Done {
        let print = |fields, words: String| if json { say(fields) } else { say(words) };
        match &self.action {
            None => {
                let id = player_key()?.id();
                print(json!({ "id": id }), id.to_string())
            }
            Some(Action::Key) => {
                let key = player_key()?.to_text();
                print(json!({ "key": key }), key.clone())
            }
            Some(Action::Import { file }) => {
                let key = read_key(file)?;
                let id = key.id();
                edit_account(|account| account.replace_key(key))?;
                print(json!({ "id": id }), format!("You are now the player {id}."))
            }
            Some(Action::Name { name }) => {
                let player = self.server.client()?.rename(&player_key()?, name).await?;
                print(json!(player), format!("Others see you as {}.", player.name))
            }
            Some(Action::Erase { .. }) => {
                let client = self.server.client()?;
                let key = player_key()?;
                client.erase(&key).await?;
                // The game would otherwise send the player's next goal or report there.
                edit_account(|account| account.forget(&client.server))?;
                print(
                    json!({ "erased": key.id() }),
                    format!("{} holds nothing on the player {}.", client.server.host(), key.id()),
                )
            }
        }
    }
}

fn read_key(file: &Path) -> Result<PlayerKey, Failure> {
    if file.to_string_lossy().parse::<PlayerKey>().is_ok() {
        return Err(Failure::online(
            "put the key in a text file, and name that. A shell keeps what is typed in its history",
        ));
    }
    let bytes = Disk.read(file, MAX_KEY_FILE_BYTES).map_err(|error| about(file, error))?;
    let (text, _) = decode(&bytes);
    text.parse().map_err(|error| about(file, error))
}
