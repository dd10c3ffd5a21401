//! Three letters for a high score. A pad turns each like a wheel, and a keyboard can also type them.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use tiltway::sound::Effect;

use super::words::grouped;
use crate::game::audio::Sounds;
use crate::game::input::{Action, InputContext};
use crate::game::platform::phone;
use crate::game::play::arcade::{HighScore, SignScore};
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.";
const LENGTH: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Initials, show);
}

#[derive(Component)]
#[require(InputContext::Typing)]
pub struct Initials {
    course_key: String,
    score: HighScore,
    place: usize,
    colour: Color,
    /// Each is an index in the alphabet.
    letters: [usize; LENGTH],
}

impl ScreenParams for Initials {
    const SCREEN: Screen = Screen::Initials;
}

impl Initials {
    /// The letters start as the `latest` that were entered.
    pub fn new(course_key: &str, score: &HighScore, place: usize, colour: Color, latest: Option<&str>) -> Self {
        let letters = letters_of(latest.unwrap_or_default());
        Self { course_key: course_key.into(), score: score.clone(), place, colour, letters }
    }

    fn text(&self) -> String {
        self.letters.iter().map(|&letter| char::from(ALPHABET[letter])).collect()
    }
}

fn letters_of(text: &str) -> [usize; LENGTH] {
    let mut letters = [0; LENGTH];
    for (letter, given) in letters.iter_mut().zip(text.chars().filter_map(index_of)) {
        *letter = given;
    }
    letters
}

fn index_of(letter: char) -> Option<usize> {
    ALPHABET.iter().position(|&own| char::from(own) == letter.to_ascii_uppercase())
}

/// The wheels and the button are one row, so the focus's column says which letter is being set.
fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut initials: Current<Initials>,
    mut keys: MessageReader<KeyboardInput>,
    mut sounds: ResMut<Sounds>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    for key in keys.read().filter(|key| key.state.is_pressed() && !key.repeat) {
        type_key(&key.logical_key, &mut initials, &mut menu.focus.column);
    }
    let mut is_done = false;
    let widgets = menu.row(|menu| {
        let wheels = [(); LENGTH].map(|()| wheel(menu, &mut initials, &mut sounds));
        row().gap(8.0).centred().with_all(wheels).with(menu.button("Done", || is_done = true))
    });
    let keyboard = (phone::CAN_ASK_FOR_TEXT && menu.is_touched()).then(|| {
        menu.button("Type them", || {
            if let Some(typed) = phone::ask_for_text("Your three initials", &initials.text()) {
                initials.letters = letters_of(&typed);
            }
        })
    });
    if is_done && let Some(began) = initials.score.began {
        commands.trigger(SignScore { course_key: initials.course_key.clone(), began, initials: initials.text() });
        commands.close_screen();
    }

    let score = format!("Number {} in the table, with {} points", initials.place, grouped(initials.score.points));
    let body = panel().width(400.0).align(AlignItems::Center).with(text(score, BODY, INK)).with(widgets);
    let heading = if initials.place == 1 { "Top score!" } else { "High score!" };
    let note = if menu.is_touched() {
        "Tap the arrows to turn each letter."
    } else {
        "Type your initials, or turn them up and down."
    };
    menu.page(heading, initials.colour, body.with_all(keyboard), note)
}

fn type_key(key: &Key, initials: &mut Initials, column: &mut usize) {
    match key {
        Key::Backspace => *column = column.saturating_sub(1),
        Key::Character(typed) if *column < LENGTH => {
            if let Some(letter) = typed.chars().next().and_then(index_of) {
                initials.letters[*column] = letter;
                *column += 1;
            }
        }
        _ => {}
    }
}

/// The next letter's widget. Choosing it moves on to the one after.
fn wheel(menu: &mut Menu, initials: &mut Initials, sounds: &mut Sounds) -> Element {
    let widget = menu.widget();
    let steps = match (widget.input, menu.action) {
        (Some(WidgetInput::Step(steps)), _) => steps,
        (_, Some(Action::Up)) if widget.is_focused => 1,
        (_, Some(Action::Down)) if widget.is_focused => -1,
        _ => 0,
    };
    let letter = &mut initials.letters[widget.id.column];
    *letter = (*letter as i32 + steps).rem_euclid(ALPHABET.len() as i32) as usize;
    if steps != 0 {
        sounds.play(Effect::MenuMove);
    }
    if widget.input == Some(WidgetInput::Accept) {
        menu.focus.column += 1;
        sounds.play(Effect::MenuAccept);
    }

    let arrow = |steps: i32| {
        let arrow = text("►", SMALL, if widget.is_focused { INK } else { SAND }).turned(-90.0 * steps as f32);
        row().size(48.0, 22.0).centred().with(arrow).target(MouseTarget::Step(widget.id, steps))
    };
    let face = block(if widget.is_focused { SUN } else { WHITE }).size(48.0, 52.0).centred();
    let face = face.with(text(char::from(ALPHABET[*letter]), HEADING, INK)).target(MouseTarget::Widget(widget.id));
    column().with_all([arrow(1), face, arrow(-1)])
}
