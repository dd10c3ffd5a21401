//! Testers' reports and logs, and the page of them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tiltway::playtest::{Log, Report};
use tiltway::stage::Stage;

use super::Site;
use super::harness::{Answer, Player, Request};
use super::runs::pushed;
use super::site::text;
use crate::common::repository;

on_each_database!(the_page_follows_what_arrives_and_the_command_fetches_it);

pub fn report(stage: &Stage, note: &str) -> Vec<u8> {
    let mut report = Report::new("test build", Some(pushed(stage, 1.0)));
    report.details.note = note.into();
    report.to_bytes()
}

#[track_caller]
pub fn send_to_inbox(site: &Site, tester: &Player, file: Vec<u8>) -> Answer {
    site.send_as(tester, Request::new("POST", "/api/inbox").body(file))
}

fn the_page_follows_what_arrives_and_the_command_fetches_it(site: Site) {
    let stage = site.lane();
    let tester = Player::new("tester");
    let token = site.token("inbox");
    assert!(site.get("/inbox").headers["www-authenticate"].to_str().unwrap().starts_with("Basic"));
    let password = format!("Basic {}", BASE64_STANDARD.encode(format!("anyone:{token}")));
    let page = || site.send(Request::get("/inbox").header("authorization", &password)).text();
    assert!(page().contains("is empty"));

    let first = report(&stage, "The <script>alert(1)</script> wall");
    send_to_inbox(&site, &tester, first[..first.len() - 9].to_vec()).assert_refused(422, "cut short");
    for _ in 0..2 {
        assert_eq!(send_to_inbox(&site, &tester, first.clone()).json()["kind"], "report");
    }
    let shown = page();
    assert!(shown.contains("The &lt;script&gt;alert(1)&lt;/script&gt; wall") && !shown.contains("<script"));
    assert!(shown.contains("data:image/png"), "a published stage has its map");

    // A log comes in batches, one of them twice, and is kept as one file.
    let entries = Log::import(&std::fs::read(repository().join("tests/formats/log-1.playtest")).unwrap()).unwrap();
    let mut latest = String::new();
    for batch in entries.chunks(1).chain(entries.chunks(1).take(1)) {
        latest = text(&send_to_inbox(&site, &tester, Log::to_bytes(batch).unwrap()).json()["id"]);
    }
    let stored = site.send(Request::get(&format!("/api/inbox/{latest}")).token(&token)).body;
    assert!(entries.len() > 1 && Log::import(&stored).unwrap() == entries);
    for _ in &site.servers {
        assert!(page().contains("From 2 files.") && page().contains("The inbox has 2 of 5000 files"));
    }

    let fetch = |token: &str, more: &str| {
        site.folder.run_with(&format!("inbox --server {} --json{more}", site.url()), &[("TILTWAY_INBOX_TOKEN", token)])
    };
    fetch("wrong\r\nX: y", "").assert_fails(1, "inbox token");
    assert_eq!(fetch(&token, "").json()["fetched"], 2);
    assert_eq!(fetch(&token, " --remove").json()["fetched"], 0);
    assert_eq!(site.folder.run("report playtests --json").json()["files"], 2);
    assert!(page().contains("is empty"));
}
