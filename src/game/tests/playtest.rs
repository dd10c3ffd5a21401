use std::env;
use std::path::PathBuf;
use std::process::Command;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::GamepadButton::{DPadDown, DPadRight, DPadUp, East, North, South, Start};
use bevy::prelude::*;
use tiltway::playtest::{Activity, Collection, Findings, Report, Tester, anonymise};
use tiltway::save::Store;
use tiltway::solver::Skill;

use super::rig::Rig;
use crate::game::platform::Storage;
use crate::game::play::Run;
use crate::game::playtest::crash;
use crate::game::screens::{Loading, PlaytestingPage};
use crate::game::settings::{Consent, Settings};

impl Rig {
    /// Presses keys that each write their text, all within one frame.
    pub(super) fn type_in(&mut self, keys: &[(KeyCode, &str)]) {
        for (&(key_code, text), state) in
            keys.iter().flat_map(|key| [(key, ButtonState::Pressed), (key, ButtonState::Released)])
        {
            let logical_key = if key_code == KeyCode::Backspace { Key::Backspace } else { Key::Dead(None) };
            self.app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key,
                state,
                text: Some(text.into()),
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
        }
        self.frames(2);
    }

    pub(super) fn with_log() -> Self {
        let mut rig = Self::new();
        rig.keep_log();
        rig
    }

    pub(super) fn keep_log(&mut self) {
        let consent = Consent { keeps_log: true, tester: Some(Tester::new(Skill::Novice)) };
        self.app.world_mut().resource_mut::<Settings>().playtest = consent;
    }

    pub(super) fn outbox(&self) -> PathBuf {
        self.home.path().join("to-send")
    }

    pub(super) fn sent(&mut self) -> Collection {
        self.quit();
        Collection::read(&self.outbox()).unwrap()
    }

    fn roll_a_little(&mut self) {
        self.enter_first_stage();
        self.push(0, Vec2::Y * 0.3);
        while self.ticks() < vec![40] {
            self.frames(1);
        }
    }
}

#[test]
fn f8_stops_the_run_takes_a_note_and_the_report_opens_at_its_tick() {
    let mut rig = Rig::new();
    rig.roll_a_little();
    rig.type_in(&[(KeyCode::F8, ""), (KeyCode::KeyW, "w")]);
    let tick = rig.ticks();
    // Outside a note these keys would choose, retry and go back.
    rig.type_in(&[(KeyCode::Space, " "), (KeyCode::KeyR, "r"), (KeyCode::Backspace, "\u{8}"), (KeyCode::KeyE, "é")]);
    rig.type_in(&[(KeyCode::Enter, "\r")]);
    rig.wait_for("Paused");
    assert_eq!(rig.ticks(), tick);
    let sent = rig.sent();
    let [note] = &sent.notes[..] else { panic!("{sent:?}") };
    assert_eq!((&*note.details.note, vec![note.details.tick], &note.details.tester), ("w é", tick.clone(), &None));
    assert!(note.details.settings.contains("game_speed") && note.details.build.contains(env!("CARGO_PKG_VERSION")));
    assert!(!rig.home.path().join("playtest.jsonl").exists(), "nobody agreed to a log");

    let mut designer = Rig::new();
    let viewer = Loading::replay_file(&rig.outbox().join(&note.file), designer.app.world().resource());
    designer.open(viewer);
    designer.wait_for("w é");
    designer.frames(5);
    assert_eq!(designer.ticks(), tick);
}

#[test]
fn a_report_holds_the_very_run_that_was_played_after_a_retry_and_a_rewind() {
    let mut rig = Rig::new();
    rig.roll_a_little();
    rig.press(&[North]);
    rig.push(0, Vec2::new(0.3, 0.3));
    rig.wait_until("the second try was under way", |rig| rig.ticks() > vec![80]);
    rig.press(&[GamepadButton::LeftTrigger2]);
    rig.push(0, Vec2::NEG_X * 0.4);
    rig.type_in(&[(KeyCode::F8, ""), (KeyCode::KeyX, "x")]);
    let played = rig.app.world_mut().query::<&Run>().single(rig.app.world()).unwrap().replay();
    assert!(played.header.marks.practice, "the rewind was not heard");
    let file = rig.sent().notes[0].file.clone();
    let reported = Report::read(&rig.outbox().join(file)).unwrap().replay.unwrap();
    assert_eq!(reported.to_bytes(), played.to_bytes());
}

#[test]
fn a_pad_reports_from_the_pause_menu_and_a_cancelled_note_writes_nothing() {
    let mut rig = Rig::new();
    rig.roll_a_little();
    rig.type_in(&[(KeyCode::F8, ""), (KeyCode::KeyX, "x")]);
    rig.press(&[East]);
    rig.wait_for("Paused");
    rig.choose("Report");
    rig.wait_for("What happened?");
    rig.press(&[DPadDown, DPadRight, South, South]);
    rig.wait_for("Paused");
    let sent = rig.sent();
    let [note] = &sent.notes[..] else { panic!("{sent:?}") };
    let report = Report::read(&rig.outbox().join(&note.file)).unwrap();
    assert_eq!((&*report.details.note, &*report.replay.unwrap().header.stage_name), ("Too hard.", "First"));
}

#[test]
fn a_tester_who_agrees_exports_their_attempts_and_rating() {
    let mut rig = Rig::new();
    rig.choose("Playtesting");
    rig.press(&[South, DPadDown, DPadRight, East]);
    rig.choose("Time trial");
    rig.wait_for("1. First");
    rig.press(&[South]);
    rig.wait_for("Any key skips");
    rig.press(&[South]);
    rig.push(0, Vec2::Y);
    rig.wait_for("New record!");
    rig.push(0, Vec2::ZERO);
    rig.press(&[DPadUp, DPadDown, DPadRight, South]);
    rig.type_in(&[(KeyCode::Digit4, "4")]);
    rig.press(&[North]);
    rig.frames(30);
    rig.press(&[Start]);
    rig.choose("Stage select");
    rig.press(&[East]);
    rig.choose("Playtesting");
    rig.choose("Export the log");
    let sent = rig.sent();
    let findings = Findings::of(&sent);
    let group = &findings.stages[0].by_skill[0];
    assert_eq!((sent.entries.len(), group.name, group.figures.rating), (4, Skill::Regular, Some(4.0)));
    assert_eq!((group.figures.attempts, group.figures.clears, group.figures.left), (2, 1, 1));
}

#[test]
fn up_down_and_enter_never_give_a_rating() {
    let mut rig = Rig::with_log();
    rig.roll_a_little();
    rig.press(&[Start, DPadUp, DPadDown, South]);
    assert!(rig.shows("How much fun is this stage? ►"));
    rig.press(&[DPadDown, DPadUp, South]);
    rig.wait_for("1. First");
    rig.quit();
    let entries = rig.app.world().resource::<Storage>().read_log().unwrap();
    assert!(matches!(&entries[..], [entry] if matches!(entry.deed, Activity::Attempt(_))), "{entries:?}");
}

#[test]
fn what_is_chosen_in_the_very_first_frame_is_saved() {
    let mut rig = Rig::unstarted(tempfile::tempdir().unwrap());
    rig.open(PlaytestingPage::default());
    rig.quit();
    assert!(Store::<Settings>::new(rig.home.path()).open().document.playtest.tester.is_some());
}

#[test]
fn a_fault_in_one_save_loses_no_later_one() {
    let mut rig = Rig::new();
    rig.app.world().resource::<Storage>().queue(|_, _| panic!("a planned fault"));
    rig.app.world_mut().resource_mut::<Settings>().hints = false;
    rig.quit();
    assert!(!Store::<Settings>::new(rig.home.path()).open().document.hints);
}

/// A panic's hook is the whole process's, so the test runs itself as a child that crashes.
#[test]
fn a_crash_writes_a_report_of_its_run_and_says_where_it_is() {
    const HOME: &str = "TILTWAY_TEST_CRASH_HOME";
    if let Some(parent) = env::var_os(HOME) {
        let mut rig = Rig::unstarted(tempfile::Builder::new().disable_cleanup(true).tempdir_in(parent).unwrap());
        rig.app.add_plugins(crash::plugin);
        rig.plug(0, true);
        rig.roll_a_little();
        println!("tick {};", rig.ticks()[0]);
        let fault = || -> () { panic!("a planned fault in {}", env::home_dir().unwrap().join("a.toml").display()) };
        rig.app.add_systems(PreUpdate, fault);
        while rig.app.should_exit().is_none() {
            rig.frames(1);
        }
        return assert!(rig.app.should_exit().unwrap().is_error());
    }
    let parent = tempfile::tempdir().unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    let said = child.args(["a_crash_writes_a_report", "--nocapture"]).env(HOME, parent.path()).output().unwrap();
    let [out, errors] = [&said.stdout, &said.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(said.status.success(), "{errors}");
    let file = PathBuf::from(errors.lines().find_map(|line| line.split_once("Please send this report: ")).unwrap().1);
    let Report { details, replay, .. } = Report::read(&file).unwrap();
    assert!(details.panic.unwrap().starts_with("a planned fault in ~"));
    assert!(out.contains(&format!("tick {};", details.tick)) && replay.unwrap().header.stage_name == "First");

    let mut next = Rig::unstarted(tempfile::tempdir().unwrap());
    let marker = next.home.path().join("last-crash.txt");
    std::fs::copy(file.parent().unwrap().with_file_name("last-crash.txt"), &marker).unwrap();
    let shown = anonymise(&file.to_string_lossy());
    next.wait_for(&format!("Sorry: the game crashed last time. Please send this report: {shown}"));
    assert!(!marker.exists(), "it is told once");
}
