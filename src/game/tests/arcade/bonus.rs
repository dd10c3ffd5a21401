//! Bonus stages, which a game deals in between the others.

use bevy::prelude::GamepadButton::{North, Start};
use tempfile::TempDir;

use super::{Rig, home, stage, write};

/// The course a, b, c, with a bonus stage after each clear. Both have coins worth 50 under the start.
fn home_with_bonus_stages() -> TempDir {
    let home = home();
    for name in ["x", "y"] {
        let coins = "[[object]]\nposition = [0, 0.5, 0]\npickup.value = 50";
        write(&home, &format!("stages/{name}.toml"), &format!("{}\n{coins}", stage(name, 6, 1)));
    }
    write_course(&home, "'x.toml', 'y.toml'");
    home
}

fn write_course(home: &TempDir, bonus: &str) {
    let keys = format!("stages = ['a.toml', 'b.toml', 'c.toml'], bonus = [{bonus}], bonus_every = 1");
    write(home, "stages/tour.toml", &format!("format = 1\ncourse = {{ name = 'Tour', lives = 2, {keys} }}"));
}

fn on_the_first_bonus_stage() -> Rig {
    let mut rig = Rig::playing(home_with_bonus_stages());
    rig.win();
    rig.wait_for("Bonus stage: x");
    rig.wait_for_stage("x");
    rig.wait_to_roll();
    rig
}

#[test]
fn a_bonus_stage_has_one_try_that_keeps_its_coins_and_costs_no_life_and_no_time() {
    let mut rig = on_the_first_bonus_stage();
    let before = rig.game();
    assert!(rig.shows("Bonus stage"));
    rig.press(&[North]);
    assert_eq!(rig.game().lives, 2);
    rig.fall();
    rig.wait_for("Next: b");
    let after = rig.game();
    assert_eq!((after.lives, after.points, after.time), (3, before.points + 5000, before.time));
    assert_eq!((after.index, after.bonus), (1, None));
}

#[test]
fn bonus_stages_come_by_turns_and_none_follows_the_last_stage() {
    let mut rig = on_the_first_bonus_stage();
    rig.win();
    rig.wait_for("Every coin");
    for name in ["b", "y", "c"] {
        rig.wait_for_stage(name);
        rig.win();
    }
    rig.wait_for("Course record!");
    let game = rig.game();
    assert_eq!((game.lives, game.bonus), (4, None));
    assert_eq!(game.splits[2], Some(game.time));
}

#[test]
fn leaving_a_bonus_stage_or_ending_the_game_on_it_keeps_its_coins() {
    for choices in [&["Leave the bonus stage"][..], &["End the game", "Yes, end it"]] {
        let mut rig = on_the_first_bonus_stage();
        let before = rig.game().points;
        rig.press(&[Start]);
        for choice in choices {
            rig.choose(choice);
        }
        if choices.len() == 1 {
            rig.wait_for("End of the bonus");
            rig.wait_for_stage("b");
        } else {
            rig.wait_for("Game over");
        }
        assert_eq!((rig.game().points, rig.game().lives), (before + 5000, 3));
    }
}

#[test]
fn a_suspended_bonus_stage_goes_on() {
    let mut rig = Rig::resumed(on_the_first_bonus_stage().closed());
    rig.wait_for_stage("x");
    assert_eq!((rig.run().state().score(), rig.game().lives), (50, 2));
}

#[test]
fn a_bonus_stage_is_lost_with_the_process_or_with_its_place_in_the_course_but_no_life_is() {
    let dropped = on_the_first_bonus_stage().closed();
    write_course(&dropped, "'y.toml'");
    for home in [on_the_first_bonus_stage().killed(), dropped] {
        let mut rig = Rig::resumed(home);
        rig.wait_for_stage("b");
        let game = rig.game();
        assert_eq!((game.lives, game.pickups, game.bonus), (2, 0, None));
    }
}
