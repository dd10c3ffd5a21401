//! The commands that talk to a server.

mod boards;
mod inbox;
mod packs;
mod player;

use tiltway::pausing::run_through;

use super::console::warn;
use super::{Done, Failure};
use crate::online::{Account, BlockingHttp, ClientError, PlayerKey, ServerAddress, change_account};

type Client = crate::online::Client<BlockingHttp>;

#[derive(clap::Subcommand)]
pub enum OnlineCommand {
    Submit(boards::SubmitCommand),
    Board(boards::BoardCommand),
    Publish(packs::PublishCommand),
    Download(packs::DownloadCommand),
    Withdraw(packs::WithdrawCommand),
    Player(player::PlayerCommand),
    Inbox(inbox::InboxCommand),
}

impl OnlineCommand {
    pub fn run(&self, json: bool) -> Done {
        run_through(async {
            match self {
                Self::Submit(submit) => submit.run(json).await,
                Self::Board(board) => board.run(json).await,
                Self::Publish(publish) => publish.run(json).await,
                Self::Download(download) => download.run(json).await,
                Self::Withdraw(withdraw) => withdraw.run(json).await,
                Self::Player(player) => player.run(json).await,
                Self::Inbox(inbox) => inbox.run(json).await,
            }
        })
    }
}

#[derive(clap::Args)]
struct ServerOption {
    /// The server's address [default: the one that the game has joined]
    #[arg(long, value_name = "URL", global = true)]
    server: Option<ServerAddress>,
}

#[derive(Debug, thiserror::Error)]
#[error("name a server with --server, or join one in the game")]
struct NoServer;

impl ServerOption {
    fn client(&self) -> Result<Client, Failure> {
        let server = match &self.server {
            Some(server) => server.clone(),
            None => edit_account(|_| {})?.server.ok_or_else(|| Failure::online(NoServer))?,
        };
        Ok(Client::new(BlockingHttp, server))
    }
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        Self::online(error)
    }
}

fn edit_account(change: impl FnOnce(&mut Account)) -> Result<Account, Failure> {
    let opened = change_account(&tiltway::home::folder(), change).map_err(Failure::online)?;
    if let Some(notice) = opened.notice {
        warn(notice);
    }
    Ok(opened.document)
}

/// It is made the first time that it is needed.
fn player_key() -> Result<PlayerKey, Failure> {
    let account = edit_account(Account::ensure_key)?;
    Ok(account.key.expect("it has just been made"))
}
