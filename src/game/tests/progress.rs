//! Medals, rivals, coins and what they open.

use bevy::prelude::GamepadButton::{DPadDown, DPadLeft, DPadRight, East, North, South, Start};
use bevy::prelude::*;
use tempfile::TempDir;
use tiltway::math::DVec2;
use tiltway::replay::{Marks, Replay};
use tiltway::save::{Edition, Medal, Record, Records, Store};
use tiltway::sim::Input;
use tiltway::source::Memory;
use tiltway::stage::Stage;

use super::rig::{Rig, library_of};
use crate::game::library::Library;
use crate::game::platform::Storage;
use crate::game::saves::Saves;
use crate::game::settings::{GhostChoice, Settings};
use crate::game::ui::clock;
use crate::game::view::View;

const HINT: &str = "Roll on.";
/// How hard each proof pushes the stick. A medal's time is a little over that of its proof.
const PUSHES: [(&str, f64); 4] = [("bronze", 0.1), ("silver", 0.2), ("gold", 0.5), ("author", 1.0)];

/// A runway whose goal needs the first two of its three coins.
fn runway(name: &str, medals: &str) -> String {
    format!(
        "format = 1\nname = '{name}'\nid = '{name}'\nhint = '{HINT}'\ntime_limit = 16\n{medals}\n\
         start.position = [0, 0.5, 0]\n\
         [[object]]\nposition = [0, -0.5, -4]\nshape.box = [4, 1, 12]\n\
         [[object]]\nposition = [0, 0.5, -2]\npickup = {{}}\nrepeat = {{ count = 3, move = [0, 0, -1] }}\n\
         [[object]]\nposition = [0, 0, -7]\ngoal = {{ model = 'pad', score = 2 }}"
    )
}

fn plain_runway() -> Stage {
    Stage::load(&Memory([("a.toml".into(), runway("A", "").into())].into()), "a.toml".as_ref()).unwrap()
}

fn proof(push: f64) -> Replay {
    Replay::of_inputs(&plain_runway(), std::iter::repeat(Input::new(DVec2::Y * push, 0.0)), Marks::default())
}

/// A world of the runways A to D, and a second world after it. Only A has proofs, and only of these medals.
fn campaign(home: TempDir, proven: &[&str]) -> Rig {
    let times = PUSHES.map(|(medal, push)| format!("{medal} = {:.2}", proof(push).header.time + 0.05));
    let medals = format!("medals = {{ {} }}", times.join(", "));
    let mut files = Memory::default();
    for (folder, name) in [("1", "A"), ("1", "B"), ("1", "C"), ("1", "D"), ("2", "E")] {
        files.0.insert(format!("{folder}/{name}.toml").into(), runway(name, &medals).into());
    }
    for (medal, push) in PUSHES.into_iter().filter(|(medal, _)| proven.contains(medal)) {
        files.0.insert(format!("1/A.{medal}.replay").into(), proof(push).to_bytes());
    }
    let course = |keys: &str| format!("format = 1\ncourse = {{ locked = true, {keys} }}").into();
    files.0.insert("1/course.toml".into(), course("name = 'One', stages = ['A.toml', 'B.toml', 'C.toml', 'D.toml']"));
    files.0.insert("2/course.toml".into(), course("name = 'Two', stages = ['E.toml'], after = '../1/course.toml'"));
    let mut rig = Rig::unstarted(home);
    rig.app.insert_resource(library_of(files));
    rig.plug(0, true);
    rig
}

fn on_the_first_runway(proven: &[&str]) -> Rig {
    let mut rig = campaign(tempfile::tempdir().unwrap(), proven);
    rig.choose("Time trial");
    rig.wait_for("1. A");
    rig.press(&[South]);
    rig.wait_for("Any key skips");
    rig.press(&[South]);
    rig
}

fn rival(name: &str, push: f64) -> String {
    format!("{name} {}", clock(proof(push).header.time))
}

impl Rig {
    fn settings(&mut self) -> Mut<'_, Settings> {
        self.app.world_mut().resource_mut::<Settings>()
    }

    fn ghost_count(&mut self) -> usize {
        self.app.world_mut().query::<&View>().single(self.app.world()).unwrap().ghosts.len()
    }

    fn set_record(&mut self, push: f32) {
        self.push(0, Vec2::Y * push);
        self.wait_for("New record!");
        self.push(0, Vec2::ZERO);
    }
}

#[test]
fn the_ghost_is_the_next_medal_to_win_and_then_the_player_s_best() {
    let mut rig = on_the_first_runway(&["bronze", "silver", "gold", "author"]);
    rig.wait_for(&rival("Skipper", 0.1));
    // The stick's curve makes this a push of about 0.3.
    rig.set_record(0.57);
    assert!(rig.shows("Silver medal!") && rig.shows("Next: gold") && rig.shows("Skipper"));

    rig.press(&[North]);
    rig.wait_for(&rival("Frost", 0.5));
    assert_eq!(rig.ghost_count(), 1);
    rig.press(&[Start, DPadDown, DPadDown, DPadDown, South, Start]);
    assert_eq!((rig.settings().best_ghost_too, rig.ghost_count()), (true, 2));
    rig.set_record(1.0);
    assert!(rig.shows("Author medal!") && rig.shows("Every medal is won") && rig.shows("2 attempts"));

    rig.press(&[North]);
    rig.wait_for(&rival("Best", 1.0));
    assert_eq!(rig.ghost_count(), 1);
    rig.press(&[Start, DPadDown, DPadDown, DPadRight, DPadRight, Start]);
    rig.wait_for(&rival("Ember", 0.2));
}

#[test]
fn a_medal_s_rival_is_the_slowest_proof_that_wins_it() {
    let mut rig = on_the_first_runway(&["silver", "gold"]);
    rig.wait_for(&rival("Skipper", 0.2));
    rig.settings().ghost = GhostChoice::Author;
    rig.frames(2);
    assert_eq!(rig.ghost_count(), 0);
}

#[test]
fn the_results_say_what_was_won_and_opened_only_the_first_time() {
    let mut rig = on_the_first_runway(&[]);
    rig.set_record(1.0);
    assert!(rig.shows("All coins!") && rig.shows("New stage: D") && rig.shows("1 attempt"));
    rig.press(&[North]);
    rig.push(0, Vec2::Y);
    rig.wait_for("Author medal");
    assert!(!rig.shows("All coins!") && !rig.shows("New stage: D"));

    rig.push(0, Vec2::ZERO);
    rig.choose("Next stage");
    rig.wait_for("Any key skips");
    rig.press(&[South]);
    rig.set_record(1.0);
    assert!(rig.shows("New world: Two") && rig.shows("New character: Skipper"));
    rig.press(&[East]);
    let sum = format!("{}+", clock(2.0 * proof(1.0).header.time));
    assert!(rig.shows("8/16") && rig.shows("8/20") && rig.shows(&sum));
    let progress = rig.saved_records().progress("id:A");
    assert_eq!((progress.medal, progress.all_coins, progress.attempts), (Some(Medal::Author), true, 2));
}

#[test]
fn the_display_shows_a_shut_goal_drops_a_read_hint_and_warns_of_the_last_seconds() {
    let mut rig = on_the_first_runway(&[]);
    assert!(rig.shows("0/2") && rig.shows(HINT));
    rig.wait_for("Hurry! 10");
    assert_eq!(rig.ticks()[0] / 120, 6);
    rig.press(&[North]);
    assert!(!rig.shows(HINT) && !rig.shows("Hurry! 10"));
    rig.press(&[Start]);
    assert!(rig.shows(HINT));
    rig.press(&[Start]);
    rig.push(0, Vec2::Y * 0.5);
    rig.wait_for("1/2");
    rig.wait_for("2");
    assert!(!rig.shows("Goal") && !rig.shows("2/2"));
}

#[test]
fn a_time_wins_its_medal_when_the_game_starts_and_a_character_waits_for_its_medals() {
    let home = tempfile::tempdir().unwrap();
    let mut records = Records::default();
    for key in ["id:A", "id:B"] {
        records.offer(key, Record::new(Edition::of(&plain_runway()), false, proof(0.5).header.time, 2));
    }
    Store::new(home.path()).save(&records).unwrap();
    let mut rig = campaign(home, &[]);
    rig.wait_for("6 of 20");
    rig.press(&[DPadRight, South]);
    rig.wait_for("220");
    rig.press(&[DPadRight, DPadRight, South]);
    assert_eq!(rig.settings().ball, None);
    rig.wait_for("Win 14 more medals to play as Ember in every world.");
    rig.press(&[DPadLeft, South]);
    assert_eq!(rig.settings().ball, Some(1));
}

#[test]
fn the_medals_of_the_first_release_stay_won_on_the_built_in_stages() {
    let home = tempfile::tempdir().unwrap();
    let earlier = include_bytes!("../../../tests/formats/records-1-campaign.json");
    std::fs::write(home.path().join("records.json"), earlier).unwrap();
    let library = Library::standard(&Storage::at(home.path()));
    let rig = Rig::unstarted(home);
    let totals = library.campaign_totals(rig.app.world().resource::<Saves>().records());
    assert_eq!((totals.medals, totals.cleared, totals.stages), (3 + 2 + 1 + 3, 5, 100));
}

#[test]
fn settings_of_format_one_gain_a_rival_and_keep_their_ghost_and_their_ball() {
    let home = tempfile::tempdir().unwrap();
    let earlier = include_str!("../../../tests/formats/settings-1.json").replace("\"ball\": null", "\"ball\": 4");
    std::fs::write(home.path().join("settings.json"), earlier).unwrap();
    let mut rig = campaign(home, &[]);
    assert_eq!(rig.settings().ghost, GhostChoice::Next);
    assert!(rig.settings().best_ghost_too);
    rig.press(&[DPadRight, South]);
    rig.wait_for("220");
    rig.press(&[DPadRight, DPadRight, DPadRight, DPadRight, South]);
    assert_eq!(rig.settings().ball, Some(0));
    rig.press(&[DPadLeft, DPadLeft, DPadLeft, DPadLeft, South]);
    assert_eq!(rig.settings().ball, Some(4));
}

#[test]
fn settings_of_format_two_still_open() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Settings>::new(home.path());
    std::fs::write(store.path(), include_bytes!("../../../tests/formats/settings-2.json")).unwrap();
    let opened = store.open();
    let Settings { ball, kept_ball, ghost, best_ghost_too, .. } = opened.document;
    assert_eq!((opened.notice, ball, kept_ball), (None, Some(1), Some(3)));
    assert_eq!((ghost, best_ghost_too), (GhostChoice::Gold, true));
}
