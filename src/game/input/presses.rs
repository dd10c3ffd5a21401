//! Presses wait in a queue and are taken one a frame, so that a slow frame loses none and keeps their order.

use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;

use super::action::{Action, InputContext};
use super::bindings::Control;
use super::controls::{Controls, Device, InputSettings, Press, QueuedPress};

const REPEAT_AFTER: f32 = 0.4;
const REPEAT_EVERY: f32 = 0.1;
/// A touchpad reports one stroke over many frames.
const WHEEL_REST: f64 = 0.25;

pub(super) fn queue_keys_and_buttons(
    mut keys: MessageReader<KeyboardInput>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut controls: ResMut<Controls>,
) {
    for key in keys.read().filter(|key| key.state.is_pressed() && !key.repeat) {
        controls.queue.push_back((Device::Keys(0), QueuedPress::Control(Control::Key(key.key_code))));
    }
    if controls.is_in_background {
        buttons.clear();
    }
    for button in buttons.read().filter(|button| button.state.is_pressed()) {
        controls.queue.push_back((Device::Pad(button.entity), QueuedPress::Control(Control::Button(button.button))));
    }
}

pub(super) fn queue_mouse_buttons(
    buttons: Res<ButtonInput<MouseButton>>,
    wheel: Res<AccumulatedMouseScroll>,
    time: Res<Time<Real>>,
    mut controls: ResMut<Controls>,
    mut turned_at: Local<f64>,
) {
    controls.clicked = buttons.just_pressed(MouseButton::Left);
    if controls.clicked && controls.latest == Device::Touch {
        controls.latest = Device::Mouse;
    }
    if controls.clicked && controls.context == InputContext::Party {
        controls.send(Device::Mouse, Action::PartyButton);
    }
    if buttons.just_pressed(MouseButton::Right) {
        let action = if controls.context.is_rolling() { Action::Pause } else { Action::Cancel };
        controls.send(Device::Mouse, action);
    }
    if wheel.delta.y != 0.0 && time.elapsed_secs_f64() > *turned_at + WHEEL_REST {
        *turned_at = time.elapsed_secs_f64();
        controls.send(Device::Mouse, if wheel.delta.y > 0.0 { Action::PreviousPage } else { Action::NextPage });
    }
}

pub(super) fn take_next_press(settings: Res<InputSettings>, mut controls: ResMut<Controls>) {
    controls.press = None;
    controls.continuous_presses.clear();
    controls.control = None;
    controls.touched = controls.clicked || controls.has_finger_landed;
    while !controls.is_waiting
        && let Some((mut device, queued)) = controls.queue.pop_front()
    {
        let action = match queued {
            QueuedPress::Action(action) => Some(action).filter(|&action| controls.context.hears(action)),
            QueuedPress::Control(Control::Key(key)) if controls.context == InputContext::Typing => while_typing(key),
            QueuedPress::Control(control) => {
                controls.control = Some(control);
                let action = settings.bindings.action(control, controls.context);
                if action.is_some_and(|action| settings.bindings.get(action).controls()[1] == Some(control)) {
                    device = Device::Keys(1);
                }
                action
            }
        };
        controls.latest = device;
        controls.touched = true;
        match action {
            Some(action) if action.is_continuous() => controls.continuous_presses.push(Press { device, action }),
            Some(action) => controls.press = Some(Press { device, action }),
            None => {}
        }
        if controls.press.is_some() || controls.context == InputContext::Raw {
            break;
        }
    }
}

fn while_typing(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::Enter | KeyCode::NumpadEnter => Action::Accept,
        KeyCode::Escape => Action::Cancel,
        KeyCode::ArrowUp => Action::Up,
        KeyCode::ArrowDown => Action::Down,
        KeyCode::ArrowLeft => Action::Left,
        KeyCode::ArrowRight => Action::Right,
        _ => return None,
    })
}

/// A press that is being held, and the seconds until it counts again.
pub(super) struct HeldPress {
    press: Press,
    wait: f32,
}

pub(super) fn repeat_held_press(
    time: Res<Time<Real>>,
    mut controls: ResMut<Controls>,
    mut held: Local<Option<HeldPress>>,
) {
    if let Some(press) = controls.press {
        *held = press.action.repeats().then_some(HeldPress { press, wait: REPEAT_AFTER });
        return;
    }
    held.take_if(|held| !controls.is_held(held.press.action));
    let Some(held) = held.as_mut() else { return };
    held.wait -= time.delta_secs().min(REPEAT_EVERY);
    if held.wait <= 0.0 {
        held.wait = REPEAT_EVERY;
        controls.press = Some(held.press);
    }
}
