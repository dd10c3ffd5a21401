//! Props in small stages, with no renderer.

use std::path::Path;
use std::sync::Arc;

use bevy::math::DAffine3;
use bevy::prelude::*;
use tiltway::camera::Chase;
use tiltway::mechanics::Prop;
use tiltway::replay::{Playback, Replay};
use tiltway::scene::TICK;
use tiltway::sim::{Input, State, step};
use tiltway::source::Memory;
use tiltway::stage::Stage;

use super::loose_prop::LooseProp;
use super::loose_things::LooseThings;
use crate::game::view::View;
use crate::shipped::STAGES;

const TICKS_A_FRAME: u32 = 4;
const FRAME: f32 = TICKS_A_FRAME as f32 * TICK as f32;
/// A ledge for the ball, and beside it a crate whose underside is at the origin.
const LEDGE_AND_CRATE: &str = "
    format = 1
    name = 'Props'
    start.position = [-8, 0.5, 0]
    [[object]]
    position = [-8, -0.5, 0]
    shape.box = [2, 1, 2]
    [[object]]
    position = [0, 0.3, 0]
    shape.box = [0.6, 0.6, 0.6]
    prop = {}
";
const FLOOR: &str = "[[object]]\nposition = [0, -0.5, 0]\nshape.box = [8, 1, 60]\n";

struct Scene {
    view: View,
    things: LooseThings,
}

impl Scene {
    fn with(objects: &str) -> Self {
        let files = Memory([("a.toml".into(), format!("{LEDGE_AND_CRATE}{objects}").into())].into());
        Self::of(Stage::load(&files, Path::new("a.toml")).unwrap())
    }

    fn of(stage: Stage) -> Self {
        TaskPoolOptions::default().create_default_pools();
        let stage = Arc::new(stage);
        let props = (0..stage.objects.len()).filter(|&object| stage.objects[object].has::<Prop>());
        let props = props.map(|object| LooseProp::new(&stage, object, DAffine3::IDENTITY, Entity::PLACEHOLDER));
        let things = LooseThings::new(&stage, props.collect(), Vec::new());
        Self { view: View::new(stage.clone(), Chase::new(&stage, &State::new(&stage)).eye(1.0)), things }
    }

    /// Plays on, and says where the first prop is then.
    fn after(&mut self, seconds: f32) -> Vec3 {
        for _ in 0..(seconds / FRAME).round() as u32 {
            for _ in 0..TICKS_A_FRAME {
                step(&self.view.stage, &mut self.view.state, Input::default());
            }
            self.things.simulate(&self.view, FRAME);
        }
        self.things.prop_positions()[0]
    }
}

#[test]
fn a_prop_on_a_plain_floor_stays_where_it_is() {
    assert!(Scene::with(FLOOR).after(1.0).abs_diff_eq(Vec3::Y * 0.3, 0.02));
}

#[test]
fn a_sleeping_prop_falls_along_a_new_down() {
    let turned_after_two_seconds = "
        on = [{ when = 'start', action = 'show', group = 'turn', delay = 2 }]
        [[object]]
        position = [-4, 5.5, 0]
        shape.box = [20, 1, 20]
        [[object]]
        position = [-8, 2, 0]
        shape.box = [4, 8, 4]
        gravity_volume.down = [0, 1, 0]
        group = 'turn'
        hidden = true
    ";
    let mut scene = Scene::with(&format!("{FLOOR}{turned_after_two_seconds}"));
    assert!(scene.after(1.9).y < 0.32);
    let on_the_ceiling = scene.after(1.5);
    assert!(on_the_ceiling.abs_diff_eq(Vec3::Y * 4.7, 0.1), "{on_the_ceiling}");
}

#[test]
fn a_belt_carries_a_prop_at_its_own_speed() {
    let mut scene = Scene::with(&format!("{FLOOR}conveyor.velocity = [0, 0, -4]"));
    let before = scene.after(0.5);
    let moved = scene.after(1.0) - before;
    assert!(moved.abs_diff_eq(Vec3::NEG_Z * 4.0, 0.1), "{moved}");
}

#[test]
fn a_belt_carries_a_prop_round_a_bend() {
    let path = "[{ straight = 2 }, { turn = 90, radius = 4 }, { straight = 20 }]";
    let mut scene = Scene::with(&format!(
        "[[object]]\nposition = [0, 0, 1]\nshape.track = {{ width = 4, path = {path} }}\nconveyor.velocity = [0, 0, -4]"
    ));
    let before = scene.after(2.5);
    let moved = scene.after(0.5) - before;
    assert!(moved.abs_diff_eq(Vec3::NEG_X * 2.0, 0.2), "{moved}");
}

#[test]
fn a_rail_keeps_a_prop_on_a_belt_that_runs_into_it() {
    let track = "shape.track = { width = 4, rails = 0.5, path = [{ straight = 6 }] }";
    let mut scene = Scene::with(&format!("[[object]]\nposition = [0, 0, 3]\n{track}\nconveyor.velocity = [2, 0, 0]"));
    let at_the_rail = scene.after(3.0);
    assert!(at_the_rail.abs_diff_eq(Vec3::new(1.7, 0.3, 0.0), 0.2), "{at_the_rail}");
}

#[test]
fn a_spring_throws_a_prop_as_high_as_it_would_the_ball() {
    let mut scene = Scene::with(&format!("{FLOOR}spring.velocity = [0, 20, 0]"));
    let rise = 20.0 * 20.0 / (2.0 * scene.view.stage.physics.gravity as f32);
    let highest = (0..30).map(|_| scene.after(FRAME).y).fold(0.0, f32::max);
    assert!((highest - 0.3 - rise).abs() < 0.3, "{highest}");
}

#[test]
fn wind_blows_a_prop_only_while_it_is_inside() {
    let wind = "[[object]]\nposition = [0, 2, -2]\nshape.box = [6, 5, 8]\nwind.velocity = [0, 0, -25]";
    let mut scene = Scene::with(&format!("{FLOOR}{wind}"));
    let stopped = scene.after(3.0);
    assert!(stopped.z < -6.0 && stopped.y > 0.0, "{stopped}");
    assert!(scene.after(0.5).distance(stopped) < 0.05);
}

#[test]
fn the_densest_wind_blows_a_prop_no_faster_than_itself() {
    let mut scene = Scene::with("[[object]]\nshape.box = [6, 80, 6]\nwind = { velocity = [0, 10, 0], density = 1000 }");
    let height = scene.after(1.0).y - 0.3;
    assert!((9.0..=10.0).contains(&height), "{height}");
}

#[test]
fn the_sugar_of_here_be_home_waits_through_every_turn_of_down() {
    let path = Path::new("5-atlas/here-be-home.toml");
    let mut scene = Scene::of(Stage::load(&STAGES, path).unwrap());
    let stage = scene.view.stage.clone();
    let proof = Replay::read_from(&STAGES, &path.with_extension("replay")).unwrap();
    let mut playback = Playback::new(&stage, &proof);
    let sugar = scene.after(FRAME);
    for tick in (0..proof.header.ticks).step_by(12) {
        playback.seek(&stage, tick);
        scene.view.state.clone_from(playback.state());
        if scene.view.state.position().as_vec3().distance(sugar) < 5.0 {
            break;
        }
        scene.things.simulate(&scene.view, 12.0 * TICK as f32);
    }
    assert!(scene.things.prop_positions()[0].distance(sugar) < 0.5);
}
