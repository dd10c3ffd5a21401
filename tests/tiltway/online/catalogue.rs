//! Publishing, finding, rating and downloading packs.

use serde_json::json;

use super::Site;
use super::harness::{Player, Request};
use super::runs::{lane_text, pushed, stage_of};
use super::site::{column, text};

on_each_database!(
    a_new_version_keeps_the_boards_of_the_stages_that_did_not_change,
    packs_are_found_by_their_words_and_ordered_by_their_stars,
    the_commands_publish_download_and_withdraw,
    a_copy_in_an_older_pack_does_not_take_over_a_stage,
    a_full_catalogue_says_so_and_keeps_what_it_has,
);

fn a_new_version_keeps_the_boards_of_the_stages_that_did_not_change(site: Site) {
    let [designer, player] = ["designer", "player"].map(Player::new);
    let [kept, old, new] = [lane_text("Tour", 10), lane_text("Second", 15), lane_text("Second", 16)];
    let first = site.pack(&[("a.toml", &kept), ("b.toml", &old)]);
    let published = site.upload(&designer, first.clone()).json();
    assert_eq!(site.upload(&designer, first).json(), published, "an upload that is sent twice is one version");
    for stage in [stage_of(&kept), stage_of(&old)] {
        site.submit(&player, &stage, &pushed(&stage, 1.0)).json();
    }

    let commented = format!("# Only a comment is new.\n{kept}");
    let second = site.pack(&[("a.toml", &commented), ("b.toml", &new)]);
    assert_eq!(site.upload(&designer, second.clone()).json(), json!({ "id": published["id"], "version": 2 }));
    assert_eq!(site.get(&format!("/api/downloads/{}", text(&published["id"]))).body, second);
    assert_eq!(site.ranking(&stage_of(&kept)), [player.id.as_str()]);
    let changed = stage_of(&new);
    assert!(site.ranking(&changed).is_empty());
    assert_eq!(site.submit(&player, &changed, &pushed(&changed, 1.0)).json()["rank"], 1);
    site.get(&format!("/api/boards/{}", stage_of(&old).digest())).assert_refused(404, "version");
}

fn packs_are_found_by_their_words_and_ordered_by_their_stars(site: Site) {
    let designer = Player::new("designer");
    site.rename(&designer, "Émile").json();
    let names = ["Écluse Nord", "100% Ice", "Plain_Road"];
    let packs = names.map(|name| site.publish(&designer, &[("lane.toml", &lane_text(name, 10))]));
    let found = |query: &str| column(&site.get(&format!("/api/packs?{query}")).json()["packs"], "name");
    assert_eq!(found(""), [names[2], names[1], names[0]]);
    assert_eq!(found("search=%C3%A9cluse++NORD"), [names[0]]);
    assert_eq!(found("search=%25"), [names[1]]);
    assert_eq!(found("search=_"), [names[2]]);
    assert_eq!(found("search=%C3%A9MILE").len(), 3);
    assert!(found("search=%27%3B--%00%5C").is_empty() && found("page=4294967295").is_empty());

    let rate = |player: &Player, pack: &str, stars: u8| {
        site.send_as(
            player,
            Request::new("PUT", &format!("/api/packs/{pack}/rating")).body(json!({ "stars": stars }).to_string()),
        )
    };
    let [one, other] = ["one", "other"].map(Player::new);
    rate(&designer, &packs[2], 5).assert_refused(403, "your own");
    rate(&one, &packs[2], 6).assert_refused(422, "1 to 5");
    rate(&one, &packs[2], 1).json();
    rate(&one, &packs[0], 2).json();
    rate(&one, &packs[0], 5).json();
    let rated = rate(&other, &packs[0], 4).json();
    assert_eq!((&rated["stars"], &rated["ratings"]), (&json!(4.5), &json!(2)));
    assert_eq!(found("order=best"), names);

    let listing = &site.get(&format!("/api/packs/{}", packs[0])).json()["listings"][0];
    assert_eq!(listing["difficulty"]["expert"], 100, "the road is straight");
    let picture = image::load_from_memory(&site.get(&text(&listing["picture"])).body).unwrap();
    assert_eq!((picture.width(), picture.height()), (320, 180));
}

fn the_commands_publish_download_and_withdraw(site: Site) {
    let pack = site.pack(&[("lane.toml", &lane_text("Lane", 10))]);
    site.folder.write("lane.tiltpack", &pack);
    let published = site.command("designer", "publish lane.tiltpack").json();
    let link = text(&published["url"]);
    assert_eq!(site.folder.run(&format!("download {link} -o back --json")).json()["file"], "back.tiltpack");
    assert_eq!(std::fs::read(site.folder.path("back.tiltpack")).unwrap(), pack);
    site.command("visitor", &format!("withdraw {link}")).assert_fails(1, "someone else's");
    site.command("designer", &format!("withdraw {link}")).json();
    site.command("visitor", &format!("download {link} -o gone")).assert_fails(1, "no such pack");
    assert!(!site.folder.path("gone.tiltpack").exists());
    site.folder.run("publish lane.tiltpack").assert_fails(1, "--server");
}

fn a_copy_in_an_older_pack_does_not_take_over_a_stage(site: Site) {
    let [copier, designer] = ["copier", "designer"].map(Player::new);
    site.publish(&copier, &[("a.toml", &lane_text("Copies", 10))]);
    let original = lane_text("Original", 20);
    site.publish(&designer, &[("a.toml", &original)]);
    site.publish(&copier, &[("a.toml", &lane_text("Copies", 20))]);
    site.publish(&designer, &[("a.toml", &original), ("b.toml", &lane_text("More", 30))]);
    assert_eq!(site.board(&stage_of(&original), "")["listing"]["name"], "Original");
}

fn a_full_catalogue_says_so_and_keeps_what_it_has(mut site: Site) {
    let stage = site.lane();
    site.restart_with(&["--catalogue-size", "0"]);
    let next_version = site.pack(&[("lane.toml", &lane_text("Lane", 12))]);
    site.upload(&Player::new("designer"), next_version).assert_refused(507, "limit of size");
    assert_eq!(site.board(&stage, "")["listing"]["pack"]["version"], 1);
}
