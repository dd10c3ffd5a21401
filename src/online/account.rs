//! What a device keeps for playing online. It is apart from the settings, since those go into reports and exports.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tiltway::disk;
use tiltway::save::{Opened, SaveDocument, SaveError, Store};

use super::address::ServerAddress;
use super::ids::Id;
use super::key::PlayerKey;
use super::spool::Spool;

/// Within the home folder.
const FOLDER: &str = "online";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// None until it is first needed.
    pub key: Option<PlayerKey>,
    /// Those that were replaced. They are kept, since a key that is lost cannot be made again.
    pub former_keys: Vec<PlayerKey>,
    /// Where runs go. The game uses no network while this and `inbox` are None.
    pub server: Option<ServerAddress>,
    /// A server that the build offered, and that the player did not want.
    pub declined: Option<ServerAddress>,
    /// Where the tester agreed to send their reports and their log.
    pub inbox: Option<ServerAddress>,
    pub friends: Vec<Friend>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Friend {
    pub player: Id,
    /// As it was when they were added.
    pub name: String,
}

#[derive(Debug, thiserror::Error)]
pub enum AccountError {
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error("Cannot make {path}: {1}.", path = .0.display())]
    Folder(PathBuf, io::Error),
}

impl SaveDocument for Account {
    const NAME: &'static str = "account";
    const FORMAT: u32 = 1;

    fn absorb(&mut self, newer: &Self) {
        self.clone_from(newer);
    }
}

impl Account {
    pub fn ensure_key(&mut self) {
        self.key.get_or_insert_with(PlayerKey::random);
    }

    pub fn join(&mut self, server: ServerAddress) {
        self.ensure_key();
        self.server = Some(server);
    }

    pub fn leave(&mut self) {
        self.declined = self.server.take().or(self.declined.take());
    }

    pub fn replace_key(&mut self, key: PlayerKey) {
        self.former_keys.extend(self.key.take());
        self.former_keys.retain(|former| *former != key);
        self.key = Some(key);
    }

    /// Sends that server nothing more.
    pub fn forget(&mut self, server: &ServerAddress) {
        if self.server.as_ref() == Some(server) {
            self.leave();
        }
        self.inbox.take_if(|inbox| inbox == server);
    }

    pub fn add_friend(&mut self, player: Id, name: String) {
        self.remove_friend(&player);
        self.friends.push(Friend { player, name });
    }

    pub fn remove_friend(&mut self, player: &Id) {
        self.friends.retain(|friend| friend.player != *player);
    }

    pub fn has_friend(&self, player: &Id) -> bool {
        self.friends.iter().any(|friend| friend.player == *player)
    }
}

/// The spool is beside the account.
pub fn spool_in(home: &Path) -> Spool {
    Spool::at(home.join(FOLDER).join("spool"))
}

pub fn open_account(home: &Path) -> Opened<Account> {
    Store::new(home.join(FOLDER)).open()
}

/// Changes the account as its file has it, and gives what the file then holds.
///
/// What waits in the spool was meant for one server, so it is discarded if the account stops naming that one.
pub fn change_account(home: &Path, change: impl FnOnce(&mut Account)) -> Result<Opened<Account>, AccountError> {
    let folder = home.join(FOLDER);
    disk::make_private_folder(&folder).map_err(|error| AccountError::Folder(folder.clone(), error))?;
    let changed = Store::new(folder).change(|account: &mut Account| {
        let before = account.clone();
        change(account);
        if account.server != before.server {
            spool_in(home).discard_runs();
        }
        if account.inbox != before.inbox {
            spool_in(home).discard_reports_and_log();
        }
    });
    Ok(changed?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_of_format_one_still_opens_whole() {
        let home = tempfile::tempdir().unwrap();
        let kept = include_str!("../../tests/formats/account-1.json");
        disk::write_atomically(&home.path().join("online/account.json"), kept.as_bytes()).unwrap();
        let account = change_account(home.path(), Account::ensure_key).unwrap().document;
        assert!(kept.contains(&account.key.unwrap().to_text()));
        let servers = [account.server, account.inbox].map(|server| server.unwrap().to_string());
        assert_eq!(servers, ["https://tiltway.example", "http://127.0.0.1:7878"]);
        assert_eq!(account.friends[0].name, "A friend");
    }
}
