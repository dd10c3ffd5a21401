//! Names the build, and has it made again when an embedded file is added or removed.

use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The commit that `cargo package` noted.
fn packaged_commit() -> Option<String> {
    let noted = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(noted.split('"').skip_while(|&word| word != "sha1").nth(2)?.get(..9)?.to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=stages\ncargo::rerun-if-changed=goal_db\ncargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-env-changed=TILTWAY_CHANNEL");
    let channel = std::env::var("TILTWAY_CHANNEL").unwrap_or_else(|_| "dev".into());
    // An unpacked crate may lie inside somebody else's repository.
    let is_checkout = std::path::Path::new(".git").exists();
    if let Some(log) =
        git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| is_checkout && std::path::Path::new(log).exists())
    {
        println!("cargo::rerun-if-changed={log}");
    }
    let commit = git(&["rev-parse", "--short=9", "HEAD"]).filter(|_| is_checkout).or_else(packaged_commit);
    let commit = commit.unwrap_or_else(|| "no commit".into());
    println!("cargo::rustc-env=TILTWAY_BUILD={} ({channel}, {commit})", env!("CARGO_PKG_VERSION"));
}
