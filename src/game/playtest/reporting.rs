//! F8: the game stands still while the tester types a note, and then it writes a report.

use std::sync::{Arc, OnceLock};

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use tiltway::playtest::{Details, MAX_NOTE};

use super::evidence::{Evidence, attach};
use super::{outbox, shown};
use crate::game::input::Context;
use crate::game::saves::Saves;
use crate::game::screens::{self, Screen, back, elapsed};
use crate::game::ui::*;

/// For those who have no keyboard.
const PHRASES: [&str; 4] = ["A bug.", "Too hard.", "I am lost.", "Bad camera."];
/// How many of a note's last characters fit on the screen.
const ROOM: usize = 300;
/// Seconds to wait for a screenshot, which a hidden window never gives.
const PATIENCE: f64 = 2.0;

/// The note, while one is being typed.
#[derive(Resource, Default)]
pub struct Draft(Option<String>);

#[derive(Default)]
pub struct Reporting {
    /// Once a screenshot has been asked for.
    picture: Option<Arc<OnceLock<Image>>>,
    age: f64,
    is_sent: bool,
}

/// One system reads F8 and the note, so that a slow frame loses none of the first letters.
pub fn read_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut draft: ResMut<Draft>,
    mut commands: Commands,
    mut latest: Local<Option<KeyCode>>,
) {
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        // A key that was held to tilt must not fill the note.
        if key.repeat && *latest != Some(key.key_code) {
            continue;
        }
        *latest = Some(key.key_code);
        match (&mut draft.0, &key.logical_key) {
            (Some(note), Key::Backspace) => _ = note.pop(),
            (Some(note), _) => add(note, key.text.as_deref().unwrap_or_default()),
            (None, _) if key.key_code == KeyCode::F8 && !key.repeat => {
                draft.0 = Some(String::new());
                commands.queue(|world: &mut World| {
                    let picture = Some(take_picture(world));
                    screens::interrupt(world, Reporting { picture, ..default() });
                });
            }
            (None, _) => {}
        }
    }
}

fn add(note: &mut String, words: &str) {
    let room = MAX_NOTE.saturating_sub(note.chars().count());
    note.extend(words.chars().filter(|letter| !letter.is_control()).take(room));
}

/// Of this frame. It arrives a few frames later.
fn take_picture(world: &mut World) -> Arc<OnceLock<Image>> {
    let picture = Arc::<OnceLock<_>>::default();
    let slot = picture.clone();
    world
        .spawn(Screenshot::primary_window())
        .observe(move |taken: On<ScreenshotCaptured>| _ = slot.set(taken.image.clone()));
    picture
}

impl Screen for Reporting {
    fn context(&self) -> Context {
        Context::Typing
    }

    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        let Some(picture) = &self.picture else {
            // It was chosen from a menu, which this one frame leaves out of the picture.
            self.picture = Some(take_picture(world));
            world.resource_mut::<Draft>().0 = Some(String::new());
            return layer();
        };
        self.age += elapsed(world);
        if self.is_sent {
            if picture.get().is_some() || self.age > PATIENCE {
                back(world);
            }
            return layer();
        }
        self.form(world, menu)
    }

    /// A note that is still being typed when the window closes is written too.
    fn close(&mut self, world: &mut World) {
        let note = world.resource_mut::<Draft>().0.take().unwrap_or_default();
        if !self.is_sent && note.is_empty() {
            return;
        }
        let (saves, mut report) = (world.resource::<Saves>(), world.resource::<Evidence>().report());
        let (folder, picture) = (outbox(saves), self.picture.as_ref().and_then(|picture| picture.get().cloned()));
        report.details.note = note.trim().into();
        saves.write(move || {
            picture.into_iter().for_each(|picture| attach(picture, &mut report));
            Some(match report.write_into(&folder) {
                Ok(path) => format!("Thank you. The report to send is {}", shown(&path)),
                Err(error) => format!("The report could not be saved in {}: {error}.", shown(&folder)),
            })
        });
    }
}

impl Reporting {
    fn form(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        let mut note = world.resource_mut::<Draft>().0.take().unwrap_or_default();
        let mut is_cancelled = menu.is_cancelled();
        let buttons = menu.row(|menu| {
            [menu.button("Save the report", || self.is_sent = true), menu.button("Cancel", || is_cancelled = true)]
        });
        let before = note.len();
        let phrases = menu.row(|menu| PHRASES.map(|phrase| menu.chip(phrase, WHITE, || add_phrase(&mut note, phrase))));
        if note.len() != before {
            menu.focus = (0, 0);
        }
        if is_cancelled {
            note.clear();
            back(world);
        }
        let help = "Type a note. Enter saves it, with the run so far, a picture, your settings and the name of your \
                    graphics adapter. Escape cancels.";
        let body = panel().width(470.0).gap(6.0).with(field(&note, menu.time));
        let body = body.with(paragraph(help, SMALL, SLATE, Justify::Left));
        let body = body.with(row().gap(6.0).with_all(buttons.map(Element::grow)));
        let body = body.with(row().gap(4.0).with(text("Or add", SMALL, SLATE)).with_all(phrases.map(Element::grow)));
        world.resource_mut::<Draft>().0 = Some(note);
        layer()
            .fill(INK.with_alpha(0.35))
            .centred()
            .gap(4.0)
            .with(outlined("What happened?", HEADING, WHITE))
            .with(body)
    }
}

fn add_phrase(note: &mut String, phrase: &str) {
    add(note, if note.is_empty() || note.ends_with(' ') { "" } else { " " });
    add(note, phrase);
}

fn field(note: &str, time: f32) -> Element {
    let hidden = note.chars().count().saturating_sub(ROOM);
    let (dots, caret) = (if hidden > 0 { "…" } else { "" }, if time.fract() < 0.6 { '|' } else { ' ' });
    let words = format!("{dots}{}{caret}", note.chars().skip(hidden).collect::<String>());
    let field = column().fill(WHITE).edge(INK, 2.0, 0.0).round(8.0).pad(8.0, 5.0);
    field.node(|node| node.min_height = px(72)).with(paragraph(words, SMALL, INK, Justify::Left))
}

/// What a report says, over its replay.
pub fn caption(details: &Details) -> Element {
    let words = details.panic.as_ref().map_or(&*details.note, |panic| panic.lines().next().unwrap_or_default());
    let (kind, colour) = if details.panic.is_some() { ("Crash", CORAL) } else { ("Report", SUN) };
    let label = badge(&format!("{kind} at {}", clock(f64::from(details.tick) * tiltway::scene::TICK)), colour);
    row().with(plate().with(label).with(paragraph(short(words, ROOM), SMALL, WHITE, Justify::Left).widest(420.0)))
}
