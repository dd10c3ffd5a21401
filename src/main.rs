//! The `tiltway` command, and the game itself.

mod cli;
mod shipped;

fn main() -> std::process::ExitCode {
    cli::main()
}
