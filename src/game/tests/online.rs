//! The game with a server that answers, refuses, is away or says nothing. `tests/tiltway/online` tests the real one.

mod mock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bevy::prelude::GamepadButton::{DPadDown, DPadRight, East, North, RightTrigger, South};
use bevy::prelude::*;
use serde_json::{Value, json};
use tiltway::pack::Pack;
use tiltway::playtest::{Log, Report};
use tiltway::replay::Replay;

use super::rig::Rig;
use crate::game::library::{Library, StageSource};
use crate::game::online::Online;
use crate::game::platform::Storage;
use crate::game::play::{Run, TimeTrial};
use crate::game::screens::{Invitation, PlaytestRequest, PlaytestingPage};
use crate::online::api::Submission;
use crate::online::{Account, change_account, open_account, spool_in};
use mock::MockServer;

const ID: &str = "0123456789abcdef";
const SUBMIT: &str = "POST /api/boards/";

fn entry(rank: u32, name: &str) -> Value {
    json!({ "rank": rank, "player": format!("{rank:016x}"), "name": name, "time": 1.5, "run": ID })
}

fn receipt() -> Value {
    json!({
        "class": "plain", "rank": 8, "count": 20, "time": 2.0, "best_time": 2.0, "run": ID, "digest": ID.repeat(4),
        "above": entry(7, "Ahead"),
    })
}

fn listing() -> Value {
    json!({
        "digest": ID.repeat(4), "name": "Lane", "author": "", "pack": { "id": ID, "version": 1 }, "path": "lane.toml",
        "link_name": "lane", "stages": [],
    })
}

fn replays_in(body: &[u8]) -> (Vec<Replay>, f64) {
    let Submission { replays, lost_time } = serde_json::from_slice(body).unwrap();
    (
        replays.iter().map(|replay| Replay::from_bytes(&BASE64_STANDARD.decode(replay).unwrap()).unwrap()).collect(),
        lost_time,
    )
}

impl Rig {
    fn joined(server: &MockServer) -> Self {
        let home = tempfile::tempdir().unwrap();
        change_account(home.path(), |account| account.join(server.address.clone())).unwrap();
        let mut rig = Self::unstarted(home);
        rig.plug(0, true);
        rig
    }

    fn restarted(mut self) -> Self {
        self.quit();
        let mut rig = Self::unstarted(self.home);
        rig.plug(0, true);
        rig
    }

    fn roll_to_the_results(&mut self) {
        self.push(0, Vec2::Y);
        self.wait_for("Watch the replay");
        self.push(0, Vec2::ZERO);
    }

    fn enter_text(&mut self, text: &str) {
        self.wait_for("Paste");
        self.type_in(&[(KeyCode::KeyA, text), (KeyCode::Enter, "\r")]);
    }

    fn rival_name(&mut self) -> Option<String> {
        let mut trials = self.app.world_mut().query_filtered::<&TimeTrial, With<crate::game::input::Active>>();
        Some(trials.single(self.app.world()).ok()?.rivals.racing.first()?.player_name.as_deref()?.into())
    }

    fn is_spool_empty(&self) -> bool {
        spool_in(self.home.path()).items().is_empty()
    }
}

#[test]
fn an_offered_server_hears_nothing_until_the_player_joins_and_then_gets_their_record() {
    let server = MockServer::start();
    server.answer_json(SUBMIT, receipt());
    server.answer_json("PUT /api/players/", json!({ "id": ID, "name": "Zoë" }));
    let mut rig = Rig::new();
    rig.app.world_mut().resource_mut::<Online>().offered = Some(server.address.clone());
    rig.keep_log();
    rig.enter_first_stage();
    rig.roll_to_the_results();
    rig.type_in(&[(KeyCode::F8, ""), (KeyCode::KeyA, "a")]);
    rig.choose("Save the report");
    rig.wait_for("Join the board");
    rig.frames(100);
    assert!(server.bodies("").is_empty() && !rig.home.path().join("online").exists());

    rig.choose("Join the board");
    rig.choose("Join");
    rig.enter_text(" Zoë ");
    rig.wait_for("8 of 20");
    assert_eq!(server.bodies("PUT /api/players/"), [r#"{"name":"Zoë"}"#]);
    assert_eq!(replays_in(&server.bodies(SUBMIT)[0]).0[0].header.stage_name, "First");
    assert!(server.bodies("POST /api/inbox").is_empty(), "joining is no consent to send reports");
}

#[test]
fn an_offer_that_is_declined_is_not_made_again() {
    let server = MockServer::start();
    let mut rig = Rig::new();
    rig.open(Invitation(server.address.clone()));
    rig.wait_for("Not now");
    rig.press(&[East]);
    let mut rig = rig.restarted();
    let mut online = rig.app.world_mut().resource_mut::<Online>();
    online.offered = Some(server.address.clone());
    assert!(online.unanswered_offer().is_none() && online.client().is_none());
}

#[test]
fn a_goal_shows_its_rank_and_the_ghost_above_can_be_raced() {
    let server = MockServer::start();
    server.answer_json(SUBMIT, receipt());
    let mut rig = Rig::joined(&server);
    rig.enter_first_stage();
    rig.roll_to_the_results();
    rig.wait_for("8 of 20");
    let (sent, _) = replays_in(&server.bodies(SUBMIT)[0]);
    server.answer("GET /api/runs/", 200, sent[0].to_bytes());
    rig.choose("Race Ahead");
    rig.wait_until("the ghost was raced", |rig| rig.rival_name().as_deref() == Some("Ahead") && !rig.shows("Retry"));

    server.refuse(SUBMIT, 403, "the operator has banned this key");
    rig.roll_to_the_results();
    rig.wait_for("The operator has banned this key.");
    assert!(rig.is_spool_empty());
}

#[test]
fn a_silent_server_stops_no_play_and_a_run_waits_until_it_is_taken() {
    let server = MockServer::start();
    server.set_silent(true);
    server.refuse(SUBMIT, 503, "the database is away");
    let mut rig = Rig::joined(&server);
    rig.enter_first_stage();
    rig.roll_to_the_results();
    rig.wait_until("the run was on its way", |rig| rig.shows("Sending your run…") && !server.bodies(SUBMIT).is_empty());
    rig.choose("Next stage");
    rig.wait_for("Any key skips");
    rig.roll_to_the_results();
    server.set_silent(false);
    rig.wait_for("The server is away. Your run will be sent later.");

    let mut rig = rig.restarted();
    assert_eq!(spool_in(rig.home.path()).items().len(), 1, "both stages play alike, so they share a board");
    server.answer_json(SUBMIT, receipt());
    rig.wait_until("the run was taken", |rig| rig.is_spool_empty());
}

#[test]
fn a_cleared_course_is_sent_with_its_goals_and_its_lost_time() {
    let server = MockServer::start();
    server.answer_json(SUBMIT, receipt());
    let mut rig = Rig::joined(&server);
    rig.choose("Arcade");
    rig.press(&[South]);
    rig.wait_for("Board");
    rig.choose("Play");
    let ticks =
        |rig: &mut Rig| rig.app.world_mut().query::<&Run>().iter(rig.app.world()).map(|run| run.state().tick()).max();
    rig.wait_until("a try had lasted a second", |rig| ticks(rig) > Some(120));
    rig.press(&[North]);
    rig.push(0, Vec2::Y);
    rig.wait_for("8 of 20");
    let games: Vec<_> =
        server.bodies(SUBMIT).iter().map(|body| replays_in(body)).filter(|(replays, _)| replays.len() > 1).collect();
    let [(replays, lost_time)] = &games[..] else { panic!("one game was cleared") };
    assert_eq!(Vec::from_iter(replays.iter().map(|replay| &*replay.header.stage_name)), ["First", "Second"]);
    assert!((1.0..1.5).contains(lost_time), "{lost_time}");
}

#[test]
fn a_pack_is_found_rated_and_played_and_a_ghost_of_its_board_is_raced() {
    let server = MockServer::start();
    let folder = tempfile::tempdir().unwrap();
    let stage = folder.path().join("lane.toml");
    let text = "format = 1\nname = 'Lane'\nstart.position = [0, 0.5, 0]\n\
                object = [{ position = [0, -0.5, -4], shape.box = [4, 1, 12] }, { position = [0, 0, -6], goal.model = 'pad' }]";
    std::fs::write(&stage, text).unwrap();
    let summary = json!({
        "id": ID, "version": 1, "name": "Lanes", "owner": ID, "owner_name": "Maker", "stage_count": 1, "ratings": 0, "picture": "/none",
    });
    server.answer_json("GET /api/packs?", json!({ "packs": [], "has_more": false }));
    server.answer_json("GET /api/packs?search=my%20lane", json!({ "packs": [summary], "has_more": false }));
    server.answer_json("GET /api/packs/", json!({ "summary": summary, "listings": [listing()] }));
    server.answer_json("PUT /api/packs/", summary);
    server.answer("GET /api/downloads/", 200, Pack::gather(&[stage]).unwrap().0.to_bytes().unwrap());
    let mut rig = Rig::joined(&server);
    let own_stages = StageSource::on_disk("Mine", rig.home.path().join("stages"));
    rig.app.world_mut().resource_mut::<Library>().add(own_stages);
    rig.choose("Online");
    rig.choose("Catalogue");
    rig.wait_for("No pack was found.");
    rig.press(&[South]);
    rig.enter_text("my lane");
    rig.wait_for("by Maker");
    rig.press(&[South]);
    rig.wait_for("Your stars");
    rig.press(&[DPadRight, DPadRight, DPadRight, South]);
    rig.wait_until("it was rated", |_| server.bodies("PUT /api/packs/") == [r#"{"stars":2.0}"#]);
    rig.press(&[DPadDown, DPadDown, South]);
    rig.wait_for("Any key skips");
    rig.roll_to_the_results();

    rig.wait_for("The server has no board for this.");
    let (sent, _) = replays_in(&server.bodies(SUBMIT)[0]);
    let board = json!({
        "listing": listing(), "class": "plain", "physics": 2, "count": 20, "entries": [entry(1, "Top")],
        "near": [entry(7, "Ahead")], "friends": [],
    });
    let leg = json!({ "stage": ID.repeat(4), "stage_name": "Lane", "time": 1.5 });
    let run = json!({ "id": ID, "player": ID, "name": "Ahead", "digest": ID.repeat(4), "class": "plain", "time": 1.5, "legs": [leg] });
    server.answer_json("GET /api/runs/", run);
    server.answer_json("GET /api/listings/", listing());
    server.answer(&format!("GET /api/runs/{ID}/legs/0"), 200, sent[0].to_bytes());
    rig.choose("Board");
    rig.wait_for("It is not here.");
    server.answer_json("GET /api/boards/", board);
    rig.wait_for("20 players. Choose one to race or watch.");
    rig.press(&[RightTrigger, South]);
    rig.wait_for("Add to friends");
    rig.press(&[DPadDown, South]);
    rig.wait_for("Remove from friends");
    assert_eq!(open_account(rig.home.path()).document.friends[0].name, "Ahead");
    rig.press(&[DPadDown, South]);
    rig.wait_until("the ghost was raced", |rig| rig.rival_name().as_deref() == Some("Ahead"));
    assert_eq!(server.bodies("GET /api/downloads/").len(), 1);
}

#[test]
fn with_consent_a_report_and_the_log_are_sent_until_the_tester_is_erased() {
    let server = MockServer::start();
    server.answer_json("POST /api/inbox", json!({ "id": ID, "kind": "report", "bytes": 1, "received": 0 }));
    server.answer("DELETE /api/players/", 204, "");
    let mut rig = Rig::with_log();
    rig.app.world_mut().resource_mut::<Online>().offered = Some(server.address.clone());
    rig.open(PlaytestingPage::default());
    rig.wait_for("Send reports and the log");
    rig.press(&[DPadDown, DPadDown, South, East]);
    rig.enter_first_stage();
    rig.roll_to_the_results();
    rig.type_in(&[(KeyCode::F8, ""), (KeyCode::KeyA, "A wall")]);
    rig.choose("Save the report");
    rig.wait_until("both were sent", |_| server.bodies("POST /api/inbox").len() == 2);
    let sent = server.bodies("POST /api/inbox");
    assert_eq!(sent.iter().find_map(|file| Report::from_bytes(file).ok()).unwrap().details.note, "A wall");
    assert_eq!(sent.iter().find_map(|file| Log::import(file).ok()).unwrap().len(), 1);
    assert!(server.bodies(SUBMIT).is_empty(), "sending reports is no consent to join the boards");

    let mut rig = rig.restarted();
    rig.choose("Online");
    rig.choose("Key and server");
    rig.choose("Erase me from the server");
    assert!(server.bodies("DELETE").is_empty());
    rig.press(&[South]);
    rig.wait_until("the inbox was forgotten", |rig| open_account(rig.home.path()).document.inbox.is_none());
    assert_eq!(server.bodies("DELETE").len(), 1);
}

#[test]
fn with_consent_the_report_of_a_crash_is_sent_at_the_next_start() {
    let server = MockServer::start();
    let home = tempfile::tempdir().unwrap();
    let consent = |account: &mut Account| {
        account.ensure_key();
        account.inbox = Some(server.address.clone());
    };
    change_account(home.path(), consent).unwrap();
    let storage = Storage::at(home.path());
    let report = Report::new("test build", None);
    storage.mark_crash(&storage.write_report(&report).unwrap().to_string_lossy()).unwrap();
    let mut rig = Rig::unstarted(home);
    // This server has no inbox, so the file is handed back.
    rig.wait_until("it was refused", |rig| rig.home.path().join("exports").exists());
    assert_eq!(Report::from_bytes(&server.bodies("POST /api/inbox")[0]).unwrap(), report);
}

#[test]
fn erasing_waits_for_a_run_that_is_on_its_way() {
    let server = MockServer::start();
    server.set_silent(true);
    server.answer("DELETE /api/players/", 204, "");
    server.refuse(SUBMIT, 503, "the server is busy");
    let mut rig = Rig::joined(&server);
    rig.enter_first_stage();
    rig.roll_to_the_results();
    rig.wait_until("the run was on its way", |_| !server.bodies(SUBMIT).is_empty());
    rig.press(&[East, East]);
    for button in ["Online", "Key and server", "Erase me from the server", "Your times and packs too, for good?"] {
        rig.choose(button);
    }
    rig.frames(200);
    assert!(rig.shows("Erasing…") && server.bodies("DELETE").is_empty());
    server.set_silent(false);
    rig.wait_until("the server was left", |rig| open_account(rig.home.path()).document.server.is_none());
    rig.press(&[East]);
    rig.frames(200);
    assert!(rig.is_spool_empty() && server.bodies(SUBMIT).len() == 1);
}

#[test]
fn erasing_the_log_erases_what_waits_to_be_sent_of_it() {
    let server = MockServer::start();
    let mut rig = Rig::with_log();
    let inbox = server.address.clone();
    rig.app.world().resource::<Online>().change(|account| account.inbox = Some(inbox));
    rig.enter_first_stage();
    rig.roll_to_the_results();
    rig.app.world_mut().trigger(PlaytestRequest::EraseLog);
    rig.quit();
    assert!(!spool_in(rig.home.path()).close_log().unwrap() && rig.is_spool_empty());
}

#[test]
fn an_address_is_joined_only_if_a_server_answers_there() {
    let server = MockServer::start();
    server.answer("GET /api/daily", 200, "<html>Sign in to the hotel's network</html>");
    let mut rig = Rig::new();
    rig.choose("Online");
    rig.choose("Join a server");
    rig.enter_text(server.address.host());
    rig.wait_for(&format!("The answer from {} is not a Tiltway server's (status 200).", server.address.host()));
    assert!(open_account(rig.home.path()).document.server.is_none());
    server.answer_json("GET /api/daily", json!({ "day": "2027-01-31", "listing": listing() }));
    rig.press(&[South]);
    rig.wait_for("Your name");
    rig.press(&[East]);
    rig.wait_for("Stage of the day: Lane");
}
