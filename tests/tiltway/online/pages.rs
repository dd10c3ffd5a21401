//! The web pages, and the browser build.

use std::collections::BTreeSet;

use tiltway::math::DVec2;
use tiltway::replay::Marks;

use super::Site;
use super::harness::{Player, Request};
use super::runs::{lane_text, stage_of, steered};

const MARKUP: &str = "\"><script>x</script>&";

#[test]
fn every_link_leads_somewhere_and_markup_stays_text() {
    let site = Site::on_sqlite();
    site.folder.write("server-0/dist/web/index.html", "<head></head>");
    let player = Player::new("player");
    site.rename(&player, MARKUP).json();
    let lane = format!("id = '{MARKUP}'\nauthor = '{MARKUP}'\n{}", lane_text(MARKUP, 10));
    site.publish(&player, &[("lane.toml", &lane)]);
    let stage = stage_of(&lane);
    let flagged = steered(&stage, Marks::default(), |tick| DVec2::Y * f64::from(tick % 2));
    site.submit(&player, &stage, &flagged).json();

    let token = site.token("operator");
    let mut waiting = vec!["/".to_owned(), "/operator".into(), "/packs?search=%22%3E%3Cscript%3E".into()];
    let mut seen = BTreeSet::new();
    let mut quoting = BTreeSet::new();
    while let Some(link) = waiting.pop() {
        if !link.starts_with('/') || !seen.insert(link.clone()) {
            continue;
        }
        let answer = site.send(Request::get(&link).token(&token));
        let page = answer.text();
        if !answer.headers["content-type"].to_str().unwrap().starts_with("text/html") {
            continue;
        }
        assert!(!page.contains("<script"), "{link}");
        if page.contains("&quot;&gt;&lt;script&gt;x&lt;/script&gt;&amp;") {
            quoting.insert(link.split(['/', '?']).nth(1).unwrap().to_owned());
        }
        let values = page.split(" href=\"").skip(1).chain(page.split(" src=\"").skip(1));
        waiting.extend(values.map(|rest| rest.split('"').next().unwrap().replace("&amp;", "&")));
        // A link to the game names the files that it is to fetch.
        waiting.extend(link.split(['=', '&']).skip(1).map(String::from));
    }
    assert_eq!(Vec::from_iter(quoting), ["", "boards", "operator", "packs", "players", "runs"]);
    assert!(
        seen.iter().any(|link| link.starts_with("/play/?pack=/api/downloads/") && link.contains("&replay=/api/runs/"))
    );
    assert!(seen.iter().filter(|link| link.starts_with("/play/?stage=")).count() > 100);

    let failure = site.get("/boards/%3Cscript%3E");
    assert!(failure.status == 400 && !String::from_utf8_lossy(&failure.body).contains("<script"));
    site.folder.write("lane.toml", &lane);
    assert_eq!(site.command("visitor", "board lane.toml").json()["entries"][0]["name"], MARKUP);
}

#[test]
fn the_browser_build_is_handed_out_with_the_servers_mark() {
    let site = Site::on_sqlite();
    site.get("/play/").assert_refused(404, "tools/web");
    site.folder.write("server-0/dist/web/index.html", "<head></head>");
    site.folder.write("server-0/dist/web/1/game.wasm", "plain");
    site.folder.write("server-0/dist/web/1/game.wasm.br", "packed");
    assert!(site.get("/play/").text().contains("tiltway-server"));
    assert_eq!(site.get("/play?stage=a").headers["location"], "/play/?stage=a");
    assert_eq!(site.get("/play/1/game.wasm").text(), "plain");
    let packed = site.send(Request::get("/play/1/game.wasm").header("accept-encoding", "br"));
    assert_eq!(
        (packed.text(), packed.headers["content-type"].to_str().unwrap()),
        ("packed".into(), "application/wasm")
    );
    for outside in ["/play/../../server.log", "/play/%2e%2e/%2e%2e/server.log", "/play/1"] {
        assert_eq!(site.get(outside).status, 404, "{outside}");
    }
}
