//! The server, from outside: through its API, its pages and the commands that call it.

/// Makes two tests of each function: on SQLite, and on two servers that share a PostgreSQL.
macro_rules! on_each_database {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test(crate::online::Site::on_sqlite()) })*
        }
        mod postgres {
            $(#[test] fn $test() { super::$test(crate::online::Site::on_postgres()) })*
        }
    };
}

mod access;
mod arenas;
mod boards;
mod catalogue;
mod durability;
mod formats;
pub mod harness;
mod inbox;
mod moderation;
mod pages;
mod players;
pub mod runs;
mod site;
mod uploads;

pub use site::{Site, wait_until};
