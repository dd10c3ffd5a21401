//! Which runs count, and where they stand.

use serde_json::json;
use tiltway::math::DVec2;
use tiltway::replay::{Marks, Replay};
use tiltway::sim::{Input, Outcome};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::Site;
use super::harness::{Player, Request, submission};
use super::runs::{lane_text, pushed, stage_of, steered};
use super::site::{column, text, wait_until};
use crate::common::repository;

on_each_database!(
    a_board_has_each_players_best_in_order,
    only_an_honest_goal_counts_and_the_ghost_is_the_servers_own,
    runs_that_come_together_all_get_their_places,
    a_course_is_its_goals_in_order_and_its_lost_time,
    the_stage_of_the_day_has_a_board_of_its_own,
    after_a_physics_fix_the_runs_that_still_verify_keep_their_places,
);

fn a_board_has_each_players_best_in_order(site: Site) {
    let stage = site.lane();
    let players: Vec<_> = (0..9).map(Player::new).collect();
    for (player, push) in players.iter().zip([0.5, 0.9, 0.9, 0.8, 0.7, 0.6, 0.55, 0.45, 0.4]) {
        site.submit(player, &stage, &pushed(&stage, push)).json();
    }
    let best = pushed(&stage, 0.85);
    let improved = site.submit(&players[0], &stage, &best).json();
    assert_eq!(
        [&improved["rank"], &improved["count"], &improved["time"]],
        [&json!(3), &json!(9), &json!(best.header.time)]
    );
    assert_eq!(improved["above"]["player"], players[2].id, "of two equal times, the later is the lower");
    let slower = site.submit(&players[0], &stage, &pushed(&stage, 0.3)).json();
    assert_eq!(
        [&slower["rank"], &slower["best_time"], &slower["run"]],
        [&improved["rank"], &improved["time"], &improved["run"]]
    );
    let order = [1, 2, 0, 3, 4, 5, 6, 7, 8].map(|index| players[index].id.clone());
    assert_eq!(site.ranking(&stage), order);

    let board = site
        .board(&stage, &format!("limit=4&player={}&friends={},{},{}", order[4], order[8], order[1], "0".repeat(16)));
    assert_eq!(column(&board["near"], "player"), order[1..7]);
    assert_eq!(column(&board["near"], "rank"), ["2", "3", "4", "5", "6", "7"]);
    assert_eq!(column(&board["friends"], "rank"), ["2", "5", "9"]);
    let rest = site.board(&stage, &format!("limit=5&after={}", text(&board["next"])));
    assert_eq!((column(&rest["entries"], "player"), &rest["entries"][0]["rank"]), (order[4..].to_vec(), &json!(5)));
    assert!(rest["next"].is_null());

    let assisted = [Marks { assisted: true, ..Marks::default() }, Marks { more_time: true, ..Marks::default() }];
    let simulated = Marks { simulated: true, assisted: true, ..Marks::default() };
    for (marks, class) in [(assisted[0], "assisted"), (assisted[1], "assisted"), (simulated, "simulated")] {
        assert_eq!(site.submit(&players[8], &stage, &steered(&stage, marks, |_| DVec2::Y)).json()["class"], class);
        assert_eq!(column(&site.board(&stage, &format!("class={class}"))["entries"], "player"), order[8..]);
    }
    assert_eq!(site.ranking(&stage), order);
}

fn only_an_honest_goal_counts_and_the_ghost_is_the_servers_own(site: Site) {
    let stage = site.lane();
    let player = Player::new("player");
    let honest = pushed(&stage, 1.0);
    let turned = Replay::of_inputs(&stage, std::iter::repeat(Input::new(DVec2::ONE, 45.0)), Marks::default());
    assert!(turned.header.outcome == Some(Outcome::Goal) && turned.header.time < 0.9 * honest.header.time);
    let mut quicker = honest.clone();
    quicker.header.time -= 0.001;
    let fall = steered(&stage, Marks::default(), |_| DVec2::NEG_Y);
    let mut false_goal = fall.clone();
    false_goal.header.outcome = Some(Outcome::Goal);
    let mut newer = honest.clone();
    newer.header.physics += 1;
    let practice = steered(&stage, Marks { practice: true, ..Marks::default() }, |_| DVec2::Y);
    let shorter_stage = stage_of(&lane_text("Lane", 10));
    let elsewhere = pushed(&shorter_stage, 1.0);
    let mut relabelled = elsewhere.clone();
    relabelled.header.fingerprint = stage.fingerprint();
    for (run, cause) in [
        (&turned, "camera"),
        (&quicker, "do not reach a goal in the time"),
        (&fall, "reaches a goal"),
        (&false_goal, "do not reach a goal"),
        (&practice, "practice"),
        (&elsewhere, "another stage"),
        (&relabelled, "do not reach a goal"),
    ] {
        site.submit(&player, &stage, run).assert_refused(422, cause);
    }
    site.submit(&player, &stage, &newer).assert_refused(503, "newer physics");
    site.submit(&player, &shorter_stage, &elsewhere).assert_refused(404, "does not have that stage");
    site.send_as(&player, submission(&stage.digest(), &[], 0.0)).assert_refused(422, "no replay");
    site.send_as(&player, submission(&stage.digest(), &[&honest], -1.0)).assert_refused(422, "lost_time");
    let garbage = submission(&stage.digest(), &[], 0.0).body(r#"{"replays": ["AAAA"]}"#);
    site.send_as(&player, garbage).assert_refused(422, "not a replay");
    assert!(site.ranking(&stage).is_empty());

    let mut labelled = honest.clone();
    labelled.header.stage_name = "Something rude".into();
    labelled.header.stage_path = "/home/someone/lane.toml".into();
    labelled.header.score = 999;
    let run = text(&site.submit(&player, &stage, &labelled).json()["run"]);
    assert_eq!(Replay::from_bytes(&site.get(&format!("/api/runs/{run}/legs/0")).body).unwrap(), honest);
}

fn runs_that_come_together_all_get_their_places(site: Site) {
    let stage = site.lane();
    let runs: Vec<_> = (0..6).map(|step| pushed(&stage, 0.5 + 0.1 * f64::from(step))).collect();
    std::thread::scope(|scope| {
        for thread in 0..12 {
            let (site, stage, runs) = (&site, &stage, &runs);
            // Two threads play as each player.
            scope.spawn(move || {
                runs.iter().for_each(|run| _ = site.submit(&Player::new(thread / 2), stage, run).json())
            });
        }
    });
    assert_eq!(site.ranking(&stage).len(), 6);
    assert_eq!(column(&site.board(&stage, "")["entries"], "time"), vec![runs[5].header.time.to_string(); 6]);
}

fn a_course_is_its_goals_in_order_and_its_lost_time(site: Site) {
    let course = "format = 1\ncourse = { name = 'Tour', stages = ['a.toml', 'b.toml', 'c.toml'] }";
    let texts = [lane_text("A", 10) + "goal.warp = 5\n", lane_text("B", 15), lane_text("C", 20)];
    let files = [("tour.toml", course), ("a.toml", &texts[0]), ("b.toml", &texts[1]), ("c.toml", &texts[2])];
    let pack = site.publish(&Player::new("designer"), &files);
    let digest = text(&site.get(&format!("/api/packs/{pack}")).json()["listings"][3]["digest"]);
    let [a, b, c] = texts.each_ref().map(|text| pushed(&stage_of(text), 1.0));
    let submit = |replays: &[&Replay]| site.send_as(&Player::new("player"), submission(&digest, replays, 2.5));
    submit(&[&a]).assert_refused(422, "no replay of stage 3");
    submit(&[&a, &b, &c]).assert_refused(422, "on stage 3, the run is of another stage");
    submit(&[&a, &c, &c]).assert_refused(422, "more replays");
    let receipt = submit(&[&a, &c]).json();
    crate::common::assert_near(receipt["time"].as_f64().unwrap(), a.header.time + c.header.time + 2.5, 1e-9);
    let run = site.get(&format!("/api/runs/{}", text(&receipt["run"]))).json();
    assert_eq!(column(&run["legs"], "stage_name"), ["A", "C"]);

    for (name, text) in files {
        site.folder.write(name, text);
    }
    site.folder.write("a.replay", a.to_bytes());
    site.folder.write("c.replay", c.to_bytes());
    assert_eq!(site.command("other", "submit a.replay c.replay --course tour.toml").json()["rank"], 1);
    assert_eq!(site.command("other", "board tour.toml").json()["count"], 2);
}

fn the_stage_of_the_day_has_a_board_of_its_own(site: Site) {
    let daily = site.get("/api/daily").json();
    let path = repository().join("stages").join(text(&daily["listing"]["path"]));
    let stage = Stage::load(&Disk, &path).unwrap();
    let proofs = tiltway::replay::proofs(&Disk, &path).into_iter().map(|proof| Replay::read(&proof).unwrap());
    let proof = proofs.into_iter().find(|proof| tiltway::solver::is_through_camera(&stage, proof)).unwrap();
    let receipt = site.submit(&Player::new("player"), &stage, &proof).json();
    // The day may have ended meanwhile.
    if site.get("/api/daily").json() == daily {
        assert_eq!(receipt["daily_rank"], 1);
        assert_eq!(site.board(&stage, &format!("class=simulated&day={}", text(&daily["day"])))["count"], 1);
    }
    assert_eq!(site.board(&stage, "class=simulated&day=2020-01-01")["count"], 0);
    assert_eq!(site.command("visitor", &format!("board {} --class simulated", stage.id.unwrap())).json()["count"], 1);
    assert!(site.send(Request::get(&text(&daily["listing"]["picture"]))).body.starts_with(b"\xff\xd8"));
}

fn after_a_physics_fix_the_runs_that_still_verify_keep_their_places(mut site: Site) {
    let stage = site.lane();
    let [broken, first, second, late] = ["broken", "first", "second", "late"].map(Player::new);
    let tied = pushed(&stage, 0.8);
    let mut stored = Vec::new();
    for (player, run) in [
        (&broken, pushed(&stage, 0.5)),
        (&broken, pushed(&stage, 1.0)),
        (&first, tied.clone()),
        (&second, tied.clone()),
    ] {
        stored.push((text(&site.submit(player, &stage, &run).json()["run"]), run));
    }
    // The database is made to look as physics 1 left it, where one run was quicker than it is now.
    site.servers.clear();
    stored[1].1.header.time -= 0.004;
    let mut sql = site.sql();
    sql.execute("UPDATE boards SET physics = 1; UPDATE runs SET checked = 1");
    for (id, run) in &mut stored {
        run.header.physics = 1;
        run.header.hash += 1;
        let digits = hex::encode(run.to_bytes());
        let bytes = if site.postgres.is_some() { format!("'\\x{digits}'") } else { format!("x'{digits}'") };
        sql.execute(&format!("UPDATE legs SET replay = {bytes} WHERE run = '{id}'"));
    }
    site.restart();
    site.submit(&late, &stage, &tied).json();
    wait_until("every run was simulated again", || sql.number("SELECT COUNT(*) FROM runs WHERE checked = 1") == 0);

    assert_eq!(site.ranking(&stage), [&*first.id, &second.id, &late.id, &broken.id]);
    assert_eq!(column(&site.board(&stage, "physics=1")["entries"], "player"), [&*broken.id, &first.id, &second.id]);
    let carried = text(&site.board(&stage, "")["entries"][0]["run"]);
    assert_eq!(Replay::from_bytes(&site.get(&format!("/api/runs/{carried}/legs/0")).body).unwrap(), tied);
}
