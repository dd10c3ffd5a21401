//! The `tiltway` command, and the game itself.

#[cfg(not(web))]
mod cli;
#[cfg(feature = "client")]
mod clock;
#[cfg(feature = "game")]
mod game;
#[cfg(feature = "client")]
#[cfg_attr(
    not(all(server, feature = "game")),
    allow(dead_code, unused_imports, reason = "each build uses a part of it")
)]
mod online;
#[cfg(not(web))]
mod played_stages;
mod runs;
#[cfg(server)]
mod server;
mod shipped;

#[cfg(not(web))]
fn main() -> std::process::ExitCode {
    cli::main()
}

/// A page's workers load this program too, so it does nothing until the page calls `play`.
#[cfg(web)]
fn main() {}
