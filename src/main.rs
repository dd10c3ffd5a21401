//! The `tiltway` command, and the game itself.

mod cli;
#[cfg(feature = "game")]
mod game;
mod runs;
mod shipped;

fn main() -> std::process::ExitCode {
    cli::main()
}
