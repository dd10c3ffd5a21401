//! The physics of balls that meet.

use tiltway::math::{DVec3, Random};
use tiltway::party::{Match, MatchEvent, Mode, PartyInput, Setup};
use tiltway::sim::{Outcome, State, step};
use tiltway::soak::soak_crowd;

use super::{Throw, arena, begin, events_of, held, idle, play};
use crate::common::{GRAVITY, SLAB, STILL, assert_at, assert_near, random_inputs, stages_in};

const ICE: &str = "physics.rolling_drag = 0";
/// Round a square whose inside is 4 m across.
const WALLS: [&str; 4] = [
    "position = [2.05, 3, 0], shape.box = [0.1, 6, 8]",
    "position = [-2.05, 3, 0], shape.box = [0.1, 6, 8]",
    "position = [0, 3, 2.05], shape.box = [8, 6, 0.1]",
    "position = [0, 3, -2.05], shape.box = [8, 6, 0.1]",
];

fn row(count: usize, spacing: f64) -> Vec<Throw> {
    (0..count).map(|index| ([index as f64 * spacing, 0.5, 0.0], STILL)).collect()
}

fn boxed_in(seed: u64, speed: f64) -> Vec<Throw> {
    let mut random = Random::new(seed);
    let mut any = || random.between(-speed, speed);
    let throw =
        |index: u32| ([f64::from(index % 3) * 1.2 - 1.2, 0.5, f64::from(index / 3) * 1.2 - 1.2], [any(), 0.0, any()]);
    (0..8).map(throw).collect()
}

fn nearest_pair(round: &Match) -> f64 {
    let in_play = (0..round.setup().players).map(|player| round.ball(player)).filter(|ball| ball.is_in_play());
    let centres: Vec<_> = in_play.map(|ball| ball.position()).collect();
    let pairs = centres.iter().enumerate().flat_map(|(index, a)| centres[..index].iter().map(|b| a.distance(*b)));
    pairs.fold(f64::INFINITY, f64::min)
}

#[test]
fn head_on_they_swap_velocities_at_the_moment_that_they_meet() {
    for speed in [0.5, 7.0, 90.0, 1000.0] {
        let throws = [([-2.0, 0.5, 0.0], [speed, 0.0, 0.0]), ([2.0, 0.5, 0.0], [-speed / 2.0, 0.0, 0.0])];
        let end = idle(&arena(ICE, &throws, &[SLAB]), 2.0 / speed + 0.05).pop().unwrap();
        let since = end.time() - 2.0 / speed;
        assert_at(end.ball(0).velocity(), [-speed / 2.0, 0.0, 0.0], 1e-9);
        assert_at(end.ball(0).position(), [-speed / 2.0 * since, 0.5, 0.0], 1e-3);
        assert_at(end.ball(1).position(), [1.0 + speed * since, 0.5, 0.0], 1e-3);
    }
}

#[test]
fn restitution_is_the_ratio_of_their_speeds_apart_and_together() {
    for restitution in [0.0, 0.4] {
        let throws = [([-3.0, 0.5, 0.0], [10.0, 0.0, 0.0]), ([0.0, 0.5, 0.0], STILL)];
        let rounds = idle(&arena(&format!("{ICE}\nparty.restitution = {restitution}"), &throws, &[SLAB]), 0.5);
        let end = rounds.last().unwrap();
        assert_near(end.ball(0).velocity().x, 5.0 * (1.0 - restitution), 1e-6);
        assert_near(end.ball(1).velocity().x, 5.0 * (1.0 + restitution), 1e-6);
        let [MatchEvent::Hit { players, speed, .. }] = events_of(&rounds)[..] else { panic!("there is one hit") };
        assert_eq!(players, [0, 1]);
        assert_near(speed, 10.0, 1e-9);
    }
}

#[test]
fn a_blow_passes_through_a_row_and_off_a_wall_within_one_tick() {
    let mut throws = row(5, 1.0);
    throws[0] = ([-0.01, 0.5, 0.0], [20.0, 0.0, 0.0]);
    let wall = "position = [5, 1, 0], shape.box = [1, 2, 4]";
    let end = idle(&arena(ICE, &throws, &[SLAB, wall]), 1.0 / 120.0).pop().unwrap();
    assert_near(end.ball(0).velocity().x, -0.5 * (20.0 - 3.0), 1e-6);
    for player in 1..5 {
        assert_at(end.ball(player).velocity(), STILL, 1e-6);
    }
}

#[test]
fn a_row_that_leans_on_a_wall_stands_still() {
    let stage = arena("", &row(8, 1.0), &[SLAB, "position = [8, 1, 0], shape.box = [1, 2, 4]"]);
    for round in play(&stage, &mut begin(&stage, Mode::Sumo), &[held(1.0, 0.0, false); 8], 3.0) {
        for player in 0..8 {
            assert_at(round.ball(player).position(), [player as f64, 0.5, 0.0], 1e-4);
        }
    }
}

#[test]
fn a_stack_rides_a_lift() {
    let throws: Vec<_> = (0..4).map(|index| ([0.0, 0.5 + f64::from(index), 0.0], STILL)).collect();
    let lift = "shape.box = [3, 1, 3], animation = { play = 'once', ease = 'smooth', keys = [\
                { time = 0, position = [0, -0.5, 0] }, { time = 2, position = [0, 3.5, 0] }] }";
    let rounds = idle(&arena("party.restitution = 0", &throws, &[lift]), 3.0);
    assert!(rounds.iter().all(|round| nearest_pair(round) > 0.995));
    assert_at(rounds.last().unwrap().ball(3).position(), [0.0, 7.5, 0.0], 0.01);
}

#[test]
fn a_mover_pushes_a_row_and_crushes_it_only_against_a_wall() {
    let ram = "shape.box = [1, 2, 4], animation = { play = 'once', keys = [\
               { time = 0, position = [-1, 1, 0] }, { time = 4, position = [7, 1, 0] }] }";
    let wall = "position = [7, 1, 0], shape.box = [1, 2, 4]";
    let rounds = idle(&arena("party.restitution = 0", &row(3, 1.0), &[SLAB, ram, wall]), 2.5);
    assert!(rounds.iter().all(|round| nearest_pair(round) > 0.99));
    let is_crushed = |round: &&Match| {
        (0..3).any(|player| round.ball(player).ending().is_some_and(|it| it.outcome == Outcome::Crushed))
    };
    // The ram's face has 4 m to go before three balls fill the gap.
    assert_near(rounds.iter().find(is_crushed).unwrap().time(), 2.0, 0.03);
}

#[test]
fn a_crowd_in_a_box_never_overlaps_escapes_or_gains_energy() {
    let energy = |round: &Match| -> f64 {
        let balls = (0..8).map(|player| round.ball(player));
        balls.map(|ball| ball.velocity().length_squared() / 2.0 + GRAVITY * ball.position().y).sum()
    };
    for (seed, speed) in [(1, 3.0), (2, 25.0), (3, 150.0)] {
        let lid = "position = [0, 2.5, 0], shape.box = [8, 0.1, 8]";
        let objects = [&WALLS[..], &[SLAB, lid]].concat();
        let rounds =
            idle(&arena("physics = { rolling_drag = 0, restitution = 1 }", &boxed_in(seed, speed), &objects), 3.0);
        for round in &rounds {
            assert!(nearest_pair(round) > 0.995, "seed {seed}, tick {}", round.tick());
            assert!((0..8).all(|player| round.ball(player).position().with_y(0.0).abs().max_element() < 1.501));
            assert!(energy(round) < energy(&rounds[0]) + 0.1, "seed {seed}, tick {}", round.tick());
        }
    }
}

#[test]
fn numbering_the_balls_another_way_changes_no_bit() {
    let objects = [&WALLS[..], &[SLAB]].concat();
    let throws = boxed_in(4, 20.0);
    let order = [5, 2, 7, 0, 3, 6, 1, 4];
    let first = idle(&arena("", &throws, &objects), 4.0).pop().unwrap();
    let second = idle(&arena("", &order.map(|ball| throws[ball]), &objects), 4.0).pop().unwrap();
    for (player, ball) in order.into_iter().enumerate() {
        assert_eq!(second.ball(player).position(), first.ball(ball).position());
    }
}

#[test]
fn a_match_of_one_ball_gives_the_bits_of_a_lone_run() {
    for stage in stages_in("tests/stages").chain(stages_in("stages/gallery")) {
        let mut state = State::new(&stage);
        let mut round = Match::new(&stage, Setup::new(Mode::Sumo, 1, 0)).unwrap();
        for input in random_inputs(6).take(1500) {
            step(&stage, &mut state, input);
            round.step(&stage, &[PartyInput { input, button: false }]);
            if state.ending().is_some() || !round.ball(0).is_in_play() {
                break;
            }
            assert_eq!(round.state_of(0).hash(), state.hash(), "{} at tick {}", stage.name, state.tick());
        }
    }
}

#[test]
fn a_ball_that_comes_out_of_a_wormhole_onto_another_is_parted_from_it() {
    let throws = [([0.0, 0.5, 2.0], [0.0, 0.0, -6.0]), ([20.0, 0.5, 0.2], STILL)];
    let holes = ["id = 'in', wormhole.to = 'out'", "id = 'out', position = [20, 0, 0], wormhole.to = 'in'", SLAB];
    let rounds = idle(&arena("", &throws, &holes), 1.0);
    assert!(rounds.iter().all(|round| nearest_pair(round) > 0.995));
    let end = rounds.last().unwrap();
    assert!(end.ball(0).is_in_play() && end.ball(1).is_in_play() && end.ball(1).velocity().z > 2.0);
}

#[test]
fn balls_with_no_starts_line_up_on_the_floor_however_narrow() {
    for width in [1.0, 3.0, 20.0] {
        let stage = arena("", &[], &[&format!("position = [0, -0.5, -9], shape.box = [{width}, 1, 20]")]);
        let mut round = Match::new(&stage, Setup::new(Mode::Sumo, 8, 0)).unwrap();
        assert_eq!(round.ball(0).position(), DVec3::new(0.0, 0.5, 0.0));
        play(&stage, &mut round, &[], 1.0);
        assert!(nearest_pair(&round) > 1.1);
        assert!((0..8).all(|player| (round.ball(player).position().y - 0.5).abs() < 1e-6), "{width} m wide");
    }
}

#[test]
fn a_short_soak_of_eight_balls_breaks_no_promise() {
    let mut contacts = 0;
    for stage in stages_in("tests/stages") {
        let soaked = soak_crowd(&stage, 8, 2500, 3);
        assert_eq!((soaked.breach, soaked.passed_limit, soaked.ticks), (None, None, 2500), "{}", stage.name);
        contacts += soaked.ticks_of_contact;
    }
    assert!(contacts > 1000, "{contacts}");
}
