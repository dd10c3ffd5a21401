//! Searches that run out of time, and stages whose states are large.

use tiltway::solver::{Pace, Request, rate, rate_within, solve};

use super::{YARD, bridge, solved, within};
use crate::common::stage;

#[test]
fn no_tick_is_played_once_the_time_is_up() {
    let stage = stage(YARD);
    for careful in [None, Some(Pace::Steady)] {
        let mut request = Request::default();
        request.seconds = Some(0.0);
        request.careful = careful;
        let mut ticks = None;
        let run = solve(&stage, &request, &mut |progress| {
            ticks = Some(progress.ticks);
            true
        });
        assert_eq!((run, ticks), (None, Some(0)));
    }
}

#[test]
fn players_make_no_attempt_once_the_time_is_up_and_a_budget_that_is_not_reached_changes_nothing() {
    let stage = stage(&bridge(4.0));
    let lines = [None, Some(solved(&stage, &within(1_000_000))), None];
    assert!(rate_within(&stage, &lines, 5, 0, Some(0.0)).is_none());
    let ratings = [rate(&stage, &lines, 5, 0), rate_within(&stage, &lines, 5, 0, Some(1e6))];
    let [unlimited, limited] = ratings.map(|ratings| {
        let attempts = ratings.unwrap().into_iter().flat_map(|rating| rating.attempts);
        attempts.map(|attempt| attempt.path).collect::<Vec<_>>()
    });
    assert_eq!(unlimited.len(), 15);
    assert_eq!(unlimited, limited);
}

/// Such states are saved seldom or never, and the search plays moves again to get back to them.
#[test]
fn a_search_with_large_states_finds_the_run_that_it_finds_with_small_ones() {
    let inputs_with_members = |count: usize| {
        let stage = stage(&format!(
            "{}
            [[object]]
            position = [0, 0, 0]
            group = 'crowd'
            spin = [0, 10, 0]
            repeat.count = {count}",
            bridge(1.0)
        ));
        solved(&stage, &within(20_000_000)).inputs
    };
    let small = inputs_with_members(1);
    assert_eq!(inputs_with_members(2_000), small);
    assert_eq!(inputs_with_members(50_000), small);
}
