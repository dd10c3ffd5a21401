//! The game on a display of its own. It needs Xvfb and xdotool, which `tools/test` installs.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

/// A software renderer compiles shaders slowly.
const PATIENCE: Duration = Duration::from_secs(180);

/// Windows take turns, since each keeps every core busy.
static TURN: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    game: Process,
    _server: Process,
    display: String,
    lines: Receiver<String>,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    /// Starts the game in `home`, and gives its window the keyboard.
    pub fn start(home: &Path, arguments: &[&str]) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp"]).stderr(Stdio::null());
        let (server, number) = spawn(&mut server);
        let display = format!(":{}", number.recv_timeout(PATIENCE).expect("Xvfb names its display"));
        let mut game = Command::new(env!("CARGO_BIN_EXE_tiltway"));
        game.args(arguments).args(["--window", "640x360", "--quality", "low"]).current_dir(home);
        game.env("DISPLAY", &display).env("TILTWAY_HOME", home).env_remove("WAYLAND_DISPLAY");
        let (game, lines) = spawn(&mut game);
        let mut desktop = Self { game, _server: server, display, lines, _turn: turn };
        let focus = format!("search --all --onlyvisible --pid {} --name . windowfocus", desktop.game.0.id());
        desktop.wait_until("a window", |desktop| desktop.try_xdotool(&focus));
        desktop
    }

    /// Such as `keydown Up`.
    pub fn xdotool(&self, commands: &str) {
        assert!(self.try_xdotool(commands), "xdotool {commands}");
    }

    /// The next event of this kind that `--json` prints.
    pub fn event(&self, kind: &str) -> Value {
        self.try_event(kind).unwrap_or_else(|error| panic!("no `{kind}`: {error}"))
    }

    pub fn try_event(&self, kind: &str) -> Result<Value, RecvTimeoutError> {
        loop {
            let line = self.lines.recv_timeout(PATIENCE)?;
            let event: Value = serde_json::from_str(&line).unwrap();
            if event["event"] == kind {
                return Ok(event);
            }
        }
    }

    /// Does something again and again, until an event of this kind is printed.
    pub fn until_event(&self, kind: &str, commands: &str) -> Value {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "there never was `{kind}`");
            self.xdotool(commands);
            thread::sleep(Duration::from_secs(1));
            let mut events = self.lines.try_iter().map(|line| serde_json::from_str::<Value>(&line).unwrap());
            if let Some(event) = events.find(|event| event["event"] == kind) {
                return event;
            }
        }
    }

    pub fn wait_until(&mut self, what: &str, is_there: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_there(self) {
            assert_eq!(self.game.0.try_wait().unwrap(), None, "the game quit before there was {what}");
            assert!(began.elapsed() < PATIENCE, "there never was {what}");
            thread::sleep(Duration::from_millis(200));
        }
    }

    /// Does something again and again, until the game has ended well.
    pub fn until_it_quits(&mut self, commands: &str) {
        let began = Instant::now();
        while self.game.0.try_wait().unwrap().is_none() {
            assert!(began.elapsed() < PATIENCE, "it never quit");
            self.try_xdotool(commands);
        }
        assert!(self.game.0.wait().unwrap().success());
    }

    fn try_xdotool(&self, commands: &str) -> bool {
        let ran = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).output();
        ran.expect("xdotool is installed").status.success()
    }
}

fn spawn(command: &mut Command) -> (Process, Receiver<String>) {
    let spawned = command.stdout(Stdio::piped()).spawn();
    let mut process = Process(spawned.unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program())));
    let output = BufReader::new(process.0.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    (process, lines)
}
