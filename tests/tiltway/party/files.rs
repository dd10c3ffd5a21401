//! A match as bytes, and the `[party]` table's mistakes.

use tiltway::math::Random;
use tiltway::party::{Entrant, Match, MatchMismatch, MatchReplay, Mode, PartyInput, RestoreError, Setup, Skill};
use tiltway::replay::ReadError;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{FAR_GOAL, arena, arena_text, begin, bots_play, held, play};
use crate::common::{SLAB, STILL, fair, random_inputs, repository, stages_in, try_stage};

fn kept_arena() -> Stage {
    Stage::load(&Disk, &repository().join("tests/formats/arena-1.toml")).unwrap()
}

fn recorded(stage: &Stage, mode: Mode) -> MatchReplay {
    let (end, inputs) = bots_play(stage, mode, &Skill::ALL, 5);
    let entrants = Skill::ALL.map(|skill| Entrant::new(skill.name(), Some(skill), 0));
    MatchReplay::new(stage, &end, entrants.into(), inputs)
}

#[test]
fn a_clone_and_a_restored_match_go_on_as_the_first_does() {
    for stage in stages_in("tests/stages") {
        let mut sticks: Vec<_> = (0..5).map(random_inputs).collect();
        let mut inputs = |tick: usize| -> Vec<_> {
            sticks.iter_mut().map(|stick| PartyInput { input: stick.next().unwrap(), button: tick % 90 < 70 }).collect()
        };
        let mut round = Match::new(&stage, Setup::new(Mode::Sumo, 5, 2)).unwrap();
        let mut copies = [round.clone(), round.clone()];
        for tick in 0..900 {
            if tick % 100 == 50 {
                copies = [round.clone(), Match::restore(&stage, &round.save(&stage)).unwrap()];
            }
            let inputs = inputs(tick);
            round.step(&stage, &inputs);
            for copy in &mut copies {
                copy.step(&stage, &inputs);
                assert_eq!(copy.hash(&stage), round.hash(&stage), "{} at tick {tick}", stage.name);
            }
        }
    }
}

#[test]
fn the_hash_covers_what_no_position_shows_and_leaves_out_scenery() {
    let throws = [([0.0, 0.5, 0.0], STILL)];
    let hash_after = |objects: &[&str], button| {
        let stage = arena("", &throws, objects);
        play(&stage, &mut begin(&stage, Mode::Sumo), &[held(0.0, 0.0, button)], 0.5).pop().unwrap().hash(&stage)
    };
    let scenery = "shape.sphere = 1, body = 'none', spin = [0, 9, 0], group = 'a', \
                   on = [{ when = 'start', action = 'play', group = 'a', delay = 2 }]";
    assert_eq!(hash_after(&[scenery, SLAB], false), hash_after(&[SLAB], false));
    assert_ne!(hash_after(&[SLAB], true), hash_after(&[SLAB], false));
    let door = |delay| {
        let rule = format!("on = [{{ when = 'start', action = 'hide', group = 'a', delay = {delay} }}]");
        format!("position = [9, 0, 0], shape.sphere = 1, group = 'a', {rule}")
    };
    assert_ne!(hash_after(&[SLAB, &door(2)], false), hash_after(&[SLAB, &door(3)], false));
}

#[test]
fn a_saved_match_is_refused_if_it_is_damaged_or_of_another_stage() {
    let stage = kept_arena();
    let saved = begin(&stage, Mode::Hunt).save(&stage);
    for length in 0..saved.len() {
        assert!(matches!(Match::restore(&stage, &saved[..length]), Err(RestoreError::Damaged)));
    }
    assert!(matches!(Match::restore(&arena("", &[], &[SLAB]), &saved), Err(RestoreError::OtherStage)));
}

/// Changes one byte of what a file holds, and gives the file a true checksum again.
fn with_a_byte_changed(file: &[u8], random: &mut Random) -> Vec<u8> {
    let format_at = file.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let mut plain = miniz_oxide::inflate::decompress_to_vec(&file[format_at + 5..]).unwrap();
    let index = random.below(plain.len());
    plain[index] = [0, 1, 0x7f, 0xff, random.word() as u8][random.below(5)];
    let body = miniz_oxide::deflate::compress_to_vec(&plain, 1);
    let mut checksum = crc32fast::Hasher::new_with_initial(file[format_at].into());
    checksum.update(&body);
    [&file[..=format_at], &checksum.finalize().to_le_bytes(), &body].concat()
}

#[test]
fn a_saved_match_that_was_tampered_with_is_refused_or_plays_on() {
    let mut random = Random::new(8);
    let mut restored = 0;
    let mut refused = 0;
    for (stage, mode) in [(fair(), Mode::Sumo), (kept_arena(), Mode::Hunt), (kept_arena(), Mode::Race)] {
        let mut round = Match::new(&stage, Setup::new(mode, 3, 0)).unwrap();
        play(&stage, &mut round, &[held(0.3, 1.0, true); 3], 1.0);
        let saved = round.save(&stage);
        for _ in 0..1500 {
            let Ok(mut round) = Match::restore(&stage, &with_a_byte_changed(&saved, &mut random)) else {
                refused += 1;
                continue;
            };
            for _ in 0..5 {
                round.step(&stage, &[]);
            }
            assert_eq!(round.ranking().len(), 3);
            restored += 1;
        }
    }
    assert!(restored > 100 && refused > 100, "{restored} and {refused}");
}

#[test]
fn a_recording_of_each_mode_verifies_and_no_claim_can_be_changed() {
    let stage = kept_arena();
    for mode in Mode::ALL {
        let replay = recorded(&stage, mode);
        assert_eq!(MatchReplay::from_bytes(&replay.to_bytes()).unwrap(), replay);
        assert_eq!(replay.verify(&stage).unwrap().hash(&stage), replay.header.hash);
        let forgeries: [fn(&mut MatchReplay); 6] = [
            |replay| replay.header.ranking.swap(0, 2),
            |replay| replay.header.scores[0] += 1,
            |replay| replay.header.time -= 0.5,
            |replay| replay.header.hash ^= 1,
            |replay| replay.header.is_over = false,
            |replay| replay.header.setup.seed += 1,
        ];
        for forge in forgeries {
            let mut forged = replay.clone();
            forge(&mut forged);
            assert!(matches!(forged.verify(&stage), Err(MatchMismatch::Claim(_))), "{mode:?}");
        }
    }
}

#[test]
fn a_recording_that_does_not_add_up_is_damaged() {
    let replay = recorded(&kept_arena(), Mode::Race);
    let faults: [fn(&mut MatchReplay); 4] = [
        |replay| replay.header.ticks = u32::MAX,
        |replay| replay.header.ranking[0] = 9,
        |replay| replay.header.entrants.clear(),
        |replay| replay.header.time = f64::NAN,
    ];
    for spoil in faults {
        let mut spoilt = replay.clone();
        spoil(&mut spoilt);
        assert!(matches!(MatchReplay::from_bytes(&spoilt.to_bytes()), Err(ReadError::Damaged)));
    }
}

#[test]
fn recordings_and_a_saved_match_of_format_one_still_open() {
    let stage = kept_arena();
    for mode in Mode::ALL {
        let path = repository().join(format!("tests/formats/{}-1.match", mode.name()));
        let replay = MatchReplay::read(&path).unwrap();
        assert_eq!(replay.verify(&stage).unwrap().setup().mode, mode);
    }
    let saved = std::fs::read(repository().join("tests/formats/match-state-1.bin")).unwrap();
    let hunt = MatchReplay::read(&repository().join("tests/formats/hunt-1.match")).unwrap();
    let mut restored = Match::restore(&stage, &saved).unwrap();
    assert_eq!(restored.tick(), 240);
    while !restored.is_over() {
        restored.step(&stage, hunt.inputs_of(restored.tick()));
    }
    assert_eq!(restored.hash(&stage), hunt.header.hash);
}

#[test]
fn every_party_key_that_affects_play_is_in_the_fingerprint_and_the_digest() {
    let objects = [SLAB, FAR_GOAL];
    let keys = ["", "party.restitution = 0.5", "party.laps = 2", "party.flights = 1", "party.top_wind = 1"];
    let mut stages: Vec<_> = keys.iter().map(|keys| arena(keys, &[], &objects)).collect();
    stages.push(arena("", &[([0.0, 0.5, 0.0], STILL)], &objects));
    for (index, stage) in stages.iter().enumerate() {
        let differs = |other: &Stage| other.fingerprint() != stage.fingerprint() && other.digest() != stage.digest();
        assert!(stages[..index].iter().all(differs), "{index}");
    }
    assert_eq!(arena("party.modes = ['race']", &[], &objects).digest(), stages[0].digest());
}

#[test]
fn what_a_mode_lacks_is_named_at_its_line() {
    for (keys, objects, message) in [
        ("party.modes = ['race']", [SLAB, SLAB], "needs a goal"),
        ("party.modes = ['race']\nparty.laps = 2", [SLAB, FAR_GOAL], "two or more checkpoints"),
        ("party.modes = ['hunt']", [SLAB, "pickup = {}"], "three or more clusters"),
        ("party.modes = ['target']", [SLAB, SLAB], "a hard object with `target`"),
        ("party.modes = ['summo']", [SLAB, SLAB], "sumo"),
    ] {
        let problems = try_stage(&arena_text(keys, &[], &objects)).unwrap_err().to_string();
        assert!(problems.contains("test.toml:3:16") && problems.contains(message), "{problems}");
    }
    let warnings = arena("party.modes = ['sumo']", &[], &[SLAB]).warnings.to_string();
    assert!(warnings.contains("never shrinks") && !warnings.contains("no goal"), "{warnings}");
}

#[test]
fn starts_that_overlap_or_are_too_many_are_refused() {
    let refusal = |count: u32, spacing: f64| {
        let throws: Vec<_> = (0..count).map(|index| ([f64::from(index) * spacing, 0.5, 0.0], STILL)).collect();
        try_stage(&arena_text("", &throws, &[SLAB])).unwrap_err().to_string()
    };
    assert!(refusal(2, 0.9).contains("overlap the one at start 1"));
    assert!(refusal(9, 2.0).contains("limit of 8 starts"));
    let astray = arena("", &[([0.0, 0.5, 0.0], STILL), ([0.0, 0.5, 300.0], STILL)], &[SLAB]).warnings.to_string();
    assert!(astray.matches("no floor beneath").count() == 1 && astray.contains("`party.modes`"), "{astray}");
    let buried = arena("", &[([0.0, -0.5, 0.0], STILL)], &[SLAB, FAR_GOAL]);
    assert!(buried.warnings.to_string().contains("inside a solid"));
}
