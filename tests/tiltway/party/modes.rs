//! The rules of each mode.

use tiltway::party::{Match, MatchEvent, Mode, Setup, Wings};
use tiltway::sim::Layout;
use tiltway::stage::Stage;

use super::{FAR_GOAL, arena, begin, events_of, held, idle, play};
use crate::common::{SLAB, STILL, assert_at, assert_near};

const RING: &str = "position = [0, -0.5, 0], shape.box = [10, 1, 10]";

fn knock_outs(rounds: &[Match]) -> Vec<MatchEvent> {
    events_of(rounds).into_iter().filter(|event| matches!(event, MatchEvent::KnockOut { .. })).collect()
}

#[test]
fn a_race_ranks_by_time_and_ends_fifteen_seconds_after_its_winner() {
    let throws = [([-1.0, 0.5, 0.0], STILL), ([0.1, 0.5, 0.0], [0.0, 0.0, -5.0]), ([1.0, 0.5, -1.0], [0.0, 0.0, -9.0])];
    let stage = arena("physics.rolling_drag = 0", &throws, &[SLAB, "position = [0, 0, -10], goal = {}"]);
    let mut round = begin(&stage, Mode::Race);
    play(&stage, &mut round, &[], 17.0);
    assert_eq!([0, 1, 2].map(|player| round.standing(player).finish), [None, Some(2.0), Some(1.0)]);
    assert_eq!(round.ranking(), [2, 1, 0]);
    assert_near(round.time(), 16.0, 0.01);
}

#[test]
fn a_lap_needs_every_checkpoint_in_order() {
    // A wormhole takes the ball back to the start of the road.
    let laps_with = |checkpoints: [&str; 2]| {
        let holes = [
            "id = 'a', position = [0, 0, -20], wormhole.to = 'b'",
            "id = 'b', rotation = [0, 180, 0], wormhole.to = 'a'",
        ];
        let objects = [&checkpoints[..], &holes, &[SLAB, "position = [0, 0, -18], goal = {}"]].concat();
        let stage =
            arena("physics.rolling_drag = 0\nparty.laps = 3", &[([0.0, 0.5, -1.0], [0.0, 0.0, -20.0])], &objects);
        let mut round = begin(&stage, Mode::Race);
        play(&stage, &mut round, &[], 3.5);
        round.standing(0)
    };
    let near = "position = [0, 0, -6], checkpoint = {}";
    let far = "position = [0, 0, -12], checkpoint = {}";
    let in_order = laps_with([near, far]);
    assert_eq!((in_order.laps, in_order.finish), (3, Some(2.85)));
    assert_eq!(laps_with([far, near]).laps, 1);
    assert_eq!(laps_with([near, near]).laps, 3, "both are entered in one tick");
    let over_the_line = "position = [0, 0, -17], checkpoint = {}";
    let round_the_start = "position = [0, 0, -1], checkpoint.radius = 30";
    assert_eq!(laps_with([near, over_the_line]).laps, 3);
    assert_eq!(laps_with([round_the_start, far]).laps, 3, "the first is never left");
    assert_eq!(laps_with([near, "position = [9, 0, -12], checkpoint = {}"]).laps, 0);
}

#[test]
fn each_round_moves_every_player_on_to_the_next_start() {
    let stage = arena("", &[-2.0, 0.0, 2.0].map(|x| ([x, 0.5, 0.0], STILL)), &[SLAB, FAR_GOAL]);
    let mut setup = Setup::new(Mode::Race, 3, 0);
    setup.round = 4;
    let round = Match::new(&stage, setup).unwrap();
    assert_eq!([0, 1, 2].map(|player| round.ball(player).position().x), [0.0, 2.0, -2.0]);
}

#[test]
fn players_who_tie_share_a_place_and_the_seed_orders_them() {
    let stage = arena("", &[-2.0, 2.0].map(|x| ([x, 0.5, 0.0], STILL)), &[SLAB]);
    let rounds: Vec<_> = (0..100).map(|seed| Match::new(&stage, Setup::new(Mode::Sumo, 2, seed)).unwrap()).collect();
    assert!(rounds.iter().all(|round| round.standing(0).place == 0 && round.standing(1).place == 0));
    assert!((35..65).contains(&rounds.iter().filter(|round| round.ranking()[0] == 0).count()));
}

#[test]
fn a_dash_must_charge() {
    let stage = arena("physics = { rolling_drag = 0, max_tilt = 0 }", &[([0.0, 0.5, 0.0], STILL)], &[SLAB]);
    for (seconds, speed) in [(0.2, 0.0), (0.5, 6.0), (1.0, 12.0), (3.0, 12.0)] {
        let mut round = begin(&stage, Mode::Sumo);
        play(&stage, &mut round, &[held(0.0, 0.0, true)], seconds);
        play(&stage, &mut round, &[held(1.0, 0.0, false)], 0.1);
        assert_at(round.ball(0).velocity(), [speed, 0.0, 0.0], 1e-9);
        assert_eq!(round.charge(0), 0.0);
    }
}

#[test]
fn the_button_does_nothing_in_a_race() {
    let stage = arena("", &[([0.0, 0.5, 0.0], STILL)], &[SLAB, FAR_GOAL]);
    let mut round = begin(&stage, Mode::Race);
    play(&stage, &mut round, &[held(0.0, 0.0, true)], 1.0);
    play(&stage, &mut round, &[], 0.1);
    assert_at(round.ball(0).velocity(), STILL, 1e-9);
}

#[test]
fn a_knock_out_goes_to_the_last_touch_and_a_lone_fall_costs_a_point() {
    let throws = [
        ([-3.0, 0.5, 0.0], [12.0, 0.0, 0.0]),
        ([-1.0, 0.5, 0.0], STILL),
        ([2.0, 0.5, 0.0], STILL),
        ([0.0, 0.5, 4.5], [0.0, 0.0, 9.0]),
    ];
    let rounds = idle(&arena("", &throws, &[RING]), 1.8);
    let expected = [MatchEvent::KnockOut { player: 3, by: None }, MatchEvent::KnockOut { player: 2, by: Some(1) }];
    assert_eq!(knock_outs(&rounds), expected);
    assert_eq!(rounds.last().unwrap().scores(), [0, 1, 0, -1]);
    assert_eq!(rounds.last().unwrap().ranking(), [1, 0, 2, 3]);
}

#[test]
fn a_ball_returns_to_what_is_left_of_the_arena() {
    let rim = "position = [0, -0.5, 0], shape.box = [20, 1, 20], group = 'rim', \
               on = [{ when = 'start', action = 'hide', group = 'rim', delay = 0.1 }]";
    let stage = arena("", &[-8.0, 8.0].map(|x| ([x, 0.5, 0.0], STILL)), &[RING, rim]);
    let rounds = idle(&stage, 6.0);
    assert_eq!(knock_outs(&rounds).len(), 2);
    assert_at(rounds.last().unwrap().ball(1).position(), [3.0, 0.5, 0.0], 1e-6);
}

/// Six clusters of two coins, 10 m apart along X.
fn hunting_ground(leader_at: f64) -> Stage {
    let clusters = [
        "id = 'cluster', position = [0, 0.5, 0], repeat = { count = 6, move = [10, 0, 0] }",
        "parent = 'cluster', position = [0, 0, -0.3], pickup = {}, repeat = { count = 2, move = [0, 0, 0.6] }",
        SLAB,
    ];
    arena("time_limit = 40", &[([leader_at, 0.5, 0.0], STILL)], &clusters)
}

#[test]
fn coins_appear_in_clusters_away_from_the_leader() {
    for leader_at in [-3.0, 53.0] {
        let stage = hunting_ground(leader_at);
        let mut distances = Vec::new();
        for seed in 0..40 {
            let round = Match::new(&stage, Setup::new(Mode::Hunt, 1, seed)).unwrap();
            let state = round.state_of(0);
            let distance = |coin| (Layout::new(&stage).frame(&stage, &state, coin, 1.0).origin().x - leader_at).abs();
            assert_eq!(round.coins(&stage).count(), 4);
            distances.extend(round.coins(&stage).map(distance));
        }
        assert!(distances.iter().all(|&distance| distance > 10.0));
        assert!(distances.iter().sum::<f64>() / distances.len() as f64 > 38.0);
    }
}

#[test]
fn a_hunt_goes_on_until_time_is_up_and_coins_come_back() {
    let stage = hunting_ground(0.0);
    let mut round = begin(&stage, Mode::Hunt);
    let rounds = play(&stage, &mut round, &[], 41.0);
    // The other four clusters come out at 6 s intervals. Then only the one that the ball stands in is left to.
    assert_eq!(round.standing(0).score, 6);
    assert_eq!(round.time(), 40.0);
    assert_eq!(events_of(&rounds).last(), Some(&MatchEvent::Over));
}

/// A ball thrown level from 60 m over a target that is worth 30.
fn flying_field(keys: &str) -> Stage {
    let target = format!("{SLAB}, target.score = 30, surface = {{ drag = 6, restitution = 0 }}");
    arena(keys, &[([0.0, 60.0, 150.0], [0.0, 0.0, -15.0])], &[&target])
}

#[test]
fn wings_glide_at_fifteen_metres_a_second_and_ten_degrees_down() {
    let stage = flying_field("party.top_wind = 0");
    let mut round = begin(&stage, Mode::Target);
    play(&stage, &mut round, &[held(0.0, 0.0, true)], 12.0);
    let velocity = round.ball(0).velocity();
    assert_eq!(round.wings(0), Wings::Open);
    assert_near(velocity.length(), 15.0, 0.3);
    assert_near(libm::atan2(velocity.y, -velocity.z).to_degrees(), -10.0, 0.5);
    play(&stage, &mut round, &[held(1.0, 0.0, false)], 0.5);
    assert!(round.ball(0).velocity().x > 7.0, "the stick turns it to the right");
}

#[test]
fn open_wings_drift_with_the_wind() {
    let stage = flying_field("party.top_wind = 6");
    let mut round = begin(&stage, Mode::Target);
    play(&stage, &mut round, &[held(0.0, 0.0, true)], 12.0);
    assert!((1.5..=6.0).contains(&round.wind().length()));
    assert_near((round.ball(0).velocity() - round.wind()).length(), 15.0, 0.4);
}

#[test]
fn closed_wings_stay_closed_and_each_flight_scores_where_the_ball_rests() {
    let stage = flying_field("party.flights = 2\nparty.top_wind = 0");
    let mut round = begin(&stage, Mode::Target);
    for button in [true, false, true, false, true] {
        play(&stage, &mut round, &[held(0.0, 0.0, button)], 0.2);
    }
    assert_eq!(round.wings(0), Wings::Closed);
    let landing = play(&stage, &mut round, &[held(1.0, 0.0, false)], 3.5);
    assert_eq!(events_of(&landing), [MatchEvent::Landed { player: 0, score: 30 }]);
    assert_eq!(round.ball(0).position().x, 0.0, "the stick does nothing");
    let second = play(&stage, &mut round, &[], 8.0);
    assert_eq!(
        events_of(&second),
        [MatchEvent::NewFlight, MatchEvent::Landed { player: 0, score: 30 }, MatchEvent::Over]
    );
    assert_eq!(round.standing(0).score, 60);
}

#[test]
fn a_ball_that_is_stuck_does_not_hold_up_a_flight() {
    let target = "position = [0, -20, -300], shape.box = [9, 1, 9], target = {}";
    let stage = arena("time_limit = 3600\nparty.flights = 1", &[([0.0, 0.5, 0.0], STILL)], &[SLAB, target]);
    let mut round = begin(&stage, Mode::Target);
    assert_eq!(round.time_left(), 300.0);
    play(&stage, &mut round, &[], 6.0);
    assert_eq!((round.is_over(), round.time()), (true, 5.0));
}

#[test]
fn a_coin_with_no_parent_is_a_cluster_by_itself() {
    let stage = arena(
        "",
        &[([0.0, 0.5, 0.0], STILL)],
        &["position = [5, 0.5, 0], pickup = {}, repeat = { count = 4, move = [5, 0, 0] }", SLAB],
    );
    assert_eq!(Vec::from_iter(begin(&stage, Mode::Hunt).clusters(&stage).iter().map(Vec::len)), [1, 1]);
}
