//! Kinds of stage on which pushing at random gets nowhere.

use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{solved, within};
use crate::common::repository;

/// This is several times what the search usually takes, so that it holds when the physics changes.
const BUDGET: u64 = 4_000_000;

fn assert_won(file: &str) {
    let stage = Stage::load(&Disk, &repository().join(file)).unwrap();
    assert!(solved(&stage, &within(BUDGET)).verify(&stage).is_ok());
}

#[test]
fn long_climbs_are_won() {
    assert_won("tests/stages/solver/climb-helix.toml");
    assert_won("tests/stages/solver/climb-hairpins.toml");
}

#[test]
fn run_ups_are_taken() {
    assert_won("tests/stages/solver/run-up-gap.toml");
    assert_won("tests/stages/solver/run-up-wall.toml");
}

#[test]
fn slow_machines_are_waited_for_and_ridden() {
    assert_won("tests/stages/solver/ride-ferry.toml");
    assert_won("tests/stages/solver/ride-lift-and-crane.toml");
}

#[test]
fn every_pickup_that_a_goal_needs_is_collected() {
    assert_won("stages/5-atlas/pocket-moon.toml");
}
