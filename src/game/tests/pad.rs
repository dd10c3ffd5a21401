//! What a pad's raw events become, and how soon.

use bevy::prelude::GamepadButton::LeftTrigger2;
use bevy::prelude::*;

use super::rig::Rig;
use crate::game::input::{Action, Controls, Stick};
use crate::game::view::View;

impl Rig {
    pub(super) fn rolling() -> Self {
        let mut rig = Self::new();
        rig.enter_first_stage();
        rig.wait_until("the ball was rolling", |rig| rig.ticks() > vec![0]);
        rig
    }

    fn controls(&self) -> &Controls {
        self.app.world().resource()
    }
}

#[test]
fn every_tenth_of_a_degree_of_steering_arrives() {
    let mut rig = Rig::rolling();
    rig.set_frame_rate(240.0);
    for tenths in (0..=40).chain((-40..40).rev()) {
        let angle = (tenths as f32 / 10.0).to_radians();
        rig.push(0, Vec2::new(angle.sin(), angle.cos()));
        let tilt = rig.controls().tilt(None);
        assert!((tilt.x.atan2(tilt.y) - angle).abs() < 1e-6, "{tenths} tenths of a degree gave {tilt}");
    }
}

#[test]
fn the_first_push_past_the_dead_zone_steers_also_after_plugging_in_again() {
    let mut rig = Rig::rolling();
    let gentle = Vec2::new(0.02, 0.13);
    rig.push(0, gentle);
    assert_ne!(Stick::default().shape(gentle), Vec2::ZERO);
    assert_eq!(rig.controls().tilt(None), Stick::default().shape(gentle));

    rig.plug(0, false);
    rig.plug(0, true);
    rig.choose("Resume");
    rig.push(0, gentle);
    assert_eq!(rig.controls().tilt(None), Stick::default().shape(gentle));
}

#[test]
fn a_trigger_is_pressed_and_held_from_the_same_early_point() {
    let mut rig = Rig::rolling();
    for (travel, is_pressed, is_held) in
        [(0.08, false, false), (0.16, true, true), (0.12, false, true), (1.0, false, true), (0.04, false, false)]
    {
        rig.squeeze(LeftTrigger2, travel);
        let controls = rig.controls();
        assert_eq!(controls.control.is_some(), is_pressed, "at {travel}");
        assert_eq!(controls.is_held(Action::Rewind), is_held, "at {travel}");
    }
}

#[test]
fn the_frame_that_reads_a_push_or_a_key_shows_the_stage_leaning() {
    let presses: [fn(&mut Rig); 2] = [|rig| rig.push(0, Vec2::X), |rig| rig.key(KeyCode::ArrowRight)];
    for press in presses {
        let mut rig = Rig::rolling();
        rig.set_frame_rate(60.0);
        press(&mut rig);
        let world = rig.app.world_mut();
        assert!(world.query::<&View>().single(world).unwrap().state.lean().x > 0.0);
    }
}
