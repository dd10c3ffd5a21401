//! Pads that come, go and rumble.

use bevy::input::gamepad::GamepadRumbleRequest;
use bevy::prelude::GamepadButton::South;
use bevy::prelude::*;

use crate::game::settings::Settings;
use crate::game::tests::rig::Rig;

#[test]
fn a_bot_has_the_ball_of_a_pad_that_has_gone_until_it_comes_back() {
    let mut rig = Rig::party_of(3);
    rig.begin_sumo();
    assert_eq!(rig.viewed(), [0, 1, 2]);
    rig.plug(0, false);
    rig.plug(1, false);
    assert_eq!((rig.viewed(), rig.ticks().len()), (vec![2], 1));
    assert!(!rig.shows("Paused"));
    let left_on = rig.round().game().tick();
    rig.frames(25);

    rig.plug(1, true);
    assert_eq!(rig.viewed(), [2]);
    let back_on = rig.round().game().tick();
    rig.press_on(1, &[South]);
    assert_eq!((rig.viewed(), rig.ticks().len()), (vec![1, 2], 2));
    rig.quit();
    let replay = rig.matches().remove(0);
    let is_steered = |tick| replay.inputs_of(tick)[1].input.stick() != default();
    assert!((left_on..back_on).any(is_steered) && !is_steered(replay.header.ticks - 1));
}

#[test]
fn a_new_pad_takes_a_bot_s_ball_if_there_is_one() {
    let mut rig = Rig::party_of(1);
    rig.choose_balls(2);
    rig.begin_sumo();
    for pad in [1, 2] {
        rig.plug(pad, true);
        rig.press_on(pad, &[South]);
    }
    assert_eq!(rig.viewed(), [0, 1]);
    assert!(rig.shows("Player 2 has joined.") && rig.shows("There is no ball for another player in this round."));
}

#[test]
fn losing_the_only_pad_pauses_and_the_keys_can_go_on() {
    let mut rig = Rig::party_of(1);
    rig.choose_balls(2);
    rig.begin_sumo();
    rig.plug(0, false);
    assert!(rig.shows("Paused"));
    rig.tap_keys(&[KeyCode::Enter]);
    rig.key(KeyCode::ArrowRight);
    rig.frames(5);
    assert_eq!(rig.viewed(), [0]);
    assert!(rig.round().game().ball(0).velocity().x > 0.5);
}

/// The pad and the strength of each rumble.
#[derive(Resource, Default)]
struct Rumbles(Vec<(Entity, f32)>);

fn note_rumbles(mut requests: MessageReader<GamepadRumbleRequest>, mut rumbles: ResMut<Rumbles>) {
    for request in requests.read() {
        if let GamepadRumbleRequest::Add { gamepad, intensity, .. } = request {
            rumbles.0.push((*gamepad, intensity.weak_motor));
        }
    }
}

/// How hard each of two pads first rumbles, when the first ball is pushed this hard at the second.
fn first_rumbles(push: f32, is_on: bool) -> [Option<f32>; 2] {
    let mut rig = Rig::party_of(2);
    rig.app.init_resource::<Rumbles>().add_systems(Last, note_rumbles);
    rig.app.world_mut().resource_mut::<Settings>().rumble = is_on;
    rig.choose_balls(2);
    rig.begin_sumo();
    rig.push(0, Vec2::Y * push);
    rig.wait_for_a_hit();
    let rumbles = &rig.app.world().resource::<Rumbles>().0;
    [0, 1].map(|pad| rumbles.iter().find(|(own, _)| *own == rig.pads[pad]).map(|&(_, strength)| strength))
}

#[test]
fn a_harder_hit_shakes_both_pads_more_unless_rumble_is_off() {
    let soft = first_rumbles(0.5, true);
    let hard = first_rumbles(1.0, true);
    assert!(soft[0].is_some() && soft[0] < hard[0] && hard[0] == hard[1], "{soft:?} and {hard:?}");
    assert_eq!(first_rumbles(1.0, false), [None; 2]);
}
