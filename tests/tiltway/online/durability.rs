//! Kills, outages, stops and backups.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tiltway::math::Random;
use tiltway::replay::Replay;

use super::Site;
use super::harness::{Player, Request, submission};
use super::runs::pushed;
use super::site::{text, wait_until};

on_each_database!(killed_a_hundred_times_under_load_it_loses_nothing_that_it_acknowledged);

const KILLS: usize = 100;
const CALLERS: usize = 4;
/// Each player sends this many runs, each quicker than the last.
const RUNS_A_PLAYER: usize = 3;

fn killed_a_hundred_times_under_load_it_loses_nothing_that_it_acknowledged(mut site: Site) {
    let stage = site.lane();
    let digest = stage.digest();
    let runs: Vec<_> = (0..30).map(|step| pushed(&stage, 0.4 + 0.02 * f64::from(step))).collect();
    let sent = AtomicUsize::new(0);
    let acknowledged = Mutex::new(Vec::new());
    let mut random = Random::new(17);
    let mut kills = 0;
    while kills < KILLS {
        let count_before = acknowledged.lock().unwrap().len();
        let urls: Vec<_> = site.servers.iter().map(|server| server.url.clone()).collect();
        let call_until_it_dies = |url: &str| loop {
            let number = sent.fetch_add(1, Ordering::Relaxed);
            let player = Player::new(number / RUNS_A_PLAYER);
            let request = submission(&digest, &[&runs[number % runs.len()]], 0.0).signed(&player, url);
            let Ok(answer) = request.try_send(url) else { return };
            acknowledged.lock().unwrap().push((player.id, answer.json()));
        };
        std::thread::scope(|scope| {
            let callers: Vec<_> =
                urls.iter().cycle().take(CALLERS).map(|url| scope.spawn(|| call_until_it_dies(url))).collect();
            wait_until("it was under load", || {
                acknowledged.lock().unwrap().len() > count_before + 2
                    || callers.iter().all(|caller| caller.is_finished())
            });
            // With two servers, one goes on while the other has just died.
            while let Some(server) = site.servers.pop() {
                std::thread::sleep(Duration::from_micros(random.word() % 40_000));
                drop(server);
                kills += 1;
            }
        });
        site.restart();
    }

    let mut entries = Vec::new();
    let mut page = site.board(&stage, "limit=200");
    loop {
        entries.extend(page["entries"].as_array().unwrap().clone());
        let Some(next) = page["next"].as_str() else { break };
        page = site.board(&stage, &format!("limit=200&after={next}"));
    }
    assert_eq!(page["count"], entries.len());
    assert!((1..).zip(&entries).all(|(rank, entry)| entry["rank"] == rank));
    let times: BTreeMap<_, _> = entries.iter().map(|entry| (text(&entry["player"]), entry["time"].as_f64())).collect();
    let acknowledged = acknowledged.into_inner().unwrap();
    assert!(acknowledged.len() > KILLS);
    for (player, receipt) in &acknowledged {
        assert!(times[player] <= receipt["time"].as_f64(), "{receipt} was lost");
        let ghost = site.get(&format!("/api/runs/{}/legs/0", text(&receipt["run"]))).body;
        assert_eq!(Replay::from_bytes(&ghost).unwrap().header.time, receipt["best_time"]);
    }
}

#[test]
fn with_its_database_away_it_says_so_and_then_recovers() {
    let mut site = Site::on_postgres();
    let stage = site.lane();
    let [before, after] = ["before", "after"].map(Player::new);
    site.submit(&before, &stage, &pushed(&stage, 1.0)).json();
    site.postgres.as_mut().unwrap().stop();
    std::thread::scope(|scope| {
        scope.spawn(|| site.submit(&after, &stage, &pushed(&stage, 0.5)).assert_refused(503, "database is away"));
        for route in ["/health", "/packs"] {
            scope.spawn(|| site.get(route).assert_refused(503, "database is away"));
        }
    });
    site.postgres.as_mut().unwrap().start();
    site.submit(&after, &stage, &pushed(&stage, 0.5)).json();
    assert_eq!(site.ranking(&stage), [before.id, after.id]);
}

#[test]
fn told_to_stop_it_finishes_the_request_in_hand() {
    let mut site = Site::on_sqlite();
    let stage = site.lane();
    let metrics = site.send(Request::get("/metrics").token(&site.token("operator"))).text();
    assert!(metrics.contains("tiltway_requests_total{route=\"/api/packs\",status=\"200\"} 1\n"), "{metrics}");
    let host = site.url().trim_start_matches("http://").to_owned();
    let player = Player::new("player");
    let Request { target, headers, body, .. } =
        submission(&stage.digest(), &[&pushed(&stage, 1.0)], 0.0).signed(&player, &host);
    let mut stream = TcpStream::connect(&host).unwrap();
    let headers = format!("Host: {host}\r\n{}: {}\r\nContent-Length: {}", headers[0].0, headers[0].1, body.len());
    write!(stream, "POST {target} HTTP/1.1\r\n{headers}\r\nExpect: 100-continue\r\n\r\n").unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    kill_process(Pid::from_child(&site.servers[0].process), Signal::TERM).unwrap();
    wait_until("it took no new connection", || TcpStream::connect(&host).is_err());
    stream.write_all(&body).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    assert!(site.servers[0].process.wait().unwrap().success());

    let log = std::fs::read_to_string(site.folder.path("server-0/server.log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["route"] == "/api/boards/{digest}/runs" && line["status"] == 200), "{log}");
    assert!(!log.contains(&player.id));
}

#[test]
fn a_backup_moves_a_running_server_to_the_other_database_and_back() {
    let first = Site::on_sqlite();
    let stage = first.lane();
    let player = Player::new("player");
    let run = text(&first.submit(&player, &stage, &pushed(&stage, 0.5)).json()["run"]);
    let token = first.token("operator");
    let pack = text(&first.get("/api/packs").json()["packs"][0]["id"]);
    let routes = [
        format!("/api/boards/{}", stage.digest()),
        format!("/api/runs/{run}/legs/0"),
        format!("/api/downloads/{pack}"),
    ];
    let contents = |site: &Site| routes.each_ref().map(|route| site.get(route).text());

    let file = first.folder.path("backups/today.sqlite");
    let sites = [Site::on_postgres(), Site::on_sqlite()];
    for (from, to) in [&first, &sites[0]].into_iter().zip(&sites) {
        first.folder.run(&format!("backup -o {} --database {} --json", file.display(), from.database())).json();
        let restore = format!("restore {} --database {} --json", file.display(), to.database());
        first.folder.run(&restore).json();
        first.folder.run(&restore).assert_fails(1, "not empty");
        assert_eq!(contents(to), contents(&first));
        to.send(Request::get("/metrics").token(&token)).text();
    }
    assert_eq!(std::fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    assert_eq!(sites[1].submit(&Player::new("later"), &stage, &pushed(&stage, 0.5)).json()["rank"], 2);
    first
        .folder
        .run(&format!("backup -o tiltway.sqlite --database {}", first.database()))
        .assert_fails(1, "would replace");
    for command in ["backup -o none.sqlite", "token operator"] {
        first.folder.run(command).assert_fails(1, "there is no database");
    }
    first.folder.write("stage.toml", "format = 1");
    for command in ["backup -o stage.toml", "restore stage.toml"] {
        first.folder.run(&format!("{command} --database {}", first.database())).assert_fails(1, "not a backup");
    }
    assert_eq!(std::fs::read(first.folder.path("stage.toml")).unwrap(), b"format = 1");
}
