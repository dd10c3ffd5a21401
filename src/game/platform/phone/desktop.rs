//! A desktop is no phone, but it imitates one if `TILTWAY_PHONE` is set: it has a notch, and the mouse is a finger.

use bevy::input::InputSystems;
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::{CursorMoved, PrimaryWindow};

use super::handset::{Handset, Insets};

/// A desktop has a keyboard of its own.
pub const CAN_ASK_FOR_TEXT: bool = false;

pub fn plugin(app: &mut App) {
    let is_imitating = std::env::var_os("TILTWAY_PHONE").is_some();
    app.insert_resource(Handset { is_handheld: is_imitating, ..default() });
    if is_imitating {
        app.add_systems(PreUpdate, (imitate_notch, imitate_finger).before(InputSystems));
    }
}

pub fn ask_for_text(_question: &str, _text: &str) -> Option<String> {
    None
}

fn imitate_notch(window: Single<&Window, With<PrimaryWindow>>, mut handset: ResMut<Handset>) {
    handset.insets = Insets::of_a_notched_phone(window.size());
}

/// Takes the mouse's messages away from the rest of the game, and sends a finger's in their place.
fn imitate_finger(
    window: Single<(Entity, &Window), With<PrimaryWindow>>,
    mut moves: ResMut<Messages<CursorMoved>>,
    mut buttons: ResMut<Messages<MouseButtonInput>>,
    mut touches: MessageWriter<TouchInput>,
) {
    let (entity, window) = *window;
    let mut phases = Vec::from_iter(moves.drain().last().map(|_| TouchPhase::Moved));
    for click in buttons.drain().filter(|click| click.button == MouseButton::Left) {
        phases.push(if click.state.is_pressed() { TouchPhase::Started } else { TouchPhase::Ended });
    }
    let position = window.cursor_position().unwrap_or_default();
    for phase in phases {
        touches.write(TouchInput { phase, position, window: entity, force: None, id: 0 });
    }
}
