//! Party in a real window.

use std::fs;
use std::path::Path;

use tiltway::party::{MatchReplay, PartyInput};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::desktop::Desktop;

const RING: &str = r#"format = 1
name = "Ring"
time_limit = 4
start.position = [0, 0.5, 0]
party.modes = ["sumo"]
object = [{ position = [0, -0.5, 0], shape.box = [30, 1, 30] }]"#;

/// Whether a player ever steered, and whether they ever pressed the button.
fn deeds(replay: &MatchReplay, player: usize) -> [bool; 2] {
    let inputs: Vec<PartyInput> = (0..replay.header.ticks).map(|tick| replay.inputs_of(tick)[player]).collect();
    [inputs.iter().any(|it| it.input.stick().length() > 0.0), inputs.iter().any(|it| it.button)]
}

#[test]
fn two_players_on_one_keyboard_play_from_the_title_to_a_match_that_verifies() {
    let home = tempfile::tempdir().unwrap();
    let stage = home.path().join("stages/ring.toml");
    tiltway::home::write_atomically(&stage, RING.as_bytes()).unwrap();
    let mut desktop = Desktop::start(home.path(), &[]);
    // Party, and both join. Then Sumo, with two bots.
    desktop.xdotool("key Down Down Return space Return Return e Up Up Up Left Left Left Left Down Down Down Return");
    // The player's own arena is the last card.
    desktop.xdotool("key Up Left Return keydown Left");
    let first_match = || {
        let mut files = fs::read_dir(home.path().join("matches")).ok()?;
        files.find_map(|file| MatchReplay::read(&file.ok()?.path()).ok())
    };
    desktop.wait_until("a match", |desktop| {
        desktop.xdotool("key space");
        first_match().is_some()
    });
    let replay = first_match().unwrap();
    assert!(replay.verify(&Stage::load(&Disk, &stage).unwrap()).unwrap().is_over());
    assert_eq!(replay.header.entrants.iter().filter(|entrant| entrant.bot.is_some()).count(), 2);
    assert_eq!([deeds(&replay, 0), deeds(&replay, 1)], [[false, true], [true, false]]);
}

#[test]
fn play_goes_into_a_round_against_bots_and_follows_the_file() {
    let home = tempfile::tempdir().unwrap();
    let stage = home.path().join("ring.toml");
    fs::write(&stage, RING).unwrap();
    let desktop = Desktop::start(home.path(), &["play", "ring.toml", "--json"]);
    desktop.event("go");
    let ended = desktop.event("round_ended");
    let replay = MatchReplay::read(Path::new(ended["replay"].as_str().unwrap())).unwrap();
    assert_eq!(ended["scores"], serde_json::json!(replay.header.scores));
    assert!(deeds(&replay, 1)[0], "the bot never steered");

    fs::write(&stage, RING.replace("Ring", "Second ring")).unwrap();
    assert_eq!(desktop.event("loaded")["name"], "Second ring");
    desktop.event("go");
}
