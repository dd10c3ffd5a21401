//! What balls share, and what each has of its own.

use tiltway::math::DVec3;
use tiltway::party::{Match, Mode};
use tiltway::sim::{EventKind, Layout};

use super::{FAR_GOAL, arena, begin, idle, play};
use crate::common::{SLAB, STILL, assert_at, assert_near, has};

#[test]
fn a_coin_goes_to_whoever_reaches_it_first_within_the_tick() {
    for first in [0, 1] {
        let mut throws = [([-1.55, 0.5, 0.0], [12.0, 0.0, 0.0]), ([1.58, 0.5, 0.0], [-12.0, 0.0, 0.0])];
        throws.rotate_left(first);
        let rounds =
            idle(&arena("physics.rolling_drag = 0", &throws, &[SLAB, "position = [0, 0.5, 0], pickup = {}"]), 0.1);
        let collects = |player: usize| rounds.iter().any(|round| has(&round.state_of(player), EventKind::Collect));
        assert!(collects(first) && !collects(1 - first));
    }
}

#[test]
fn a_switch_is_released_when_the_last_ball_leaves_it() {
    let throws = [([0.0, 0.5, 1.0], [4.0, 0.0, 0.0]), ([0.0, 0.5, -1.0], [1.0, 0.0, 0.0])];
    let switch =
        "position = [0, -0.5, 0], shape.box = [4, 1, 4], on = [{ when = 'release', action = 'hide', group = 'a' }]";
    let stage =
        arena("physics.rolling_drag = 0", &throws, &[switch, "position = [0, -5, 30], shape.sphere = 1, group = 'a'"]);
    let rounds = idle(&stage, 3.0);
    let hidden = rounds.iter().find(|round| !round.state_of(0).is_shown(&stage, 1)).unwrap();
    assert!((2.0..2.5).contains(&hidden.time()), "{}", hidden.time());
}

#[test]
fn a_seesaw_feels_every_ball() {
    let plank = "position = [0, -0.1, 0], shape.box = [6, 0.2, 12], seesaw.stiffness = 40, surface.drag = 200";
    let tilt = |places: &[f64]| {
        let throws: Vec<_> = places.iter().zip([-1.0, 1.0]).map(|(&z, x)| ([x, 0.5, z], STILL)).collect();
        let stage = arena("", &throws, &[plank]);
        let state = idle(&stage, 2.0).pop().unwrap().state_of(0);
        Layout::new(&stage).frame(&stage, &state, 0, 1.0).turn.y_axis.z
    };
    assert_near(tilt(&[3.0, -3.0]), 0.0, 1e-6);
    assert_near(tilt(&[3.0, 3.0]) / tilt(&[3.0]), 2.0, 0.05);
}

#[test]
fn each_ball_has_its_own_down() {
    let volume = "position = [10, 1, 0], shape.box = [4, 4, 4], gravity_volume.down = [0, 1, 0]";
    let stage = arena("", &[([0.0, 0.5, 0.0], STILL), ([10.0, 0.5, 0.0], STILL)], &[SLAB, volume]);
    let end = idle(&stage, 0.1).pop().unwrap();
    assert_eq!([end.ball(0).down(), end.ball(1).down()], [DVec3::NEG_Y, DVec3::Y]);
}

#[test]
fn a_fall_returns_a_ball_to_its_own_checkpoint_and_the_stage_runs_on() {
    let throws = [([0.0, 0.5, 0.0], [12.0, 0.0, 0.0]), ([0.0, 0.5, 3.0], [-12.0, 0.0, 0.0])];
    let objects =
        ["position = [0, -0.5, 0], shape.box = [12, 1, 12]", "position = [4, 0, 0], checkpoint.radius = 1", FAR_GOAL];
    let stage = arena("", &throws, &objects);
    let rounds = play(&stage, &mut begin(&stage, Mode::Race), &[], 3.0);
    let return_of = |player: usize| {
        let has_returned = |round: &&Match| has(&round.state_of(player), EventKind::Return);
        rounds.iter().find(has_returned).unwrap().state_of(player)
    };
    assert_at(return_of(0).position(), [4.0, 0.5, 0.0], 1e-9);
    assert_at(return_of(1).position(), [0.0, 0.5, 3.0], 1e-9);
    assert!(return_of(0).stage_time() > 2.0);
}
