//! What is flagged, and what the operator can do.

use tiltway::math::DVec2;
use tiltway::replay::{Marks, Replay};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::Site;
use super::harness::{Player, Request};
use super::runs::{lane_text, pushed, stage_of, steered};
use super::site::{column, text};
use crate::common::repository;

on_each_database!(copies_and_inputs_that_no_hand_gives_are_flagged, each_measure_takes_effect_and_can_be_undone);

fn copies_and_inputs_that_no_hand_gives_are_flagged(site: Site) {
    let stage = site.lane();
    let token = site.token("operator");
    let wobble = |tick: u32| DVec2::new(0.05 * f64::from(tick / 10 % 3) - 0.05, 0.4);
    let original = steered(&stage, Marks::default(), wobble);
    let last_ticks = original.header.ticks - 30;
    let new_ending = steered(&stage, Marks::default(), |tick| if tick < last_ticks { wobble(tick) } else { DVec2::Y });
    let turbo = steered(&stage, Marks::default(), |tick| DVec2::new(0.0, f64::from(tick / 2 % 2)));
    let path = repository().join("stages/1-breakfast/crumb-trail.toml");
    let built_in = Stage::load(&Disk, &path).unwrap();
    let mut proof = Replay::read(&path.with_extension("gold.replay")).unwrap();
    proof.header.marks = Marks::default();

    let submit = |name: &str, stage: &Stage, run: &Replay| {
        let player = Player::new(name);
        site.rename(&player, name).json();
        text(&site.submit(&player, stage, run).json()["run"])
    };
    let first = submit("Honest", &stage, &original);
    submit("Held", &stage, &pushed(&stage, 1.0));
    submit("Held too", &stage, &pushed(&stage, 1.0));
    let copy = submit("Copier", &stage, &original);
    submit("Editor", &stage, &new_ending);
    submit("Turbo", &stage, &turbo);
    submit("Unmarked", &built_in, &proof);
    let reasons = || {
        let flagged = &site.send(Request::get("/api/operator/review").token(&token)).json()["flagged"];
        std::collections::BTreeMap::from_iter(column(flagged, "name").into_iter().zip(column(flagged, "reason")))
    };
    let flagged = reasons();
    assert_eq!(Vec::from_iter(flagged.keys()), ["Copier", "Editor", "Turbo", "Unmarked"]);
    assert!(flagged["Copier"].contains(&first) && flagged["Editor"].contains(&first));
    assert!(flagged["Turbo"].contains("faster than a hand") && flagged["Unmarked"].contains("simulated run"));

    let page = site.send(Request::get("/operator").token(&token)).text();
    let seal = &page.split(r#"name="seal" value=""#).nth(1).unwrap()[..16];
    let press = |seal: &str| {
        let form = Request::new("POST", "/operator").header("content-type", "application/x-www-form-urlencoded");
        site.send(form.token(&token).body(format!("measure=flag&id={copy}&in_force=false&seal={seal}")))
    };
    press("0123456789abcdef").assert_refused(403, "did not come from");
    assert_eq!(press(seal).status, 303);
    assert!(!reasons().contains_key("Copier"));
}

fn each_measure_takes_effect_and_can_be_undone(site: Site) {
    let token = site.token("operator");
    let set = |method: &str, measure: &str, id: &str| {
        site.send(Request::new(method, &format!("/api/operator/{measure}/{id}")).token(&token)).text();
    };
    let stage = site.lane();
    let [rogue, other] = ["rogue", "other"].map(Player::new);
    site.rename(&rogue, "Rude").json();
    site.submit(&rogue, &stage, &pushed(&stage, 0.5)).json();
    site.submit(&other, &stage, &pushed(&stage, 0.7)).json();
    let best = pushed(&stage, 1.0);
    let run = text(&site.submit(&rogue, &stage, &best).json()["run"]);
    let own = lane_text("Own", 12);
    let pack = site.publish(&rogue, &[("own.toml", &own)]);
    let pack_routes = [
        format!("/packs/{pack}"),
        format!("/api/downloads/{pack}"),
        format!("/api/packs/{pack}/pictures/0"),
        format!("/boards/{}", stage_of(&own).digest()),
    ];
    let assert_pack_gives = |status| {
        assert_eq!(pack_routes.each_ref().map(|route| site.get(route).status), [status; 4]);
        assert_eq!(site.get("/api/packs").text().contains(&pack), status == 200);
    };

    set("PUT", "hide-run", &run);
    assert_eq!(site.ranking(&stage), [&*other.id, &rogue.id], "their next best stands in");
    site.get(&format!("/api/runs/{run}/legs/0")).assert_refused(404, "replay");
    site.submit(&rogue, &stage, &best).assert_refused(403, "hidden");
    let as_assisted = steered(&stage, Marks { assisted: true, ..Marks::default() }, |_| DVec2::Y);
    site.submit(&rogue, &stage, &as_assisted).assert_refused(403, "hidden");
    set("DELETE", "hide-run", &run);
    assert_eq!(site.ranking(&stage), [&*rogue.id, &other.id]);

    set("PUT", "hide-name", &rogue.id);
    let named = [
        format!("/boards/{}", stage.digest()),
        format!("/players/{}", rogue.id),
        format!("/runs/{run}"),
        "/packs".into(),
    ];
    assert!(named.iter().all(|page| !site.get(page).text().contains("Rude")));
    assert!(!site.get("/api/packs?search=rude").text().contains(&pack));
    set("DELETE", "hide-name", &rogue.id);
    assert!(named.iter().all(|page| site.get(page).text().contains("Rude")));

    set("PUT", "hide-pack", &pack);
    assert_pack_gives(404);
    site.upload(&rogue, site.pack(&[("own.toml", &lane_text("Own", 13))])).assert_refused(403, "hidden");
    site.send_as(&rogue, Request::new("DELETE", &format!("/api/packs/{pack}"))).assert_refused(403, "hidden");
    set("DELETE", "hide-pack", &pack);
    assert_pack_gives(200);

    set("PUT", "ban", &rogue.id);
    assert_pack_gives(404);
    assert_eq!(site.ranking(&stage), [other.id.as_str()]);
    site.submit(&rogue, &stage, &best).assert_refused(403, "banned");
    set("DELETE", "ban", &rogue.id);
    assert_eq!(site.ranking(&stage), [&*rogue.id, &other.id]);

    set("PUT", "ban", &rogue.id);
    site.send_as(&rogue, Request::new("DELETE", &format!("/api/players/{}", rogue.id))).text();
    site.rename(&rogue, "Back again").assert_refused(403, "banned");
    let in_force = &site.send(Request::get("/api/operator/review").token(&token)).json()["in_force"];
    assert_eq!(*in_force, serde_json::json!([{ "measure": "ban", "id": rogue.id, "name": "" }]));
}
