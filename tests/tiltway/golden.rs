//! Runs and files that are pinned, so that no change to them goes unnoticed.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use tiltway::math::Hasher;
use tiltway::replay::{Playback, Replay};
use tiltway::sim::EventKind::{self, *};
use tiltway::sim::{Outcome, PHYSICS_VERSION, State, step};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use crate::common::*;

/// The version of the physics that gave [`GOLDEN`].
const PINNED_VERSION: u32 = 2;
/// For each stage of `tests/stages`: its fingerprint, and a hash of the outcome, time and state of its runs.
const GOLDEN: &str = "
160630c73083429f bdc85c2b274f423a China
e7f9f47f7fe576b1 c97331fd68696a49 Drum
8ba0e40dc27334c3 e98294003d55c64b Fair
b5b2cc20177d8200 f30632e3f98cfb44 Lodestone
8397784f0802d048 66ed33588e3f325a Mill
cadafb219a8d4e92 eafda760928fffec Orbit
8b710f765010ba0a f1effebbee69c207 Quarry
5cb0ab8259f6b012 c86b8f16ae8db4b1 Resin
cb3a2da9eb708556 39c4aab97d633f68 Road
";

/// Two minutes of random play, with a retry after each ending and every twenty seconds.
fn play(stage: &Stage, seen: &mut HashSet<Discriminant<EventKind>>) -> u64 {
    let mut state = State::new(stage);
    let mut hasher = Hasher::default();
    for input in random_inputs(1).take(ticks(120.0)) {
        step(stage, &mut state, input);
        hasher.word(state.hash());
        seen.extend(state.events().iter().map(|event| discriminant(&event.kind)));
        if state.ending().is_some() || state.time() >= 20.0 {
            hasher.word((state.time() * 1000.0).round() as u64);
            state = State::new(stage);
        }
    }
    hasher.finish()
}

#[test]
fn golden_runs_are_unchanged() {
    let stages: Vec<_> = stages_in("tests/stages").collect();
    assert_eq!(missing_mechanics(&stages), [""; 0], "put each new mechanic in a stage of tests/stages");
    let mut seen = HashSet::new();
    let line = |stage: &Stage| format!("\n{:016x} {:016x} {}", stage.fingerprint(), play(stage, &mut seen), stage.name);
    let found = stages.iter().map(line).collect::<String>() + "\n";
    for kind in [Touch, Enter, Exit, Collect, Launch, Warp, Gravity, Checkpoint, Return, Switch, Show, Hide] {
        assert!(seen.contains(&discriminant(&kind)), "no golden run has a {kind:?}");
    }
    let keeps_pinned_runs = GOLDEN.lines().all(|pinned| found.lines().any(|line| line == pinned));
    assert!(
        PHYSICS_VERSION == PINNED_VERSION && keeps_pinned_runs,
        "The same inputs give other runs. If that is meant, raise PHYSICS_VERSION and PINNED_VERSION, prove the \
         shipped stages again, and set GOLDEN to:{found}"
    );
    let unpinned: Vec<_> = found.lines().filter(|&line| GOLDEN.lines().all(|pinned| pinned != line)).collect();
    assert!(unpinned.is_empty(), "A stage is new. Add its line to GOLDEN:\n{}", unpinned.join("\n"));
}

#[test]
fn a_stage_and_a_replay_of_format_one_still_open() {
    let folder = repository().join("tests/formats");
    let stage = Stage::load(&Disk, &folder.join("stage-1.toml")).unwrap();
    let replay = Replay::read(&folder.join("replay-1.replay")).unwrap();
    let header = &replay.header;
    assert_eq!((header.stage_name.as_str(), header.outcome, header.score), ("Format One", Some(Outcome::Goal), 3));
    assert_eq!(header.fingerprint, stage.fingerprint());
    let mut playback = Playback::new(&stage, &replay);
    playback.seek(&stage, header.ticks);
    assert_eq!(playback.state().score(), 3);
    assert_at(playback.state().position(), place_of(&stage, playback.state(), "finish"), 1.0);
}
