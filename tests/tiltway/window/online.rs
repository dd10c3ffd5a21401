//! The game in a real window, with a real server.

use serde_json::json;

use super::desktop::Desktop;
use super::mouse::Mouse;
use crate::online::harness::{Player, Request};
use crate::online::runs::{lane_text, pushed, stage_of};
use crate::online::{Site, wait_until};

/// The middle of the results' button that races the player just above.
const RACE_BUTTON: &str = "470 146";

/// A home with the lane in it, whose player has joined the server and agreed to send it reports.
fn home_that_joined(site: &Site, lane: &str) -> std::path::PathBuf {
    site.command("device", "player").json();
    let path = site.folder.path("device/online/account.json");
    let mut account: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    account["server"] = json!(site.url());
    account["inbox"] = json!(site.url());
    std::fs::write(path, account.to_string()).unwrap();
    site.folder.write("device/lane.toml", lane);
    site.folder.path("device")
}

#[test]
fn a_goal_is_ranked_the_ghost_above_is_raced_and_a_report_arrives() {
    let site = Site::on_sqlite();
    let lane = lane_text("Lane", 8);
    site.publish(&Player::new("designer"), &[("lane.toml", &lane)]);
    let stage = stage_of(&lane);
    let [first, second, last] = ["first", "second", "last"].map(Player::new);
    // No key does better than a full push, and an equal time that comes later ranks lower.
    for (player, push) in [(&first, 1.0), (&second, 1.0), (&last, 0.01)] {
        site.submit(player, &stage, &pushed(&stage, push)).json();
    }

    let mut desktop = Desktop::start(&home_that_joined(&site, &lane), &["play", "lane.toml", "--json"]);
    desktop.xdotool("keydown Up");
    assert_eq!(desktop.event("ended")["outcome"], "goal");
    desktop.xdotool("keyup Up");
    assert_eq!(desktop.event("ranked"), json!({ "event": "ranked", "class": "plain", "rank": 3, "count": 4 }));
    let racing = desktop.until_event("racing", &format!("mousemove {RACE_BUTTON} click 1"));
    assert_eq!(racing["player"], second.id);
    desktop.xdotool("keydown Up");
    desktop.event("go");
    assert_eq!(desktop.event("ended")["outcome"], "goal");

    desktop.xdotool("keyup Up key F8 sleep 2 key h i sleep 2 key Return");
    let inbox = Request::get("/api/inbox").token(&site.token("inbox"));
    desktop.wait_until("a report in the inbox", |_| site.send(inbox.clone()).json()[0]["kind"] == "report");
}

#[test]
fn the_editor_proves_and_publishes_a_stage_that_has_no_proof() {
    let site = Site::on_sqlite();
    let lane = lane_text("Lane", 8);
    let mut mouse = Mouse::edit(&home_that_joined(&site, &lane), "lane.toml");
    mouse.click("File");
    mouse.click("Publish online");
    wait_until("it was in the catalogue", || site.get("/api/packs").json()["packs"][0]["name"] == "Lane");
    assert_eq!(site.board(&stage_of(&lane), "")["listing"]["path"], "lane.toml");
}
