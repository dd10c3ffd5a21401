//! One leafwing input map for each side of the keyboard and each pad, and what is held on each.

use bevy::prelude::*;
use bevy::window::{CursorMoved, PrimaryWindow};
use leafwing_input_manager::buttonlike::ButtonValue;
use leafwing_input_manager::prelude::updating::CentralInputStore;
use leafwing_input_manager::prelude::*;
use leafwing_input_manager::user_input::gamepad::SpecificGamepadButton;

use super::{Action, Controls, Device, Reading, TILT};
use crate::game::settings::Settings;

/// How far a stick must go to count as a press, and how far back before it can again.
const FLICK: f32 = 0.6;
const UNFLICK: f32 = 0.4;
/// How far a stick must move before its pad takes the steering, so that drift never does.
const STIR: f32 = 0.2;
/// The pointer's reach for a full tilt, as a share of the window's height.
const MOUSE_REACH: f32 = 0.35;

#[derive(Component)]
#[require(ActionState<Action>, Thumb)]
pub(super) struct Listener(Device);

#[derive(Component, Default)]
pub(super) struct Thumb {
    resting: Vec2,
    leaning: Option<Action>,
}

/// Keeps a map for each device that is there, with the present bindings.
pub(super) fn listen(
    mut commands: Commands,
    settings: Res<Settings>,
    pads: Query<Entity, With<Gamepad>>,
    listeners: Query<(Entity, &Listener)>,
    mut controls: ResMut<Controls>,
) {
    let mut wanted: Vec<_> = (0..2).map(Device::Keys).chain(pads.iter().map(Device::Pad)).collect();
    for (entity, &Listener(device)) in &listeners {
        if !wanted.contains(&device) {
            controls.unplugged.push(device);
            commands.entity(entity).despawn();
        } else if settings.is_changed() {
            commands.entity(entity).insert(map(device, &settings));
        }
        wanted.retain(|&other| other != device);
    }
    wanted.into_iter().for_each(|device| _ = commands.spawn((Listener(device), map(device, &settings))));
}

fn map(device: Device, settings: &Settings) -> InputMap<Action> {
    let bound = Action::all().map(|action| (action, settings.bindings.get(action)));
    match device {
        Device::Keys(side) => bound.filter_map(|(action, binding)| Some((action, binding.keys[side]?))).collect(),
        Device::Pad(pad) => {
            let mut sticks = [GamepadStick::LEFT, GamepadStick::RIGHT];
            sticks.rotate_left(settings.stick.right_hand.into());
            let [main, other] = sticks;
            InputMap::new(bound.filter_map(|(action, binding)| Some((action, binding.button?))))
                .with_dual_axis(Action::MainStick, main)
                .with_dual_axis(Action::OtherStick, other)
                .with_gamepad(pad)
        }
        Device::Mouse => InputMap::default(),
    }
}

/// leafwing sees nothing of a key that went down and up within one frame. This holds it for that frame.
pub(super) fn hold_quick_taps(
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<(Entity, &Gamepad)>,
    mut store: ResMut<CentralInputStore>,
) {
    let held = ButtonValue::from_pressed(true);
    keys.get_just_pressed().for_each(|&key| store.update_buttonlike(key, held));
    for (entity, pad) in &pads {
        for &button in pad.get_just_pressed() {
            store.update_buttonlike(SpecificGamepadButton::new(entity, button), held);
        }
    }
}

pub(super) fn read(
    mut listeners: Query<(&Listener, &ActionState<Action>, &mut Thumb)>,
    settings: Res<Settings>,
    mut controls: ResMut<Controls>,
) {
    controls.readings.clear();
    for (&Listener(device), state, mut thumb) in &mut listeners {
        let raw = state.axis_pair(&Action::MainStick);
        let sticks = [raw, state.axis_pair(&Action::OtherStick)].map(|raw| settings.stick.shape(raw));
        if raw.distance(thumb.resting) > STIR {
            thumb.resting = raw;
            if sticks[0] != Vec2::ZERO {
                (controls.latest, controls.steering) = (device, device);
            }
        }
        if TILT.iter().any(|action| state.just_pressed(action)) {
            controls.steering = device;
        }
        if raw.length() < UNFLICK {
            thumb.leaning = None;
        } else if raw.length() > FLICK && thumb.leaning.is_none() {
            controls.send(device, *thumb.leaning.insert(direction(raw)));
        }
        let held = Action::all().filter(|action| state.pressed(action)).chain(thumb.leaning).collect();
        controls.readings.push(Reading { device, held, sticks });
    }
}

fn direction(stick: Vec2) -> Action {
    match (stick.x.abs() > stick.y.abs(), stick.x > 0.0, stick.y > 0.0) {
        (true, true, _) => Action::Right,
        (true, false, _) => Action::Left,
        (false, _, true) => Action::Up,
        (false, _, false) => Action::Down,
    }
}

pub(super) fn read_mouse(
    mut moves: MessageReader<CursorMoved>,
    window: Query<&Window, With<PrimaryWindow>>,
    settings: Res<Settings>,
    mut controls: ResMut<Controls>,
    mut stick: Local<Vec2>,
) {
    // The first report only says where the pointer already was.
    let moved = moves.read().filter(|moved| moved.delta.is_some_and(|delta| delta != Vec2::ZERO)).last();
    controls.pointer_moved = moved.is_some();
    if let (Some(moved), Ok(window)) = (moved, window.single()) {
        controls.latest = Device::Mouse;
        let offset = (moved.position - window.size() / 2.0) / (window.height() * MOUSE_REACH);
        *stick = Vec2::new(offset.x, -offset.y);
        if settings.stick.mouse {
            controls.steering = Device::Mouse;
        }
    }
    let tilt = if settings.stick.mouse { settings.stick.shape(*stick) } else { Vec2::ZERO };
    controls.readings.push(Reading { device: Device::Mouse, held: Vec::new(), sticks: [tilt, Vec2::ZERO] });
}
