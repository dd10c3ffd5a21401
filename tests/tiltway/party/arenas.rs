//! The game's own arenas.

use tiltway::party::{MOST_PLAYERS, Mode, Skill, try_arena};

use super::bots_play;
use crate::common::stages_and_arenas_in;

#[test]
fn each_mode_has_three_arenas_that_bots_can_play() {
    let arenas: Vec<_> = stages_and_arenas_in("stages/party").collect();
    for arena in &arenas {
        assert!(arena.warnings.0.is_empty(), "{}", arena.warnings);
        assert!(arena.path.with_extension("jpg").is_file(), "{} has no picture", arena.name);
        assert_eq!(arena.party.starts.len(), MOST_PLAYERS, "{}", arena.name);
        try_arena(arena).unwrap_or_else(|cause| panic!("{}: {cause}", arena.name));
    }
    for mode in Mode::ALL {
        assert!(arenas.iter().filter(|arena| arena.party.modes.contains(&mode)).count() >= 3, "{mode:?}");
    }
}

#[test]
fn an_expert_beats_a_novice_on_every_arena() {
    for arena in stages_and_arenas_in("stages/party") {
        let expert_wins = |&seed: &u64| {
            let (end, _) = bots_play(&arena, arena.party.modes[0], &[Skill::Novice, Skill::Expert], seed);
            end.standing(0).place == 1
        };
        assert!((0..3).filter(expert_wins).count() >= 2, "{}", arena.name);
    }
}
