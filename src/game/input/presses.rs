//! Presses wait in a queue and are dealt one a frame, so that a slow frame loses none and keeps their order.

use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;

use super::{Action, Context, Control, Controls, Device, Press};
use crate::game::settings::Settings;

const REPEAT_AFTER: f32 = 0.4;
const REPEAT_EVERY: f32 = 0.1;
/// A touchpad reports one stroke over many frames.
const WHEEL_REST: f64 = 0.25;

#[derive(Clone, Copy)]
pub(super) enum Waiting {
    Control(Control),
    /// From something that is not bound: a flick of a stick, the wheel, or a click on a prompt.
    Action(Action),
}

pub(super) fn gather(
    mut keys: MessageReader<KeyboardInput>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut controls: ResMut<Controls>,
) {
    for key in keys.read().filter(|key| key.state.is_pressed() && !key.repeat) {
        controls.queue.push_back((Device::Keys(0), Waiting::Control(Control::Key(key.key_code))));
    }
    for button in buttons.read().filter(|button| button.state.is_pressed()) {
        controls.queue.push_back((Device::Pad(button.entity), Waiting::Control(Control::Button(button.button))));
    }
}

pub(super) fn gather_mouse(
    buttons: Res<ButtonInput<MouseButton>>,
    wheel: Res<AccumulatedMouseScroll>,
    time: Res<Time<Real>>,
    mut controls: ResMut<Controls>,
    mut turned_at: Local<f64>,
) {
    controls.clicked = buttons.just_pressed(MouseButton::Left);
    if buttons.just_pressed(MouseButton::Right) {
        let action = if controls.context == Context::Rolling { Action::Pause } else { Action::Cancel };
        controls.send(Device::Mouse, action);
    }
    if wheel.delta.y != 0.0 && time.elapsed_secs_f64() > *turned_at + WHEEL_REST {
        *turned_at = time.elapsed_secs_f64();
        controls.send(Device::Mouse, if wheel.delta.y > 0.0 { Action::PreviousPage } else { Action::NextPage });
    }
}

pub(super) fn deal(settings: Res<Settings>, mut controls: ResMut<Controls>) {
    (controls.press, controls.control, controls.touched) = (None, None, controls.clicked);
    while !controls.is_early
        && let Some((mut device, waiting)) = controls.queue.pop_front()
    {
        let action = match waiting {
            Waiting::Action(action) => Some(action).filter(|&action| controls.context.hears(action)),
            Waiting::Control(Control::Key(key)) if controls.context == Context::Typing => while_typing(key),
            Waiting::Control(control) => {
                controls.control = Some(control);
                let action = settings.bindings.action(control, controls.context);
                if action.is_some_and(|action| settings.bindings.get(action).controls()[1] == Some(control)) {
                    device = Device::Keys(1);
                }
                action
            }
        };
        (controls.latest, controls.touched) = (device, true);
        controls.press = action.filter(|action| !action.is_continuous()).map(|action| Press { device, action });
        if controls.press.is_some() || controls.context == Context::Raw {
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

pub(super) fn repeat(time: Res<Time<Real>>, mut controls: ResMut<Controls>, mut held: Local<Option<(Press, f32)>>) {
    if let Some(press) = controls.press {
        *held = press.action.repeats().then_some((press, REPEAT_AFTER));
    } else if let Some((press, wait)) = *held {
        let wait = wait - time.delta_secs().min(REPEAT_EVERY);
        *held = controls.is_held(press.action).then_some((press, if wait > 0.0 { wait } else { REPEAT_EVERY }));
        controls.press = held.filter(|_| wait <= 0.0).map(|(press, _)| press);
    }
}
