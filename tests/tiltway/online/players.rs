//! Keys, names and erasing.

use super::Site;
use super::harness::{Player, Request};
use super::inbox::{report, send_to_inbox};
use super::runs::{lane_text, pushed};
use super::site::{column, text};

on_each_database!(a_key_moves_to_another_device_with_its_name_and_its_times, erasing_leaves_nothing_of_a_player);

fn a_key_moves_to_another_device_with_its_name_and_its_times(site: Site) {
    let stage = site.lane();
    site.folder.write("slow.replay", pushed(&stage, 0.5).to_bytes());
    site.folder.write("quick.replay", pushed(&stage, 1.0).to_bytes());
    site.command("desk", "submit slow.replay").json();
    let id = text(&site.command("desk", "player").json()["id"]);
    assert_eq!(column(&site.board(&stage, "")["entries"], "name"), [format!("Player {}", &id[..4])]);
    site.command("desk", "player name Zoe\u{308}").json();
    site.command("desk", &format!("player name {}", "x".repeat(25))).assert_fails(1, "limit of 24");

    // Windows PowerShell's `>` writes UTF-16.
    let key = format!("\u{feff}{}\r\n", text(&site.command("desk", "player key").json()["key"]));
    site.folder.write("key.txt", Vec::from_iter(key.encode_utf16().flat_map(u16::to_le_bytes)));
    let former = text(&site.command("laptop", "player key").json()["key"]);
    assert_eq!(site.command("laptop", "player import key.txt").json()["id"], id);
    assert!(std::fs::read_to_string(site.folder.path("laptop/online/account.json")).unwrap().contains(&former));
    site.command("laptop", "submit quick.replay").json();
    assert_eq!(
        (site.ranking(&stage), column(&site.board(&stage, "")["entries"], "name")),
        (vec![id], vec!["Zoë".into()])
    );

    let mode = std::os::unix::fs::MetadataExt::mode(&site.folder.path("desk/online").metadata().unwrap());
    assert_eq!(mode & 0o077, 0, "other users can read the key");
    site.command("desk", "player erase").assert_fails(2, "--yes");
    site.command("desk", "player erase --yes").json();
    assert!(site.ranking(&stage).is_empty());
}

fn erasing_leaves_nothing_of_a_player(site: Site) {
    let stage = site.lane();
    let [leaver, stayer] = ["leaver", "stayer"].map(Player::new);
    site.rename(&leaver, "Unmistakable").json();
    let run = text(&site.submit(&leaver, &stage, &pushed(&stage, 1.0)).json()["run"]);
    site.submit(&stayer, &stage, &pushed(&stage, 0.5)).json();
    let rated = text(&site.get("/api/packs").json()["packs"][0]["id"]);
    site.send_as(&leaver, Request::new("PUT", &format!("/api/packs/{rated}/rating")).body(r#"{"stars": 1}"#)).json();
    let pack = site.publish(&leaver, &[("own.toml", &lane_text("Unmistakable", 12))]);
    let sent = text(&send_to_inbox(&site, &leaver, report(&stage, "A note")).json()["id"]);

    assert_eq!(site.send_as(&leaver, Request::new("DELETE", &format!("/api/players/{}", leaver.id))).status, 204);
    assert_eq!(site.ranking(&stage), [stayer.id.as_str()]);
    assert_eq!(site.get(&format!("/api/packs/{rated}")).json()["summary"]["ratings"], 0);
    // A backup has every row of every table.
    site.folder.run(&format!("backup -o all.sqlite --database {} --json", site.database())).json();
    let everything = String::from_utf8_lossy(&std::fs::read(site.folder.path("all.sqlite")).unwrap()).into_owned();
    assert!(everything.contains(&stayer.id));
    for trace in [&leaver.id, "Unmistakable", &run, &pack, &sent] {
        assert!(!everything.contains(trace), "{trace} is still stored");
    }
}
