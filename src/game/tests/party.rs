//! Party, from its lobby to its podium.

mod button;
mod files;
mod pads;

use bevy::prelude::GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp, East, RightTrigger, South, Start};
use bevy::prelude::*;
use tiltway::party::{MatchReplay, Mode, Skill};
use tiltway::save::{Edition, Record};
use tiltway::source::Memory;

use super::rig::{Rig, library_of, runways};
use crate::game::library::Library;
use crate::game::platform::Storage;
use crate::game::play::RunFrame;
use crate::game::play::party::{PartyRound, ViewOf, points_for};
use crate::game::saves::Saves;
use crate::game::screens::Screen;

/// A square floor. The first two balls start face to face, with the first at the back.
fn arena(name: &str, mode: &str, objects: &str) -> String {
    format!(
        "format = 1\nname = '{name}'\nid = '{id}'\ntime_limit = 4\nstart.position = [0, 0.5, 6]\n\
         [party]\nmodes = ['{mode}']\nflights = 1\n\
         start = [{{ position = [0, 0.5, 2] }}, {{ position = [0, 0.5, -2], yaw = 180 }}]\n\
         [[object]]\nposition = [0, -0.5, 0]\nshape.box = [20, 1, 20]\n{objects}",
        id = name.to_lowercase(),
    )
}

fn ring() -> String {
    arena("Ring", "sumo", "")
}

fn arenas() -> Memory {
    // Every cluster is on the line that the first ball faces along.
    let cluster = |z: i32| {
        format!("[[object]]\nid = 'at{z}'\nposition = [0, 0.5, -{z}]\n[[object]]\nparent = 'at{z}'\npickup = {{}}\n")
    };
    let texts = [
        ("ring", ring()),
        ("saucer", arena("Saucer", "sumo", "")),
        ("dash", arena("Dash", "race", "[[object]]\nposition = [0, 0, -6]\ngoal.model = 'pad'")),
        ("meadow", arena("Meadow", "hunt", &[1, 4, 7].map(cluster).concat())),
        (
            "leap",
            arena("Leap", "target", "[[object]]\nposition = [0, -5, -20]\nshape.box = [9, 1, 9]\ntarget.score = 50"),
        ),
    ];
    Memory(texts.map(|(name, text)| (format!("party/{name}.toml").into(), text.into())).into())
}

impl Rig {
    pub(super) fn add_arenas(&mut self) {
        let mut files = runways();
        files.0.extend(arenas().0);
        self.app.insert_resource(library_of(files));
    }

    /// At the choice of a game, with a player on each of this many pads.
    fn party_of(pads: usize) -> Self {
        let mut rig = Self::new();
        rig.add_arenas();
        rig.choose("Party");
        for pad in 0..pads {
            rig.plug(pad, true);
            rig.press_on(pad, &[South]);
        }
        rig.press(&[South]);
        rig.wait_for("Bots' skill");
        rig
    }

    /// Goes from eight balls to this many, and back to the button that goes on.
    fn choose_balls(&mut self, balls: usize) {
        self.press(&[[DPadUp; 3].as_slice(), &vec![DPadLeft; 8 - balls], &[DPadDown; 3]].concat());
    }

    /// From the choice of a game to the first ticks of Sumo.
    fn begin_sumo(&mut self) {
        self.press(&[RightTrigger, South]);
        self.wait_for("All in turn");
        self.press(&[South]);
        self.wait_until_rolling();
    }

    fn wait_until_rolling(&mut self) {
        self.wait_until("the balls were rolling", |rig| {
            let world = rig.app.world_mut();
            world.query::<&PartyRound>().iter(world).any(|round| round.game().tick() > 0 && round.ending.is_none())
        });
    }

    fn wait_for_a_hit(&mut self) {
        self.wait_until("the second ball was hit", |rig| rig.round().game().ball(1).velocity().length() > 1.0);
    }

    fn round(&mut self) -> &PartyRound {
        let world = self.app.world_mut();
        world.query::<&PartyRound>().single(world).unwrap()
    }

    /// The player whom each view follows.
    fn viewed(&mut self) -> Vec<usize> {
        let world = self.app.world_mut();
        let mut frames = world.query_filtered::<&RunFrame, With<ViewOf>>();
        let seat = |frame: &RunFrame| Some((frame.seat.index, frame.party.as_ref()?.own));
        let mut seats: Vec<_> = frames.iter(world).filter_map(seat).collect();
        seats.sort_unstable();
        seats.into_iter().map(|(_, player)| player).collect()
    }

    /// The oldest comes first.
    fn matches(&mut self) -> Vec<MatchReplay> {
        let storage = self.app.world().resource::<Storage>();
        storage.flush();
        let mut files = storage.list_matches();
        files.sort();
        files.iter().map(|file| MatchReplay::read(file).unwrap()).collect()
    }
}

#[test]
fn a_lone_pad_plays_seven_bots_to_the_podium_and_one_round_more() {
    let mut rig = Rig::party_of(1);
    rig.press(&[DPadUp, DPadLeft, DPadUp, DPadRight, DPadDown, DPadDown]);
    rig.begin_sumo();
    assert!(rig.shows("Hold to charge") && rig.shows("Jinks"));
    rig.wait_for("One more round");
    rig.press(&[South]);
    rig.wait_for("To the podium");
    assert!(rig.shows("Round 2 of 2"));
    let places = [0, 1].map(|player| rig.round().game().standing(player).place);
    let before = rig.round().series.points.clone();
    let totals = rig.round().scored_series().points;
    assert_eq!(totals[..2], [0, 1].map(|player| before[player] + points_for(places[player])));
    assert!(before.contains(&10));

    rig.press(&[South]);
    rig.wait_for("After 2 rounds");
    assert!(totals.iter().all(|total| rig.shows(&total.to_string())));
    rig.press(&[South]);
    rig.wait_for("Round 3 of 3");
    assert_eq!(rig.round().series.points, totals);

    let library = rig.app.world().resource::<Library>().clone();
    let matches = rig.matches();
    assert_eq!(matches.len(), 2);
    for (replay, arena) in matches.iter().zip(library.arenas_for(Mode::Sumo)) {
        assert!(replay.verify(&arena.load().unwrap()).unwrap().is_over());
        let bots: Vec<_> = replay.header.entrants.iter().map(|entrant| entrant.bot).collect();
        assert_eq!(bots, [[None].as_slice(), &[Some(Skill::Regular); 7]].concat());
    }
}

#[test]
fn two_players_share_a_keyboard_and_never_a_character() {
    use KeyCode::*;
    let mut rig = Rig::new();
    rig.add_arenas();
    rig.choose("Party");
    rig.tap_keys(&[Space, Enter]);
    assert!(rig.shows("Sunny") && rig.shows("Skipper") && rig.screen() == Screen::Lobby);
    rig.tap_keys(&[KeyD, ArrowDown]);
    assert!(rig.shows("Ember") && !rig.shows("Player 2"));
    rig.tap_keys(&[ArrowUp, ArrowLeft, Space]);
    rig.wait_for("Bots' skill");
    rig.choose_balls(2);
    rig.begin_sumo();
    assert_eq!(rig.viewed(), [0, 1]);
    assert!(rig.shows("Space") && rig.shows("Enter"));

    rig.key(KeyD);
    rig.key(Enter);
    rig.frames(10);
    let round = rig.round();
    let characters: Vec<_> = round.series.lineup.contestants.iter().map(|it| it.character_name).collect();
    assert_eq!(characters, ["Ember", "Jinks"]);
    assert!(round.game().ball(0).position().x > 0.1 && round.game().ball(1).position().x == 0.0);
    assert!(round.game().charge(0) == 0.0 && round.game().charge(1) > 0.0);
}

#[test]
fn a_knock_out_is_called_out_to_both_players() {
    let mut rig = Rig::party_of(2);
    rig.choose_balls(2);
    rig.begin_sumo();
    rig.push(0, Vec2::Y);
    rig.wait_for_a_hit();
    rig.push(0, Vec2::ZERO);
    rig.wait_for("Knock-out! +1");
    assert!(rig.shows("Player 1 got you") && rig.shows("1 point"));
}

#[test]
fn a_cup_plays_the_four_modes_in_turn() {
    let mut rig = Rig::party_of(1);
    rig.choose_balls(2);
    rig.press(&[RightTrigger; 4]);
    rig.choose("Start the cup");
    for mode in Mode::ALL {
        rig.wait_until_rolling();
        assert_eq!(rig.round().game().setup().mode, mode);
        rig.wait_for("Watch it");
        rig.press(&[South]);
    }
    rig.wait_for("After 4 rounds");
}

#[test]
fn a_race_with_contact_is_run_on_a_stage_of_the_time_trial_and_sets_no_record() {
    let mut rig = Rig::party_of(1);
    rig.choose_balls(2);
    rig.press(&[DPadRight, South]);
    rig.wait_for("1. First");
    rig.press(&[South]);
    rig.push(0, Vec2::Y);
    rig.wait_for("Watch it");
    assert!(rig.round().game().standing(0).finish.is_some());
    assert_eq!(rig.saved_records(), default());
}

#[test]
fn a_pause_stops_the_round_and_leaving_keeps_its_match() {
    let mut rig = Rig::party_of(1);
    rig.begin_sumo();
    rig.press(&[Start]);
    let tick = rig.round().game().tick();
    rig.frames(10);
    rig.choose("Leave");
    rig.wait_for("All in turn");
    let [replay] = &rig.matches()[..] else { panic!("there is not one match") };
    assert_eq!((replay.header.ticks, replay.header.is_over), (tick, false));
}

#[test]
fn a_report_holds_the_match_so_far() {
    let mut rig = Rig::party_of(1);
    rig.begin_sumo();
    rig.frames(20);
    rig.press(&[Start]);
    let tick = rig.round().game().tick();
    let stage = rig.round().entry().load().unwrap();
    let hash = rig.round().game().hash(&stage);
    rig.choose("Report");
    rig.wait_for("What happened?");
    rig.press(&[DPadDown, DPadRight, South, South]);
    rig.wait_for("Paused");
    let file = rig.sent().notes[0].file.clone();
    let round = crate::runs::read_match(&rig.outbox().join(file)).unwrap().unwrap();
    assert!(tick > 0 && round.header.ticks == tick);
    assert_eq!(round.verify(&stage).unwrap().hash(&stage), hash);
}

#[test]
fn hunt_for_one_keeps_its_best_score_beside_the_other_records() {
    let mut rig = Rig::party_of(1);
    let time = Record::new(Edition::default(), false, 9.0, 0);
    rig.app.world_mut().resource_mut::<Saves>().offer("id:meadow", time.clone());
    rig.press(&[RightTrigger, RightTrigger, DPadRight, South]);
    rig.wait_for("No record yet");
    rig.press(&[South]);
    rig.push(0, Vec2::Y);
    rig.wait_for("New record!");
    let score = rig.round().game().standing(0).score;
    assert_eq!(rig.round().game().setup().players, 1);

    rig.push(0, Vec2::ZERO);
    rig.choose("One more round");
    rig.wait_for(&format!("Best {score}"));
    rig.wait_for("Watch it");
    assert!(rig.shows("0 points") && !rig.shows("New record!"));
    let records = rig.saved_records();
    assert_eq!(records.all("id:meadow"), [time]);
    assert_eq!(Vec::from_iter(records.all("hunt:id:meadow").iter().map(|record| record.score)), [score as u64]);
}

#[test]
fn arenas_are_in_party_and_not_in_the_time_trial() {
    let mut rig = Rig::party_of(1);
    rig.press(&[RightTrigger, South]);
    rig.wait_for("Saucer");
    assert!(rig.shows("Ring") && !rig.shows("Meadow"));
    rig.press(&[East; 4]);
    rig.choose("Time trial");
    rig.wait_for("Time trial · page 1 of 1 · 0 of 2 cleared");
}
