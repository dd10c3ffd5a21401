//! What a touchscreen has in a run in place of keys, and the switch for steering by tilt.

use bevy::prelude::*;

use crate::game::input::Action;
use crate::game::settings::Settings;
use crate::game::toast::Toast;
use crate::game::ui::*;

const TILT_HELP: &str = "Tilt the phone to steer. In a run, tap the screen to make the way you hold it level.";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(choose_tilt);
}

/// A button for each action, and then the one that pauses. None unless the player is using touch.
pub fn run_buttons(menu: &Menu, actions: &[Action]) -> Option<Element> {
    menu.is_touched().then(|| buttons(menu, actions).with(pause_button(menu)))
}

pub fn pause_button(menu: &Menu) -> Element {
    let bar = || row().size(5.0, 16.0).round(1.5).fill(WHITE);
    menu.action_button(Action::Pause).gap(4.0).with_all([bar(), bar()])
}

pub fn buttons(menu: &Menu, actions: &[Action]) -> Element {
    row().gap(4.0).with_all(actions.iter().map(|&action| menu.prompt(action, short_label(action))))
}

fn short_label(action: Action) -> &'static str {
    match action {
        Action::Slow => "Slow",
        Action::Save => "Save",
        Action::Load => "Load",
        _ => action.label(),
    }
}

/// Stands a button over a screen that has no other.
pub fn top_right(button: Element) -> Element {
    layer().pad(8.0, 8.0).align(AlignItems::End).with(button)
}

/// The way back from a cover. None unless the player is using touch.
pub fn back_button(menu: &Menu) -> Option<Element> {
    menu.is_touched().then(|| top_right(menu.prompt(Action::Cancel, "Back")))
}

#[derive(Event)]
struct TiltChosen(bool);

/// None unless the game is on a phone.
pub fn tilt_switch(commands: &mut Commands, menu: &mut Menu, settings: &Settings) -> Option<Element> {
    if !menu.layout.is_handheld {
        return None;
    }
    let mut is_on = settings.stick.phone_tilt;
    let switch = menu.toggle("Tilt to steer", &mut is_on);
    if is_on != settings.stick.phone_tilt {
        commands.trigger(TiltChosen(is_on));
    }
    Some(switch)
}

fn choose_tilt(chosen: On<TiltChosen>, mut commands: Commands, mut settings: ResMut<Settings>) {
    settings.stick.phone_tilt = chosen.0;
    if chosen.0 {
        commands.trigger(Toast::new(TILT_HELP));
    }
}
