//! A server's database and a player's account, of each format, are kept in tests/formats.

use tiltway::replay::Replay;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::Site;
use super::harness::Server;
use super::site::{column, text, wait_until};
use crate::common::repository;

on_each_database!(a_database_and_an_account_of_format_one_still_open, a_database_of_format_two_still_has_its_arena);

fn kept(name: &str) -> std::path::PathBuf {
    repository().join("tests/formats").join(name)
}

fn restore(site: &mut Site, backup: &str) {
    site.folder.run(&format!("restore {} --database {} --json", kept(backup).display(), site.database())).json();
    site.restart();
}

fn a_database_and_an_account_of_format_one_still_open(mut site: Site) {
    restore(&mut site, "server-1.sqlite");
    site.folder.write("device/online/account.json", std::fs::read(kept("account-1.json")).unwrap());
    let player = text(&site.command("device", "player").json()["id"]);

    let stage = Stage::load(&Disk, &kept("stage-1.toml")).unwrap();
    let board = || site.board(&stage, "class=simulated");
    wait_until("its run had the present physics", || board()["count"] == 1);
    let entries = &board()["entries"];
    assert_eq!([column(entries, "player"), column(entries, "name")], [[player], ["Format One".into()]]);
    let ghost = site.get(&format!("/api/runs/{}/legs/0", text(&entries[0]["run"]))).body;
    assert_eq!(Replay::from_bytes(&ghost).unwrap().verify(&stage).unwrap().time(), entries[0]["time"]);
    let pack = text(&site.get("/api/packs").json()["packs"][0]["id"]);
    site.command("device", &format!("download {pack}")).json();
    let inbox = site
        .folder
        .run_with(&format!("inbox --server {} --json", site.url()), &[("TILTWAY_INBOX_TOKEN", &site.token("inbox"))]);
    assert_eq!(inbox.json()["fetched"], 1);
}

fn a_database_of_format_two_still_has_its_arena(mut site: Site) {
    restore(&mut site, "server-2.sqlite");
    let pack = text(&site.get("/api/packs").json()["packs"][0]["id"]);
    assert_eq!(site.get(&format!("/api/packs/{pack}")).json()["listings"][0]["modes"], serde_json::json!(["sumo"]));
}

#[test]
fn a_database_in_the_home_folder_is_opened_in_place_unless_it_is_newer() {
    let folder = crate::common::Sandbox::new();
    folder.write("home/server/tiltway.sqlite", std::fs::read(kept("server-1.sqlite")).unwrap());
    let server = Server::start(&folder.path("home"), &[]);
    assert_eq!(
        super::harness::Request::get("/api/packs").send(&server.url).json()["packs"][0]["owner_name"],
        "Format One"
    );
    drop(server);
    let mut sql =
        super::harness::Sql::connect(&format!("sqlite:{}", folder.path("home/server/tiltway.sqlite").display()));
    sql.execute("UPDATE _sqlx_migrations SET version = 99 WHERE version = 1");
    folder.run("serve --listen 127.0.0.1:0 --seconds 1").assert_fails(1, "needs a newer Tiltway");
}
