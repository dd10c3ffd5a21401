//! The rig as a phone: it has a window, Bevy lays its menus out, and fingers work it.

use bevy::camera::RenderTargetInfo;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::text::{TextLayoutInfo, TextPlugin};
use bevy::ui::{UiPlugin, UiSystems};
use bevy::window::{PrimaryWindow, WindowResolution};

use super::rig::Rig;
use crate::game::input::Action;
use crate::game::platform::phone::{Handset, Insets};
use crate::game::ui::MouseTarget;

pub const UPRIGHT: Vec2 = Vec2::new(390.0, 844.0);
pub const SIDEWAYS: Vec2 = Vec2::new(844.0, 390.0);
/// The screen's own pixels to a logical one.
const DENSITY: f32 = 2.0;

/// Stands in for the renderer.
fn size_cameras(window: Single<&Window>, mut cameras: Query<&mut Camera>) {
    for mut camera in &mut cameras {
        let physical_size = window.physical_size();
        camera.computed.target_info = Some(RenderTargetInfo { physical_size, scale_factor: DENSITY });
    }
}

/// A node as it was laid out, in logical pixels.
pub struct Placed {
    pub area: Rect,
    /// What is outside this is scrolled or cut off.
    pub clip: Rect,
    pub text: Option<String>,
    /// Of all its lines.
    pub text_height: f32,
    pub target: Option<MouseTarget>,
    pub has_children: bool,
}

impl Rig {
    pub fn phone(size: Vec2) -> Self {
        Self::phone_with(size, Insets::of_a_notched_phone(size))
    }

    pub fn phone_with(size: Vec2, insets: Insets) -> Self {
        let mut rig = Self::prepared(tempfile::tempdir().unwrap(), |app| {
            app.add_plugins((AssetPlugin::default(), TextPlugin, UiPlugin));
            app.init_resource::<Assets<TextureAtlasLayout>>();
            app.add_systems(PostUpdate, size_cameras.before(UiSystems::Prepare));
        });
        let resolution = WindowResolution::from((size * DENSITY).as_uvec2()).with_scale_factor_override(DENSITY);
        rig.app.world_mut().spawn((Window { resolution, ..default() }, PrimaryWindow));
        rig.app.insert_resource(Handset { is_handheld: true, insets });
        rig.frames(4);
        rig
    }

    pub fn placed(&mut self) -> Vec<Placed> {
        let world = self.app.world_mut();
        let mut nodes = world.query::<(Entity, &ComputedNode, &UiGlobalTransform)>();
        let logical = |area: Rect| Rect { min: area.min / DENSITY, max: area.max / DENSITY };
        let everywhere = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
        let is_hidden = |entity: Entity| {
            let mut ancestry = std::iter::successors(Some(entity), |&node| Some(world.get::<ChildOf>(node)?.parent()));
            ancestry.any(|node| world.get::<Visibility>(node) == Some(&Visibility::Hidden))
        };
        let placed =
            nodes.iter(world).filter(|&(entity, ..)| !is_hidden(entity)).map(|(entity, node, transform)| Placed {
                area: logical(Rect::from_center_size(transform.translation, node.size)),
                clip: world.get::<CalculatedClip>(entity).map_or(everywhere, |clip| logical(clip.clip)),
                text: world.get::<Text>(entity).map(|text| text.0.clone()),
                text_height: world.get::<TextLayoutInfo>(entity).map_or(0.0, |lines| lines.size.y),
                target: world.get::<MouseTarget>(entity).copied(),
                has_children: world.get::<Children>(entity).is_some(),
            });
        placed.collect()
    }

    /// The text that says this on a widget.
    pub fn label(&mut self, words: &str) -> Placed {
        let placed = self.placed();
        let targets: Vec<_> = placed.iter().filter(|node| node.target.is_some()).map(|node| node.area).collect();
        let is_on_target = |node: &Placed| targets.iter().any(|target| target.contains(node.area.center()));
        let found = placed.into_iter().find(|node| node.text.as_deref() == Some(words) && is_on_target(node));
        found.unwrap_or_else(|| panic!("nothing to tap says `{words}`"))
    }

    pub fn button_for(&mut self, action: Action) -> Vec2 {
        let found = self.placed().into_iter().find(|node| node.target == Some(MouseTarget::Action(action)));
        found.unwrap_or_else(|| panic!("there is no button for {action:?}")).area.center()
    }

    /// It takes effect in the next frame.
    pub fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        let window = Entity::PLACEHOLDER;
        self.app.world_mut().write_message(TouchInput { phase, position, window, force: None, id });
    }

    /// Lands, slides and lifts, all within one frame.
    pub fn swipe(&mut self, from: Vec2, to: Vec2) {
        const FINGER: u64 = 9;
        self.touch(FINGER, TouchPhase::Started, from);
        self.touch(FINGER, TouchPhase::Moved, to);
        self.touch(FINGER, TouchPhase::Ended, to);
        self.frames(4);
    }

    pub fn tap_at(&mut self, position: Vec2) {
        self.swipe(position, position);
    }

    /// Waits for a widget with this label, scrolls to it if need be, and taps it.
    pub fn tap_on(&mut self, words: &str) {
        self.wait_for(words);
        self.frames(2);
        let Placed { area, clip, .. } = self.label(words);
        if !clip.contains(area.center()) {
            let middle = Vec2::new(area.center().x, clip.center().y);
            self.swipe(middle, 2.0 * middle - area.center());
        }
        let position = self.label(words).area.center();
        self.tap_at(position);
    }

    pub fn tap_pause(&mut self) {
        let position = self.button_for(Action::Pause);
        self.tap_at(position);
    }

    /// From the title to the first stage's run, by touch alone.
    pub fn tap_into_first_stage(&mut self) {
        self.tap_on("Time trial");
        self.tap_on("First");
        self.wait_for("A tap skips");
        self.tap_at(Vec2::splat(200.0));
        assert!(!self.shows("A tap skips"));
        self.wait_until("the ball was rolling", |rig| rig.ticks() > vec![0]);
    }

    /// Puts a thumb down, and slides it by this many logical pixels.
    pub fn hold_stick(&mut self, slide: Vec2) {
        let base = Vec2::new(150.0, 250.0);
        self.touch(0, TouchPhase::Started, base);
        self.touch(0, TouchPhase::Moved, base + slide);
        self.frames(1);
    }

    pub fn lift_thumb(&mut self) {
        self.touch(0, TouchPhase::Canceled, Vec2::ZERO);
        self.frames(1);
    }
}
