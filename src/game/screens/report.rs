//! F8: the game stands still while the tester types a note, and then a report is written.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use tiltway::playtest::{Details, MAX_NOTE};
use tiltway::scene::TICK;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::FrameSystems;
use crate::game::input::InputContext;
use crate::game::online::Online;
use crate::game::platform::{FrameClock, Shared, phone};
use crate::game::ui::*;

/// For those who have no keyboard.
const PHRASES: [&str; 4] = ["A bug.", "Too hard.", "I am lost.", "Bad camera."];
/// How many of a note's last characters fit on the screen.
const ROOM: usize = 300;
/// Seconds to wait for a screenshot, which a hidden window never gives.
const PATIENCE: f64 = 2.0;
const HELP: &str = "Type a note. Enter saves it, with the run so far, a picture, your settings and the name of your \
                    graphics adapter. Escape cancels.";
const HELP_FOR_TOUCH: &str =
    "Your note is saved with the run so far, a picture, your settings and the name of your graphics adapter.";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TypedNote>();
    app.add_screen(Screen::Report, show);
    app.add_systems(Update, read_keys.in_set(FrameSystems::Interrupt));
    app.add_observer(save_on_closing);
}

#[derive(Component, Default)]
#[require(InputContext::Typing)]
pub struct ReportForm {
    /// None until a screenshot has been asked for.
    picture: Option<PendingPicture>,
    /// In seconds.
    age: f64,
    choice: Option<ReportChoice>,
}

#[derive(Clone, Copy, PartialEq)]
enum ReportChoice {
    Save,
    Cancel,
}

impl ScreenParams for ReportForm {
    const SCREEN: Screen = Screen::Report;
}

/// Asks for a report of this moment to be written.
#[derive(Event)]
pub struct SaveReport {
    pub note: String,
    pub picture: Option<Image>,
}

/// The note, while one is being typed. It starts at the press of F8, a frame before the form is up.
#[derive(Resource, Default)]
struct TypedNote(Option<String>);

/// A screenshot arrives a few frames after it is taken.
type PendingPicture = Shared<Option<Image>>;

/// One system reads F8 and the note, so that a slow frame loses none of the first letters.
fn read_keys(
    mut commands: Commands,
    mut keys: MessageReader<KeyboardInput>,
    mut typed: ResMut<TypedNote>,
    mut latest_key: Local<Option<KeyCode>>,
) {
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        // A key that was held to tilt must not fill the note.
        if key.repeat && *latest_key != Some(key.key_code) {
            continue;
        }
        *latest_key = Some(key.key_code);
        if let Some(note) = &mut typed.0 {
            if key.logical_key == Key::Backspace {
                note.pop();
            } else {
                add_text(note, key.text.as_deref().unwrap_or_default());
            }
        } else if key.key_code == KeyCode::F8 && !key.repeat {
            typed.0 = Some(String::new());
            let picture = Some(take_picture(&mut commands));
            commands.open_screen(ReportForm { picture, ..default() });
        }
    }
}

fn take_picture(commands: &mut Commands) -> PendingPicture {
    let picture = PendingPicture::default();
    let destination = picture.clone();
    commands.spawn(Screenshot::primary_window()).observe(move |taken: On<ScreenshotCaptured>| {
        *destination.lock() = Some(taken.image.clone());
    });
    picture
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut form: Current<ReportForm>,
    mut typed: ResMut<TypedNote>,
    online: Res<Online>,
    clock: FrameClock,
) -> Element {
    let note = typed.0.get_or_insert_default();
    let Some(picture) = &form.picture else {
        // The form was chosen from a menu. Showing nothing for one frame leaves both out of the picture.
        form.picture = Some(take_picture(&mut commands));
        return layer();
    };
    let has_picture = picture.lock().is_some();
    form.age += clock.seconds();
    if form.choice == Some(ReportChoice::Save) {
        if has_picture || form.age > PATIENCE {
            commands.close_screen();
        }
        return layer();
    }

    if menu.take_cancel() {
        form.choice = Some(ReportChoice::Cancel);
    }
    let buttons = menu.row(|menu| {
        let save = menu.button("Save the report", || form.choice = Some(ReportChoice::Save));
        let cancel = menu.button("Cancel", || form.choice = Some(ReportChoice::Cancel));
        [save, cancel]
    });
    let length_before = note.len();
    let phrases = menu.row(|menu| PHRASES.map(|phrase| menu.chip(phrase, WHITE, || add_phrase(note, phrase))));
    let keyboard =
        (phone::CAN_ASK_FOR_TEXT && menu.is_touched()).then(|| menu.button("Type a note", || ask_for_note(note)));
    if note.len() != length_before {
        menu.focus = WidgetId::default();
    }
    if form.choice == Some(ReportChoice::Cancel) {
        commands.close_screen();
    }
    let mut help = String::from(if menu.is_touched() { HELP_FOR_TOUCH } else { HELP });
    if let Some(inbox) = &online.account().inbox {
        help += &format!(" The report is sent to {}.", short(inbox.host(), 50));
    }
    let body = panel().width(470.0).gap(6.0).with(note_field(note, menu.time)).with_all(keyboard).with_all([
        paragraph(help, SMALL, SLATE, Justify::Left),
        row().gap(6.0).with_all(buttons.map(Element::grow)),
        row().gap(4.0).with(text("Or add", SMALL, SLATE)).with_all(phrases.map(Element::grow)),
    ]);
    let heading = outlined("What happened?", HEADING, WHITE);
    let both = column().centred().gap(4.0).with(heading).with(body);
    layer().fill(INK.with_alpha(0.35)).pad(8.0, 0.0).centred().with(menu.scrolling(both))
}

/// A note that is still being typed when the window closes is saved too.
fn save_on_closing(
    closed: On<Despawn, ReportForm>,
    mut commands: Commands,
    forms: Query<&ReportForm>,
    mut typed: ResMut<TypedNote>,
) -> Result {
    let form = forms.get(closed.entity)?;
    let note = typed.0.take().unwrap_or_default();
    let is_wanted = match form.choice {
        Some(ReportChoice::Save) => true,
        Some(ReportChoice::Cancel) => false,
        None => !note.is_empty(),
    };
    if is_wanted {
        let picture = form.picture.as_ref().and_then(|picture| picture.lock().take());
        commands.trigger(SaveReport { note: note.trim().into(), picture });
    }
    Ok(())
}

fn add_text(note: &mut String, text: &str) {
    let room = MAX_NOTE.saturating_sub(note.chars().count());
    note.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
}

fn ask_for_note(note: &mut String) {
    if let Some(typed) = phone::ask_for_text("What happened?", note) {
        note.clear();
        add_text(note, &typed);
    }
}

fn add_phrase(note: &mut String, phrase: &str) {
    if !note.is_empty() && !note.ends_with(' ') {
        add_text(note, " ");
    }
    add_text(note, phrase);
}

fn note_field(note: &str, time: f32) -> Element {
    let hidden = note.chars().count().saturating_sub(ROOM);
    let dots = if hidden > 0 { "…" } else { "" };
    let visible: String = note.chars().skip(hidden).collect();
    let caret = if time.fract() < 0.6 { '|' } else { ' ' };
    let words = paragraph(format!("{dots}{visible}{caret}"), SMALL, INK, Justify::Left);
    let field = column().fill(WHITE).edge(INK, 2.0, 0.0).round(8.0).pad(8.0, 5.0);
    field.node(|node| node.min_height = px(72)).with(words)
}

/// What a report says, to show over its replay.
pub fn caption(details: &Details) -> Element {
    let when = clock(f64::from(details.tick) * TICK);
    let label = match details.panic {
        Some(_) => badge(&format!("Crash at {when}"), CORAL),
        None => badge(&format!("Report at {when}"), SUN),
    };
    let words = details.panic.as_ref().map_or(&*details.note, |panic| panic.lines().next().unwrap_or_default());
    row().with(plate().with(label).with(paragraph(short(words, ROOM), SMALL, WHITE, Justify::Left).widest(420.0)))
}
