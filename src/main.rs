//! The `tiltway` command, and the game itself.

#[cfg(not(web))]
mod cli;
#[cfg(feature = "game")]
mod game;
mod runs;
mod shipped;

#[cfg(not(web))]
fn main() -> std::process::ExitCode {
    cli::main()
}

/// A page's workers load this program too, so it does nothing until the page calls `play`.
#[cfg(web)]
fn main() {}
