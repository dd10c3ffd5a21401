use std::path::Path;

use tiltway::math::Random;
use tiltway::source::Memory;

use super::*;
use crate::game::play::may_set_record;

fn runway(time_limit: f64) -> Arc<Stage> {
    let text = format!(
        "format = 1\nname = 'Runway'\ntime_limit = {time_limit}\nstart.position = [0, 0.5, 0]\n\
         [[object]]\nposition = [0, -0.5, -8]\nshape.box = [40, 1, 40]\n\
         [[object]]\nposition = [0, 0, -12]\ngoal.model = 'pad'"
    );
    Arc::new(Stage::load(&Memory([("a.toml".into(), text.into())].into()), Path::new("a.toml")).unwrap())
}

fn finish(run: &mut Run, seconds: f64, speed: GameSpeed, stick: impl Fn(&State) -> DVec2) -> Replay {
    (0..100_000).find_map(|_| run.advance(seconds, speed, &stick)).expect("every run ends")
}

#[test]
fn one_script_gives_one_run_at_any_frame_rate() {
    let stage = runway(20.0);
    let weave = |state: &State| DVec2::new([0.3, -0.3, -0.3, 0.3][state.tick() as usize / 7 % 4], 0.6);
    let replays =
        [15.0, 60.0, 240.0].map(|rate| finish(&mut Run::new(stage.clone(), false), 1.0 / rate, GameSpeed::FULL, weave));
    assert_eq!(replays[0].header.outcome, Some(Outcome::Goal));
    assert!(replays[0].verify(&stage).is_ok());
    assert!(replays.iter().all(|replay| replay.to_bytes() == replays[0].to_bytes()));
}

#[test]
fn a_long_frame_catches_up_a_tenth_of_a_second() {
    let mut run = Run::new(runway(20.0), false);
    run.advance(5.0, GameSpeed::FULL, |_| DVec2::ZERO);
    assert_eq!(run.state().tick(), 12);
}

#[test]
fn practice_never_counts_in_any_order_and_its_replay_still_verifies() {
    let stage = runway(20.0);
    let mut counted = 0;
    for seed in 0..300 {
        let mut run = Run::new(stage.clone(), false);
        let mut random = Random::new(seed);
        let mut practised = false;
        let judge = |replay: Replay, practised: bool| {
            assert!(replay.verify(&stage).is_ok(), "seed {seed}");
            assert_eq!(may_set_record(&replay.header), !practised, "seed {seed}");
        };
        for _ in 0..random.below(12) {
            match random.below(7) {
                0 => practised |= run.save(),
                1 => practised |= run.load(),
                2 => {
                    run.rewind(random.between(0.0, 0.1));
                    practised = true;
                }
                3 => {
                    run.retry(false);
                    practised = false;
                }
                kind => {
                    let speed = GameSpeed { slow_motion: kind == 4, ..GameSpeed::FULL };
                    practised |= speed.slow_motion;
                    let ended =
                        (0..random.between(1.0, 15.0) as u32).find_map(|_| run.advance(0.1, speed, |_| DVec2::Y));
                    if let Some(replay) = ended {
                        judge(replay, practised);
                    }
                }
            }
        }
        if run.state().ending().is_none() {
            judge(finish(&mut run, 0.1, GameSpeed::FULL, |_| DVec2::Y), practised);
            counted += u32::from(!practised);
        }
    }
    assert!((30..270).contains(&counted), "{counted} of 300 were clean, so one kind is hardly tested");
}

#[test]
fn a_run_taken_over_goes_on_as_the_original_did_and_is_practice() {
    let stage = runway(20.0);
    let original = finish(&mut Run::new(stage.clone(), false), 0.1, GameSpeed::FULL, |_| DVec2::Y);
    let taken = finish(&mut Run::taken_over(stage, false, &original.inputs[..100]), 0.1, GameSpeed::FULL, |_| DVec2::Y);
    assert_eq!(taken.header.time, original.header.time);
    assert!(may_set_record(&original.header) && !may_set_record(&taken.header));
}

#[test]
fn assists_are_marked_and_their_replays_verify() {
    let stage = runway(1.0);
    let longer = finish(&mut Run::new(stage.clone(), true), 0.1, GameSpeed::FULL, |_| DVec2::ZERO);
    let slower =
        finish(&mut Run::new(stage.clone(), false), 0.1, GameSpeed { factor: 0.5, ..GameSpeed::FULL }, |_| DVec2::ZERO);
    assert_eq!((longer.header.time, slower.header.time), (2.0, 1.0));
    for replay in [longer, slower].map(|replay| Replay::from_bytes(&replay.to_bytes()).unwrap()) {
        assert!(replay.header.marks.assisted && replay.verify(&stage).is_ok());
    }
}
