//! Arcade games, from the title to the table, with a pad alone.

mod bonus;

use std::fs;
use std::path::PathBuf;

use bevy::prelude::GamepadButton::{DPadDown, DPadUp, East, North, South, Start};
use bevy::prelude::*;
use tempfile::TempDir;
use tiltway::save::{Edition, Record, Records, Store};

use super::rig::Rig;
use crate::game::library::{Library, StageSource};
use crate::game::platform::{LastJob, Storage};
use crate::game::play::arcade::{Arcade, Game, GameEnding, HighScore, HighScores, SuspendedGames};
use crate::game::play::{Phase, Run, Session};

const KEY: &str = "course:name:Tour";

/// A runway with a goal this far along it.
fn stage(name: &str, distance: u32, warp: u32) -> String {
    format!(
        "format = 1\nname = '{name}'\nstart.position = [0, 0.5, 0]\n\
         [[object]]\nposition = [0, -0.5, -4]\nshape.box = [4, 1, 12]\n\
         [[object]]\nposition = [0, 0, -{distance}]\ngoal = {{ model = 'pad', warp = {warp} }}"
    )
}

fn course(stages: &str) -> String {
    format!("format = 1\ncourse = {{ name = 'Tour', lives = 2, continues = 1, stages = [{stages}] }}")
}

fn write(home: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = home.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

/// A home with a course of the stages a, b and c.
fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    for name in ["a", "b", "c"] {
        write(&home, &format!("stages/{name}.toml"), &stage(name, 6, 1));
    }
    write(&home, "stages/tour.toml", &course("'a.toml', 'b.toml', 'c.toml'"));
    home
}

fn table(home: &TempDir) -> Vec<HighScore> {
    Store::<HighScores>::new(home.path()).open().document.table(KEY, &[], None)
}

fn suspended(home: &TempDir) -> Option<Game> {
    Store::<SuspendedGames>::new(home.path()).open().document.get(KEY).cloned()
}

impl Rig {
    /// The game, started on this home, at the page of the first line in the arcade's list.
    fn at_course(home: TempDir) -> Self {
        let mut library = Library::default();
        library.add(StageSource::on_disk("Mine", home.path().join("stages")));
        let mut rig = Self::unstarted(home);
        rig.app.insert_resource(library);
        rig.plug(0, true);
        rig.choose("Arcade");
        rig.press(&[South]);
        rig
    }

    fn playing(home: TempDir) -> Self {
        let mut rig = Self::at_course(home);
        rig.choose("Play");
        rig.wait_to_roll();
        rig
    }

    fn resumed(home: TempDir) -> Self {
        let mut rig = Self::at_course(home);
        rig.choose("Resume");
        rig.wait_until("the game was resumed", |rig| rig.phase().is_some_and(|phase| phase != Phase::Preparing));
        rig
    }

    /// Quits, as closing the window does.
    fn closed(mut self) -> TempDir {
        self.quit();
        self.home
    }

    /// Stops with no more frames, once what was queued is written.
    fn killed(self) -> TempDir {
        self.app.world().resource::<Storage>().flush();
        self.home
    }

    /// Does what a browser does as it hides the page. It needs a [`LastJob`].
    fn hide(&self) {
        let storage = self.app.world().resource::<Storage>();
        self.app.world().resource::<LastJob>().queue(storage);
        storage.flush();
    }

    fn phase(&mut self) -> Option<Phase> {
        self.app.world_mut().query::<&Session>().iter(self.app.world()).next().map(|session| session.phase)
    }

    fn game(&mut self) -> Game {
        self.app.world_mut().query::<&Arcade>().single(self.app.world()).unwrap().game.clone()
    }

    fn run(&mut self) -> &Run {
        self.app.world_mut().query::<&Run>().single(self.app.world()).unwrap()
    }

    fn wait_to_roll(&mut self) {
        self.wait_until("a try began", |rig| rig.phase() == Some(Phase::Rolling) && rig.run().is_under_way());
    }

    fn roll(&mut self, stick: Vec2, until: &str) {
        self.wait_to_roll();
        self.push(0, stick);
        self.wait_for(until);
        self.push(0, Vec2::ZERO);
    }

    fn win(&mut self) {
        self.roll(Vec2::Y, "Goal!");
    }

    fn fall(&mut self) {
        self.roll(Vec2::X, "Fall out");
    }

    fn wait_for_stage(&mut self, name: &str) {
        let is_loaded = |rig: &mut Self| {
            let mut sessions = rig.app.world_mut().query::<&Session>();
            sessions.iter(rig.app.world()).any(|session| session.stage.name == name)
        };
        self.wait_until(name, is_loaded);
    }

    fn roll_off_the_edge(&mut self) {
        self.push(0, Vec2::X);
        self.wait_until("the ball fell", |rig| rig.run().state().position().y < 0.0);
        self.push(0, Vec2::ZERO);
    }
}

#[test]
fn stages_follow_each_other_with_no_key_and_the_score_is_signed() {
    let mut rig = Rig::playing(home());
    rig.fall();
    rig.win();
    // The goal's shot is seen for a second and a half, which is 38 frames.
    rig.frames(36);
    assert!(!rig.shows("Stage clear!"));
    rig.wait_for("Time left");
    assert!(rig.shows("Stage clear!") && rig.shows("Next: b"));
    rig.win();
    rig.win();
    rig.wait_for("No continue used");
    assert!(rig.shows("1 × 1000"));
    rig.wait_for("Course record!");
    let game = rig.game();
    rig.choose("High scores");
    rig.wait_for("Top score!");
    rig.frames(2);
    rig.press(&[DPadUp, South, DPadDown, South, South, South]);
    rig.wait_for("B.A");
    assert!(rig.shows("All clear") && rig.shows("Play"));

    let home = rig.closed();
    let [score] = &table(&home)[..] else { panic!("{:?}", table(&home)) };
    assert_eq!((&*score.initials, score.points, score.ending), ("B.A", game.points, GameEnding::Cleared));
    assert_eq!(suspended(&home), None);
    let records = Store::<Records>::new(home.path()).open().document;
    let record = &records.all(KEY)[0];
    assert_eq!((record.splits.len(), record.splits[2], record.score), (3, Some(record.time), game.points));
    let goals: f64 = ["name:a", "name:b", "name:c"].iter().map(|key| records.all(key)[0].time).sum();
    assert!(record.time > goals + 1.0);
}

#[test]
fn a_key_hurries_the_tally_and_a_pause_holds_it() {
    let home = home();
    write(&home, "stages/a.toml", &stage("a", 6, 2));
    let mut rig = Rig::playing(home);
    rig.win();
    rig.wait_for("Warp to stage 3!");
    rig.press(&[Start]);
    rig.frames(200);
    rig.choose("Resume");
    assert!(rig.shows("Time left") && !rig.shows("Warp goal"));
    rig.press(&[South]);
    assert!(rig.shows("Warp goal") && rig.shows("all × 2"));
    rig.press(&[South]);
    assert!(!rig.shows("Warp goal"));
    rig.wait_to_roll();
    assert_eq!(rig.run().stage().name, "c");
}

#[test]
fn a_continue_keeps_the_place_and_a_game_over_is_in_the_table() {
    let mut rig = Rig::playing(home());
    rig.win();
    let points = rig.game().points;
    rig.fall();
    rig.fall();
    rig.wait_for("Continue?");

    // Leaving at the question gives no life back.
    let mut rig = Rig::resumed(rig.closed());
    rig.wait_for("Continue?");
    rig.choose("Continue");
    let game = rig.game();
    assert_eq!((game.index, game.lives, game.continues_left, game.points), (1, 2, 0, points));
    rig.fall();
    rig.fall();

    // The game is over as the last life goes, even if its card is never seen.
    let rig = Rig::at_course(rig.killed());
    let home = rig.closed();
    let [score] = &table(&home)[..] else { panic!("{:?}", table(&home)) };
    assert_eq!((score.ending, score.stage, score.continues, score.points), (GameEnding::GameOver, 2, 1, points));
    assert_eq!(suspended(&home), None);
}

#[test]
fn retry_on_the_last_life_says_why_not_and_the_pause_menu_gives_it_up() {
    let mut rig = Rig::playing(home());
    rig.press(&[North]);
    rig.wait_to_roll();
    rig.press(&[North]);
    assert!(rig.shows("No retry on the last life. Pause to give it up."));
    assert_eq!(rig.game().lives, 1);
    rig.press(&[Start]);
    rig.choose("Give up the last life");
    rig.press(&[South]);
    rig.wait_to_roll();
    assert_eq!((rig.game().lives, rig.game().continues_used), (2, 1));
}

#[test]
fn a_game_that_is_ended_asks_first_and_is_in_the_table() {
    let mut rig = Rig::playing(home());
    rig.win();
    rig.wait_to_roll();
    rig.press(&[Start]);
    rig.choose("End the game");
    rig.press(&[South]);
    assert!(rig.shows("Paused"));
    rig.choose("End the game");
    rig.choose("Yes, end it");
    assert!(rig.shows("Game over") && rig.shows("Stage 2 of 3"));
    rig.press(&[South]);
    rig.wait_for("Top score!");
    rig.frames(2);
    rig.press(&[East]);
    rig.wait_for("Quit on 2");
    assert_eq!(suspended(&rig.closed()), None);
}

#[test]
fn a_suspended_ball_goes_on_falling_from_the_same_tick() {
    let mut rig = Rig::playing(home());
    rig.roll_off_the_edge();
    rig.press(&[Start]);
    let left = rig.run().state().hash();
    rig.choose("Suspend and leave");
    rig.choose("Resume");
    rig.wait_for("3");
    assert_eq!(rig.run().state().hash(), left);

    let home = rig.closed();
    assert_eq!(fs::read_dir(home.path().join("replays")).unwrap().count(), 1);
    let mut rig = Rig::resumed(home);
    assert_eq!((rig.run().state().hash(), rig.game().lives), (left, 2));
    rig.wait_for("Fall out");
    assert_eq!(Rig::resumed(rig.killed()).game().lives, 1);
}

#[test]
fn a_suspended_try_is_logged_once() {
    let mut rig = Rig::playing(home());
    rig.keep_log();
    rig.roll_off_the_edge();
    let mut rig = Rig::resumed(rig.closed());
    rig.wait_for("Fall out");
    let home = rig.closed();
    assert_eq!(fs::read_to_string(home.path().join("playtest.jsonl")).unwrap().lines().count(), 1);
}

#[test]
fn a_try_that_was_left_by_closing_the_window_can_still_set_a_record() {
    let mut rig = Rig::playing(home());
    rig.push(0, Vec2::Y);
    rig.frames(10);
    let ticks = rig.run().state().tick();
    let mut rig = Rig::resumed(rig.closed());
    assert!((ticks..ticks + 6).contains(&rig.run().state().tick()));
    rig.win();
    let replay = rig.run().replay();
    assert!(replay.verify(rig.run().stage()).is_ok());
    assert_eq!(rig.game().time, replay.header.time);
    assert_eq!(rig.saved_records().all("name:a")[0].time, replay.header.time);
}

#[test]
fn neither_killing_the_game_nor_deleting_the_replay_saves_a_falling_ball() {
    let mut rig = Rig::playing(home());
    rig.roll_off_the_edge();
    let mut rig = Rig::resumed(rig.killed());
    assert_eq!(rig.game().lives, 1);
    assert!(rig.shows("Tiltway stopped in the middle of a try, so that try cost a life."));

    rig.wait_to_roll();
    let home = rig.closed();
    fs::remove_dir_all(home.path().join("replays")).unwrap();
    Rig::resumed(home).wait_for("Continue?");
}

#[test]
fn a_hidden_page_suspends_its_try_only_until_it_comes_back() {
    let mut rig = Rig::playing(home());
    rig.app.init_resource::<LastJob>();
    rig.frames(10);
    let left = rig.run().state().hash();
    rig.hide();
    let mut rig = Rig::resumed(rig.killed());
    assert_eq!((rig.run().state().hash(), rig.game().lives), (left, 2));

    rig.app.init_resource::<LastJob>();
    rig.wait_to_roll();
    rig.frames(2);
    rig.hide();
    rig.roll_off_the_edge();
    assert_eq!(Rig::resumed(rig.killed()).game().lives, 1);
}

#[test]
fn a_game_goes_on_in_a_course_that_has_changed_but_sets_no_record() {
    let mut rig = Rig::playing(home());
    rig.win();
    rig.wait_to_roll();
    let home = rig.closed();
    write(&home, "stages/b.toml", &stage("b", 5, 1));
    write(&home, "stages/tour.toml", &course("'c.toml', 'a.toml', 'b.toml'"));
    let mut rig = Rig::resumed(home);
    assert!(rig.shows("The stage has changed, so this try starts again. It costs no life."));
    assert_eq!((rig.game().index, rig.game().lives, rig.run().state().tick()), (2, 2, 0));
    rig.win();
    rig.wait_for("High scores");
    assert!(rig.shows("Course clear!"));
    rig.press(&[South]);
    rig.wait_for("Top score!");
    rig.frames(2);
    rig.press(&[East]);
    rig.wait_for("Old");
    assert_eq!(rig.saved_records().all(KEY), []);
}

#[test]
fn a_game_outlasts_a_broken_stage_and_can_be_ended_once_its_course_has_gone() {
    let mut rig = Rig::playing(home());
    rig.win();
    let home = rig.closed();
    let broken = write(&home, "stages/c.toml", "name = ");
    let mut rig = Rig::at_course(home);
    rig.choose("Resume");
    rig.wait_for("Tour cannot be opened");
    let home = rig.closed();
    assert_eq!(suspended(&home).unwrap().index, 1);

    fs::remove_file(broken).unwrap();
    let mut rig = Rig::at_course(home);
    assert!(rig.shows("Stage 2 of 3") && !rig.shows("Resume"));
    rig.choose("End the game");
    rig.choose("Yes, end it");
    let home = rig.closed();
    assert_eq!((table(&home)[0].ending, suspended(&home)), (GameEnding::GivenUp, None));
}

#[test]
fn the_score_that_an_earlier_release_stored_is_in_the_table() {
    let home = home();
    let mut records = Records::default();
    records.offer(KEY, Record::new(Edition { fingerprint: 7, physics: 1 }, false, 61.5, 12_345));
    Store::new(home.path()).save(&records).unwrap();
    let mut rig = Rig::at_course(home);
    rig.wait_for("Old");
    assert!(rig.shows("12,345") && rig.shows("1:01.500"));
    rig.press(&[East]);
    rig.wait_for("12,345 points · All clear · old");
}

#[test]
fn high_scores_and_suspended_games_of_format_one_still_open() {
    let home = home();
    write(&home, "high-scores.json", include_str!("../../../tests/formats/high-scores-1.json"));
    write(&home, "suspended-games.json", include_str!("../../../tests/formats/suspended-games-1.json"));
    let mut rig = Rig::at_course(home);
    for words in ["ABC", "31,250", "Out on 2", "9,000", "Stage 2 of 3", "5,800 points", "2 lives, 1 continue"] {
        assert!(rig.shows(words), "{words}");
    }
    rig.choose("Resume");
    rig.wait_to_roll();
    assert_eq!(rig.run().stage().name, "b");
}

#[test]
fn damaged_files_give_way_to_their_backups_which_undo_no_life() {
    let mut rig = Rig::playing(home());
    rig.fall();
    let home = rig.closed();
    write(&home, "suspended-games.json", "{ \"format\": 1, \"cour");
    write(&home, "high-scores.json", "");
    let mut rig = Rig::at_course(home);
    let mut texts = rig.app.world_mut().query::<&Text>();
    assert_eq!(texts.iter(rig.app.world()).filter(|text| text.contains("file was damaged")).count(), 2);
    assert!(rig.shows("1 life, 1 continue"));
}

#[test]
fn the_built_in_courses_lead_the_arcade_and_are_no_worlds() {
    let home = tempfile::tempdir().unwrap();
    let library = Library::standard(&Storage::at(home.path()));
    assert_eq!(library.problems().count(), 0);
    assert_eq!(library.lists().filter(|list| list.is_page).count(), 11);
    let mut rig = Rig::unstarted(home);
    rig.plug(0, true);
    rig.app.insert_resource(library);
    rig.choose("Arcade");
    for name in ["Beginner", "Advanced", "Expert", "Grand Tour", "Breakfast Table"] {
        assert!(rig.shows(name), "{name}");
    }
    rig.press(&[South]);
    assert!(rig.shows("Beginner") && rig.shows("Play"));
}
