//! Bots find their own way.

use tiltway::party::{Bots, Match, Mode, Setup, Skill, UnfitArena, try_arena};
use tiltway::replay::{Replay, proofs};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{arena, bots_play};
use crate::common::{SLAB, repository};

#[test]
fn a_bot_takes_the_long_way_round_a_gap_and_a_wall() {
    let road = "id = 'road', position = [0, 0, 2], shape.track = { width = 5, path = [\
                { straight = 25 }, { turn = 180, radius = 6 }, { straight = 25 }] }";
    let wall = "position = [-1, 1, -12], shape.box = [3, 2, 0.2]";
    let stage = arena("", &[], &[road, wall, "parent = 'road', at = 'end - 2', goal = {}"]);
    for skill in Skill::ALL {
        let standing = bots_play(&stage, Mode::Race, &[skill], 1).0.standing(0);
        assert!(standing.finish.is_some_and(|time| time < 20.0), "{skill:?}: {standing:?}");
    }
}

#[test]
fn with_a_stage_s_proofs_bots_get_through_its_wormholes() {
    let stage = Stage::load(&Disk, &repository().join("stages/gallery/wormhole.toml")).unwrap();
    let runs: Vec<_> = proofs(&Disk, &stage.path).iter().map(|path| Replay::read(path).unwrap()).collect();
    let setup = Setup::new(Mode::Race, 2, 1);
    let mut round = Match::new(&stage, setup).unwrap();
    let mut bots = Bots::new(&stage, setup, &runs);
    while !round.is_over() {
        let inputs = [0, 1].map(|player| bots.input(&stage, &round, player, Skill::Expert));
        round.step(&stage, &inputs);
    }
    assert!(round.standing(round.ranking()[0]).finish.is_some());
}

#[test]
fn an_arena_on_which_nobody_can_score_fails_its_trial() {
    let coins =
        |height| format!("position = [5, {height}, 0], pickup = {{}}, repeat = {{ count = 3, move = [0, 0, 4] }}");
    let hunt = |height| {
        arena(
            "party.modes = ['hunt']\ntime_limit = 10",
            &[],
            &["position = [0, -0.5, 0], shape.box = [30, 1, 30]", &coins(height)],
        )
    };
    assert!(try_arena(&hunt(0.5)).is_ok());
    assert!(matches!(try_arena(&hunt(9.0)), Err(UnfitArena::NoScore(Mode::Hunt))));
    assert!(matches!(try_arena(&arena("", &[], &[SLAB])), Err(UnfitArena::NoModes)));
}

#[test]
fn bots_play_on_at_once_in_a_match_that_has_gone_back() {
    let stage =
        arena("", &[], &["position = [0, -0.5, -20], shape.box = [6, 1, 50]", "position = [0, 0, -40], goal = {}"]);
    let start = Match::new(&stage, Setup::new(Mode::Race, 1, 0)).unwrap();
    let mut bots = Bots::new(&stage, start.setup(), &[]);
    let times = [(); 2].map(|()| {
        let mut round = start.clone();
        while !round.is_over() {
            bots.play_tick(&stage, &mut round, Skill::Expert);
        }
        round.time()
    });
    assert!((times[0] - times[1]).abs() < 0.3, "{times:?}");
}
