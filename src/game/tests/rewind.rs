//! Time that runs backwards is drawn as evenly as time that runs forwards.

use bevy::prelude::GamepadButton::{DPadLeft, DPadRight, LeftTrigger2, North};
use bevy::prelude::*;
use tiltway::scene::TICK;

use super::rig::Rig;
use crate::game::view::View;

const RATES: [f64; 3] = [60.0, 144.0, 240.0];

/// The run's time, and how far down the runway the ball and the ghost are, as they are drawn.
#[derive(Clone, Copy, Debug)]
struct Drawn {
    time: f64,
    ball: f64,
    ghost: Option<f64>,
}

impl Rig {
    fn film(&mut self, frames: usize) -> Vec<Drawn> {
        let mut film = Vec::new();
        for _ in 0..frames {
            self.frames(1);
            let world = self.app.world_mut();
            let view = world.query::<&View>().single(world).unwrap();
            film.push(Drawn {
                time: (f64::from(view.state.tick()) + view.fraction) * TICK,
                ball: -view.state.position_at(view.fraction).z,
                ghost: view.ghosts.first().map(|ghost| -ghost.position.z),
            });
        }
        film
    }
}

/// Time moves by `seconds` a frame. Each ball moves the same way, by about as much as in the frame before.
fn assert_even(film: &[Drawn], seconds: f64) {
    for frames in film.windows(3) {
        assert!((frames[1].time - frames[0].time - seconds).abs() < 1e-6, "{frames:?}");
        let balls: Vec<_> = frames.iter().map(|frame| frame.ball).collect();
        let ghosts: Vec<_> = frames.iter().filter_map(|frame| frame.ghost).collect();
        for places in [balls, ghosts] {
            let [first, second, third] = places[..] else { continue };
            assert!((second - first) * seconds > 0.0, "{frames:?}");
            assert!((0.8..1.25).contains(&((third - second) / (second - first))), "{frames:?}");
        }
    }
}

/// A gentle win, in which the ball is still well short of the goal at tick 130.
fn won() -> Rig {
    let mut rig = Rig::rolling();
    rig.push(0, Vec2::Y * 0.7);
    rig.wait_for("Watch the replay");
    rig.push(0, Vec2::ZERO);
    rig
}

#[test]
fn the_ball_and_the_ghost_rewind_evenly_at_any_frame_rate() {
    let mut rig = won();
    for rate in RATES {
        rig.set_frame_rate(60.0);
        rig.press(&[North]);
        rig.push(0, Vec2::Y * 0.5);
        rig.wait_until("the ghost was well ahead", |rig| rig.ticks() > vec![130]);
        rig.set_frame_rate(rate);
        rig.squeeze(LeftTrigger2, 1.0);
        let film = rig.film(10);
        rig.squeeze(LeftTrigger2, 0.0);
        assert!(film.iter().all(|frame| frame.ghost.is_some()), "{film:?}");
        assert_even(&film, -1.5 / rate);
    }
}

#[test]
fn the_viewer_scrubs_evenly_both_ways_at_any_frame_rate() {
    let mut rig = won();
    rig.choose("Watch the replay");
    rig.wait_for("Take over");
    for rate in RATES {
        rig.set_frame_rate(60.0);
        rig.wait_until("the ball was at speed", |rig| rig.ticks() > vec![130]);
        rig.set_frame_rate(rate);
        for (button, speed) in [(DPadLeft, -5.0), (DPadRight, 5.0)] {
            rig.squeeze(button, 1.0);
            assert_even(&rig.film(4), speed / rate);
            rig.squeeze(button, 0.0);
        }
    }
}
