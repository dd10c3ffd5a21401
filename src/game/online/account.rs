//! The player's key, and the servers that they have agreed to use.

use bevy::prelude::*;

use crate::game::platform::Storage;
use crate::game::platform::network::{self, Client};
use crate::game::toast::Toast;
use crate::online::api::{MOST_FRIENDS, Player};
use crate::online::{Account, Id, PlayerKey, ServerAddress};

pub(super) fn plugin(app: &mut App) {
    let storage = app.world().resource::<Storage>().clone();
    let opened = storage.open_account();
    app.insert_resource(Online { account: opened.document, offered: network::offered_server(), storage });
    app.add_observer(take_saved_account);
    if let Some(notice) = opened.notice {
        app.add_systems(Startup, move |mut commands: Commands| commands.trigger(Toast::new(&notice)));
    }
}

#[derive(Resource)]
pub struct Online {
    /// As its file has it. So a key is never used before it is stored.
    account: Account,
    /// The server that the build names, or that handed out the page.
    pub offered: Option<ServerAddress>,
    storage: Storage,
}

/// The account names another server for its boards, or none, or has another key.
#[derive(Event)]
pub(super) struct PlayerChanged;

#[derive(Event)]
struct AccountSaved(Account);

impl Online {
    pub fn account(&self) -> &Account {
        &self.account
    }

    /// The change shows in a later frame, once it is stored.
    pub fn change(&self, change: impl FnOnce(&mut Account) + Send + 'static) {
        self.storage.queue(|storage, replies| match storage.change_account(change) {
            Ok(opened) => {
                if let Some(notice) = opened.notice {
                    replies.notify(notice);
                }
                replies.trigger(AccountSaved(opened.document));
            }
            Err(error) => replies.notify(error.to_string()),
        });
    }

    pub fn add_friend(&self, commands: &mut Commands, friend: Player) {
        if self.account.friends.len() >= MOST_FRIENDS {
            commands.trigger(Toast::new(format!("You are at the limit of {MOST_FRIENDS} friends.")));
        } else {
            self.change(move |account| account.add_friend(friend.id, friend.name));
        }
    }

    pub fn has_joined(&self) -> bool {
        self.account.server.is_some()
    }

    /// For the server that the player has joined.
    pub fn client(&self) -> Option<Client> {
        self.account.server.as_ref().map(network::client)
    }

    /// The same, with the key that signs for the player.
    pub fn signing_client(&self) -> Option<(Client, PlayerKey)> {
        self.client().zip(self.account.key.clone())
    }

    pub fn player(&self) -> Option<Id> {
        self.account.key.as_ref().map(PlayerKey::id)
    }

    /// The offered server, while the player has neither joined one nor said no to it.
    pub fn unanswered_offer(&self) -> Option<&ServerAddress> {
        self.offered
            .as_ref()
            .filter(|&offered| self.account.server.is_none() && self.account.declined.as_ref() != Some(offered))
    }

    /// Where a tester's reports go, or would go if they agreed.
    pub fn possible_inbox(&self) -> Option<&ServerAddress> {
        self.account.inbox.as_ref().or(self.offered.as_ref()).or(self.account.server.as_ref())
    }
}

fn take_saved_account(saved: On<AccountSaved>, mut commands: Commands, mut online: ResMut<Online>) {
    let account = &saved.0;
    if account.server != online.account.server || account.key != online.account.key {
        commands.trigger(PlayerChanged);
    }
    online.account = account.clone();
}
