//! One leafwing input map for each side of the keyboard and each pad, and what is held on each.

use bevy::prelude::*;
use bevy::window::{CursorMoved, PrimaryWindow};
use leafwing_input_manager::buttonlike::ButtonValue;
use leafwing_input_manager::prelude::updating::CentralInputStore;
use leafwing_input_manager::prelude::*;
use leafwing_input_manager::user_input::gamepad::SpecificGamepadButton;

use super::action::{Action, TILT};
use super::controls::{Controls, Device, InputSettings, Reading};

/// How far a stick must go to count as a press, and how far back before it can again.
const FLICK: f32 = 0.6;
const UNFLICK: f32 = 0.4;
/// How far a stick must move before its pad takes the steering, so that drift never does.
const STIR: f32 = 0.2;
/// The pointer's reach for a full tilt, as a fraction of the window's height.
const MOUSE_REACH: f32 = 0.35;

#[derive(Component)]
#[require(ActionState<Action>, Thumb)]
pub(super) struct MappedDevice(Device);

/// What a pad's main stick has been doing.
#[derive(Component, Default)]
pub(super) struct Thumb {
    /// Where it was when it last moved by more than drift.
    resting: Vec2,
    /// The menu direction that it was flicked in, until it comes back.
    leaning: Option<Action>,
}

/// Keeps a map for each device that is there, with the present bindings.
pub(super) fn update_input_maps(
    mut commands: Commands,
    settings: Res<InputSettings>,
    pads: Query<Entity, With<Gamepad>>,
    mapped: Query<(Entity, &MappedDevice)>,
    mut controls: ResMut<Controls>,
) {
    controls.unplugged.clear();
    let mut wanted: Vec<_> = (0..2).map(Device::Keys).chain(pads.iter().map(Device::Pad)).collect();
    for (entity, &MappedDevice(device)) in &mapped {
        if !wanted.contains(&device) {
            controls.unplugged.push(device);
            commands.entity(entity).despawn();
        } else if settings.is_changed() {
            commands.entity(entity).insert(map(device, &settings));
        }
        wanted.retain(|&other| other != device);
    }
    for device in wanted {
        commands.spawn((MappedDevice(device), map(device, &settings)));
    }
}

fn map(device: Device, settings: &InputSettings) -> InputMap<Action> {
    let bound = Action::all().map(|action| (action, settings.bindings.get(action)));
    match device {
        Device::Keys(side) => bound.filter_map(|(action, binding)| Some((action, binding.keys[side]?))).collect(),
        Device::Pad(pad) => {
            let mut main = GamepadStick::LEFT;
            let mut other = GamepadStick::RIGHT;
            if settings.stick.right_hand {
                std::mem::swap(&mut main, &mut other);
            }
            InputMap::new(bound.filter_map(|(action, binding)| Some((action, binding.button?))))
                .with_dual_axis(Action::MainStick, main)
                .with_dual_axis(Action::OtherStick, other)
                .with_gamepad(pad)
        }
        Device::Mouse | Device::Touch => InputMap::default(),
    }
}

/// leafwing sees nothing of a key that went down and up within one frame, so this holds it for that frame. It also
/// counts a trigger as held from 2% of its travel, so this tells it only whether Bevy counts the trigger as pressed.
pub(super) fn correct_buttons(
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<(Entity, &Gamepad)>,
    mut store: ResMut<CentralInputStore>,
) {
    for &key in keys.get_just_pressed() {
        store.update_buttonlike(key, ButtonValue::from_pressed(true));
    }
    for (entity, pad) in &pads {
        for button in GamepadButton::all() {
            let value = ButtonValue::from_pressed(pad.pressed(button) || pad.just_pressed(button));
            store.update_buttonlike(SpecificGamepadButton::new(entity, button), value);
        }
    }
}

pub(super) fn read_keys_and_pads(
    mut mapped: Query<(&MappedDevice, &ActionState<Action>, &mut Thumb)>,
    settings: Res<InputSettings>,
    mut controls: ResMut<Controls>,
) {
    controls.readings.clear();
    for (&MappedDevice(device), state, mut thumb) in &mut mapped {
        // The system sends keys only to the window in front, but pads to every program.
        if controls.is_in_background && matches!(device, Device::Pad(_)) {
            controls.readings.push(Reading { device, held: Vec::new(), sticks: [Vec2::ZERO; 2] });
            continue;
        }
        let raw = state.axis_pair(&Action::MainStick);
        let sticks = [raw, state.axis_pair(&Action::OtherStick)].map(|raw| settings.stick.shape(raw));
        if raw.distance(thumb.resting) > STIR {
            thumb.resting = raw;
            if sticks[0] != Vec2::ZERO {
                controls.latest = device;
                controls.steering = device;
            }
        }
        // The pad that chooses a stage steers in it from the first push, however small.
        let has_pad_chosen = matches!(device, Device::Pad(_)) && state.just_pressed(&Action::Accept);
        if has_pad_chosen || TILT.iter().any(|action| state.just_pressed(action)) {
            controls.steering = device;
        }
        if raw.length() < UNFLICK {
            thumb.leaning = None;
        } else if raw.length() > FLICK && thumb.leaning.is_none() {
            let flick = direction(raw);
            thumb.leaning = Some(flick);
            controls.send(device, flick);
        }
        let held = Action::all().filter(|action| state.pressed(action)).chain(thumb.leaning).collect();
        controls.readings.push(Reading { device, held, sticks });
    }
}

fn direction(stick: Vec2) -> Action {
    let is_sideways = stick.x.abs() > stick.y.abs();
    match is_sideways {
        true if stick.x > 0.0 => Action::Right,
        true => Action::Left,
        false if stick.y > 0.0 => Action::Up,
        false => Action::Down,
    }
}

pub(super) fn read_mouse(
    mut moves: MessageReader<CursorMoved>,
    window: Query<&Window, With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    settings: Res<InputSettings>,
    mut controls: ResMut<Controls>,
    mut stick: Local<Vec2>,
) {
    // The first report only says where the pointer already was.
    let moved = moves.read().filter(|moved| moved.delta.is_some_and(|delta| delta != Vec2::ZERO)).last();
    controls.pointer_moved = moved.is_some();
    if let Some(moved) = moved
        && let Ok(window) = window.single()
    {
        controls.latest = Device::Mouse;
        let offset = (moved.position - window.size() / 2.0) / (window.height() * MOUSE_REACH);
        *stick = Vec2::new(offset.x, -offset.y);
        if settings.stick.mouse {
            controls.steering = Device::Mouse;
        }
    }
    let tilt = if settings.stick.mouse { settings.stick.shape(*stick) } else { Vec2::ZERO };
    let held = Vec::from_iter(buttons.pressed(MouseButton::Left).then_some(Action::PartyButton));
    controls.readings.push(Reading { device: Device::Mouse, held, sticks: [tilt, Vec2::ZERO] });
}
