//! Servers, databases and callers on the loopback address. The server's benchmark uses them too.

mod caller;
mod postgres;
mod server;
mod sql;

pub use caller::{Answer, Player, Request, submission};
pub use postgres::Postgres;
pub use server::Server;
pub use sql::Sql;
