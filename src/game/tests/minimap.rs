use bevy::prelude::GamepadButton::{Select, Start};
use bevy::prelude::*;

use super::rig::Rig;
use crate::game::input::{Action, Control, InputContext};
use crate::game::palette::MINT;
use crate::game::settings::Settings;
use crate::game::view::View;

impl Rig {
    /// For each minimap, where the goal's marker is from its middle.
    pub(super) fn goal_markers(&mut self) -> Vec<Vec2> {
        let world = self.app.world_mut();
        let mut pictures = world.query::<(&ImageNode, &ChildOf)>();
        let discs = pictures.iter(world).filter(|(image, _)| image.rect.is_some()).map(|(_, disc)| disc.parent());
        let parts = discs.flat_map(|disc| world.get::<Children>(disc).unwrap().iter());
        let goals = parts.filter(|&part| world.get::<BackgroundColor>(part).unwrap().0 == MINT);
        goals
            .map(|goal| world.get::<UiTransform>(goal).unwrap().translation.resolve(1.0, Vec2::ONE, Vec2::ONE))
            .collect()
    }

    fn with_minimap() -> Self {
        let mut rig = Self::rolling();
        rig.wait_until("the minimap showed", |rig| rig.goal_markers().len() == 1);
        rig
    }
}

#[test]
fn the_minimap_s_key_zooms_out_and_then_hides_it_as_a_pause_does() {
    let mut rig = Rig::with_minimap();
    // The goal is 6 m ahead, and the disc's radius of 40 stands for 20 m and then for 50 m.
    assert!(rig.goal_markers()[0].abs_diff_eq(Vec2::new(0.0, -12.0), 0.01), "{:?}", rig.goal_markers());
    rig.press(&[Select]);
    assert!(rig.goal_markers()[0].abs_diff_eq(Vec2::new(0.0, -4.8), 0.01), "{:?}", rig.goal_markers());
    for (button, count) in [(Select, 0), (Select, 1), (Start, 0), (Start, 1)] {
        rig.press(&[button]);
        assert_eq!(rig.goal_markers().len(), count);
    }
}

#[test]
fn the_minimap_turns_with_the_camera_in_the_same_frame() {
    let mut rig = Rig::with_minimap();
    rig.push(0, Vec2::X);
    let camera = |rig: &mut Rig| {
        let world = rig.app.world_mut();
        let view = world.query::<&View>().single(world).unwrap();
        ((view.eye.rotation.as_quat() * Vec3::X).xz(), view.state.position_at(view.fraction).as_vec3().xz())
    };
    rig.wait_until("the camera had turned", |rig| camera(rig).0.to_angle() > 0.3);
    let (right, ball) = camera(&mut rig);
    let to_goal = Vec2::new(0.0, -6.0) - ball;
    let expected = Vec2::new(to_goal.dot(right), to_goal.dot(right.perp())).normalize();
    assert!(expected.x < 0.0, "a turn to the right puts the goal on the left");
    assert!(rig.goal_markers()[0].normalize().abs_diff_eq(expected, 1e-3));
}

#[test]
fn a_key_that_the_player_had_already_bound_keeps_its_meaning() {
    let text = r#"{"bindings": {"slow": {"keys": ["KeyM", null], "button": null}}}"#;
    let settings: Settings = serde_json::from_str(text).unwrap();
    assert_eq!(settings.bindings.action(Control::Key(KeyCode::KeyM), InputContext::Rolling), Some(Action::Slow));
}
