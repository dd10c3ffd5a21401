use bevy::camera::RenderTargetInfo;
use bevy::prelude::GamepadButton::Start;
use bevy::prelude::*;
use bevy::text::TextPlugin;
use bevy::ui::UiPlugin;

use super::rig::Rig;
use crate::game::play::Seat;

/// The fewest units that the menus have to fit in.
const WINDOW: UVec2 = UVec2::new(640, 360);

/// The second of two racers is on the way to the goal.
fn racing(mut rig: Rig) -> Rig {
    rig.plug(0, true);
    rig.plug(1, true);
    rig.enter_race_with_no_contact();
    rig.wait_for("Go!");
    rig
}

/// The game with Bevy's layout of nodes and text.
fn laid_out() -> Rig {
    let mut rig = Rig::unstarted(tempfile::tempdir().unwrap());
    rig.app.add_plugins((AssetPlugin::default(), TextPlugin, UiPlugin));
    rig.app.init_asset::<TextureAtlasLayout>();
    let font = Font::from_bytes(notosans::BOLD_TTF.to_vec());
    rig.app.world_mut().resource_mut::<Assets<Font>>().insert(AssetId::default(), font).unwrap();
    rig.app.add_systems(Last, |mut cameras: Query<&mut Camera>| {
        for mut camera in &mut cameras {
            camera.computed.target_info = Some(RenderTargetInfo { physical_size: WINDOW, scale_factor: 1.0 });
        }
    });
    rig
}

/// Every box that cannot be seen through is in the window, and clear of the middle of each seat.
fn assert_balls_are_in_view(rig: &mut Rig) {
    rig.frames(2);
    let window = Rect::from_corners(Vec2::ZERO, WINDOW.as_vec2());
    let world = rig.app.world_mut();
    let mut nodes = world.query::<(&BackgroundColor, &ComputedNode, &UiGlobalTransform)>();
    let solid = nodes.iter(world).filter(|(fill, ..)| fill.0.alpha() > 0.5);
    let boxes: Vec<_> = solid.map(|(_, node, place)| Rect::from_center_size(place.translation, node.size)).collect();
    assert!(boxes.iter().any(|area| area.width() > 200.0), "nothing was laid out");
    for area in boxes {
        assert_eq!(window.union(area), window);
        for index in 0..2 {
            let middle = Seat { index, count: 2 }.area().center() * window.max;
            let ball = Rect::from_center_size(middle, Vec2::new(60.0, 160.0));
            assert!(area.intersect(ball).is_empty(), "{area:?} covers player {}", index + 1);
        }
    }
}

#[test]
fn neither_the_pause_menu_nor_the_results_cover_a_racer() {
    let mut rig = racing(laid_out());
    rig.press(&[Start]);
    assert_balls_are_in_view(&mut rig);
    rig.press(&[Start]);
    rig.wait_for("Player 2 wins!");
    assert!(rig.shows("1st") && rig.shows("Did not finish"));
    assert_balls_are_in_view(&mut rig);
}

#[test]
fn each_racer_has_a_minimap() {
    let mut rig = racing(Rig::new());
    rig.wait_until("both minimaps showed", |rig| rig.goal_markers().len() == 2);
}

#[test]
fn a_race_puts_nothing_in_the_tester_s_log() {
    let mut rig = racing(Rig::with_log());
    rig.press(&[Start]);
    assert!(rig.shows("Paused") && !rig.shows("How much fun is this stage?"));
    rig.press(&[Start]);
    rig.wait_for("Player 2 wins!");
    rig.quit();
    assert_eq!(std::fs::read_dir(rig.home.path().join("replays")).unwrap().count(), 2);
    assert!(!rig.home.path().join("playtest.jsonl").exists());
}
