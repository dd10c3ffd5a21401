//! A PostgreSQL of its own, in a temporary folder. `tools/test` installs the programs.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// PostgreSQL refuses to run as root, so root runs it as this user.
const NOBODY: u32 = 65_534;
/// It stops by itself after this many seconds, even if its test is killed.
const LIFETIME: &str = "900";

pub struct Postgres {
    folder: TempDir,
    port: String,
    process: Option<Child>,
}

impl Postgres {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(folder.path(), Some(NOBODY), None).unwrap();
        }
        let mut postgres = Self { folder, port: String::new(), process: None };
        let options = ["--no-sync", "--auth=trust", "--username=tiltway", "--encoding=UTF8", "--locale=C", "data"];
        let made = postgres.command(&program("initdb")).args(options).status();
        assert!(made.expect("PostgreSQL is installed").success(), "initdb failed");
        postgres.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        postgres.start();
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://tiltway@127.0.0.1:{}/postgres", self.port)
    }

    pub fn start(&mut self) {
        let mut command = self.command(Path::new("timeout"));
        command.args(["--signal=QUIT", LIFETIME]).arg(program("postgres"));
        command.args(["-D", "data", "-h", "127.0.0.1", "-p", &self.port, "-k", ""]);
        self.process = Some(command.spawn().unwrap());
        while !self.command(&program("pg_isready")).args(["-d", &self.url()]).status().unwrap().success() {
            assert_eq!(self.process.as_mut().unwrap().try_wait().unwrap(), None, "PostgreSQL did not start");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// It stops at once, as in a crash.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = self.command(&program("pg_ctl")).args(["stop", "-D", "data", "-m", "immediate"]).status();
            _ = process.wait();
        }
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).stdout(Stdio::null()).stderr(Stdio::null());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Debian keeps these off the path.
fn program(name: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let found =
        versions.map(|version| version.path().join("bin")).filter(|folder| folder.join("initdb").is_file()).max();
    found.unwrap_or_default().join(name)
}
