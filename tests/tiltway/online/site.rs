//! The servers of one test, with their database.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use tiltway::pack::Pack;
use tiltway::replay::Replay;
use tiltway::stage::Stage;

use super::harness::{Answer, Player, Postgres, Request, Server, Sql, submission};
use super::runs::{lane_text, pushed, stage_of};
use crate::common::{Output, Sandbox};

/// It only ends a test that has hung.
const PATIENCE: Duration = Duration::from_secs(300);
/// Tests of anything but the limits on rate must not meet them.
const WITH_ROOM: [&str; 2] = ["--rate-factor", "10000"];

pub struct Site {
    pub servers: Vec<Server>,
    pub postgres: Option<Postgres>,
    pub folder: Sandbox,
    calls: AtomicUsize,
}

impl Site {
    pub fn on_sqlite() -> Self {
        Self::start(None)
    }

    pub fn on_postgres() -> Self {
        Self::start(Some(Postgres::new()))
    }

    fn start(postgres: Option<Postgres>) -> Self {
        let mut site = Self { servers: Vec::new(), postgres, folder: Sandbox::new(), calls: AtomicUsize::new(0) };
        site.restart();
        site
    }

    /// Kills every server, and starts as many again.
    pub fn restart(&mut self) {
        self.restart_with(&WITH_ROOM);
    }

    pub fn restart_with(&mut self, arguments: &[&str]) {
        self.servers.clear();
        let count = if self.postgres.is_some() { 2 } else { 1 };
        let database = self.database();
        let arguments = [&["--database", &database], arguments].concat();
        let start = |number| Server::start(&self.folder.path(&format!("server-{number}")), &arguments);
        // They start together, so they race to make the tables.
        self.servers = std::thread::scope(|scope| {
            let starting: Vec<_> = (0..count).map(|number| scope.spawn(move || start(number))).collect();
            starting.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
    }

    pub fn database(&self) -> String {
        let sqlite = || format!("sqlite:{}", self.folder.path("tiltway.sqlite").display());
        self.postgres.as_ref().map_or_else(sqlite, Postgres::url)
    }

    pub fn sql(&self) -> Sql {
        Sql::connect(&self.database())
    }

    /// The servers take turns, so each must see what the other has just stored.
    pub fn url(&self) -> &str {
        &self.servers[self.calls.fetch_add(1, Ordering::Relaxed) % self.servers.len()].url
    }

    #[track_caller]
    pub fn send(&self, request: Request) -> Answer {
        request.send(self.url())
    }

    #[track_caller]
    pub fn get(&self, target: &str) -> Answer {
        self.send(Request::get(target))
    }

    #[track_caller]
    pub fn send_as(&self, player: &Player, request: Request) -> Answer {
        let url = self.url();
        request.signed(player, url).send(url)
    }

    /// Runs `tiltway` on one person's device, with `--server` and `--json`.
    pub fn command(&self, device: &str, arguments: &str) -> Output {
        let home = self.folder.path(device);
        let arguments = format!("{arguments} --server {} --json", self.url());
        self.folder.run_with(&arguments, &[("TILTWAY_HOME", home.to_str().unwrap())])
    }

    pub fn token(&self, role: &str) -> String {
        text(&self.folder.run(&format!("token {role} --database {} --json", self.database())).json()["token"])
    }

    /// A pack of these files, with a proof of each stage that pushing forward wins. It is named after the first.
    pub fn pack(&self, files: &[(&str, &str)]) -> Vec<u8> {
        let folder = Sandbox::new();
        for (name, text) in files {
            folder.write(name, text);
            if !text.contains("course") {
                folder.write(&name.replace(".toml", ".replay"), pushed(&stage_of(text), 0.9).to_bytes());
            }
        }
        let paths: Vec<_> = files.iter().map(|(name, _)| folder.path(name)).collect();
        let (pack, _) = Pack::gather(&paths).unwrap();
        pack.to_bytes().unwrap()
    }

    #[track_caller]
    pub fn upload(&self, player: &Player, pack: Vec<u8>) -> Answer {
        self.send_as(player, Request::new("POST", "/api/packs").body(pack))
    }

    /// Gives the pack's id.
    #[track_caller]
    pub fn publish(&self, player: &Player, files: &[(&str, &str)]) -> String {
        text(&self.upload(player, self.pack(files)).json()["id"])
    }

    /// A stage that a designer has published.
    pub fn lane(&self) -> Stage {
        let lane = lane_text("Lane", 40);
        self.publish(&Player::new("designer"), &[("lane.toml", &lane)]);
        stage_of(&lane)
    }

    #[track_caller]
    pub fn submit(&self, player: &Player, stage: &Stage, replay: &Replay) -> Answer {
        self.send_as(player, submission(&stage.digest(), &[replay], 0.0))
    }

    #[track_caller]
    pub fn rename(&self, player: &Player, name: &str) -> Answer {
        let body = serde_json::json!({ "name": name }).to_string();
        self.send_as(player, Request::new("PUT", &format!("/api/players/{}", player.id)).body(body))
    }

    /// `query` is added to the address.
    #[track_caller]
    pub fn board(&self, stage: &Stage, query: &str) -> Value {
        self.get(&format!("/api/boards/{}?{query}", stage.digest())).json()
    }

    /// The players of a stage's plain board, whose ranks and count must agree with their order.
    #[track_caller]
    pub fn ranking(&self, stage: &Stage) -> Vec<String> {
        let board = self.board(stage, "limit=200");
        let players = column(&board["entries"], "player");
        let ranks: Vec<_> = (1..=players.len()).map(|rank| rank.to_string()).collect();
        assert_eq!((column(&board["entries"], "rank"), &board["count"]), (ranks, &players.len().into()));
        players
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// One field of each item of a list, as text.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < PATIENCE, "it never came about that {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
