//! Requests to a server. Make them only in a [`Task::over_network`](super::Task::over_network).

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

#[cfg(not(web))]
use desktop::{SystemHttp, offered_address};
#[cfg(web)]
use web::{SystemHttp, offered_address};

use crate::online::ServerAddress;

pub type Client = crate::online::Client<SystemHttp>;

pub fn client(server: &ServerAddress) -> Client {
    Client::new(SystemHttp, server.clone())
}

/// The server that this build suggests. It is not asked anything until the player agrees.
pub fn offered_server() -> Option<ServerAddress> {
    offered_address().or(option_env!("TILTWAY_SERVER").map(String::from))?.parse().ok()
}
