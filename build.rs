//! Names the build, gives it its icon on Windows, and has it made again when an embedded file is added or removed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Windows gives the main thread 1 or 2 MiB of stack. The program is tested with the 8 MiB of Linux.
fn enlarge_windows_stack() {
    const BYTES: usize = 8 << 20;
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}");
    } else if target.contains("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}");
    }
}

/// The commit that `cargo package` noted.
fn packaged_commit() -> Option<String> {
    let noted = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(noted.split('"').skip_while(|&word| word != "sha1").nth(2)?.get(..9)?.to_owned())
}

/// The commit that is checked out. It also has the package built again when that changes.
fn checked_out_commit() -> Option<String> {
    // An unpacked crate may lie inside somebody else's repository.
    if !Path::new(".git").exists() {
        return None;
    }
    if let Some(log) = git(&["rev-parse", "--git-path", "logs/HEAD"])
        && Path::new(&log).exists()
    {
        println!("cargo::rerun-if-changed={log}");
    }
    git(&["rev-parse", "--short=9", "HEAD"])
}

/// The icon, name and version that Explorer and the task manager show.
fn embed_windows_resources() {
    let mut resources = winresource::WindowsResource::new();
    resources.set_icon("assets/icon/tiltway.ico");
    resources.set("ProductName", "Tiltway");
    resources.set("FileDescription", "Tiltway");
    // The game works without them, so a missing resource compiler stops only `tools/release`.
    if let Err(error) = resources.compile() {
        println!("cargo::warning=the program will have no icon, since windres or rc.exe failed: {error}");
    }
}

/// Pictures and proofs would add a third to a browser's first download. Empty files keep their names.
fn copy_for_the_web(folder: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir_all(copy)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if path.is_dir() {
            copy_for_the_web(&path, &copy.join(entry.file_name()))?;
        } else if path.extension().is_some_and(|extension| extension == "jpg" || extension == "replay") {
            fs::write(copy.join(entry.file_name()), [])?;
        } else {
            fs::copy(&path, copy.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn main() {
    // `#[cfg(web)]` marks code that is for a browser.
    println!("cargo::rustc-check-cfg=cfg(web)");
    // `#[cfg(server)]` marks code that is for the feature `online`, which a browser cannot have.
    println!("cargo::rustc-check-cfg=cfg(server)");
    let is_for_the_web = std::env::var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown");
    if !is_for_the_web && std::env::var_os("CARGO_FEATURE_ONLINE").is_some() {
        println!("cargo::rustc-cfg=server");
    }
    if is_for_the_web {
        println!("cargo::rustc-cfg=web");
        let copy = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it")).join("stages");
        _ = fs::remove_dir_all(&copy);
        copy_for_the_web(Path::new("stages"), &copy).expect("the stages can be copied");
    }
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        embed_windows_resources();
    }
    for folder in ["stages", "goal_db", "assets"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    enlarge_windows_stack();
    println!("cargo::rerun-if-env-changed=TILTWAY_CHANNEL");
    let channel = std::env::var("TILTWAY_CHANNEL").unwrap_or_else(|_| "dev".into());
    let commit = checked_out_commit().or_else(packaged_commit).unwrap_or_else(|| "no commit".into());
    println!("cargo::rustc-env=TILTWAY_BUILD={} ({channel}, {commit})", env!("CARGO_PKG_VERSION"));
}
