//! The menus that stand over a run: the parts that the pause menus and the results of every mode share.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::stage::Stage;

use super::navigation::Navigation;
use super::report::ReportForm;
use super::settings::SettingsPage;
use super::touch_buttons::tilt_switch;
use crate::game::input::{Control, Controls};
use crate::game::library::record_key;
use crate::game::play::Session;
use crate::game::settings::Settings;
use crate::game::ui::*;

const RATING_KEYS: [(KeyCode, u8); 5] =
    [(KeyCode::Digit1, 1), (KeyCode::Digit2, 2), (KeyCode::Digit3, 3), (KeyCode::Digit4, 4), (KeyCode::Digit5, 5)];

const WIDTH_FOR_FINGERS: f32 = 296.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ratings>();
    app.add_observer(remember_rating);
}

/// The ratings given since the game started, by the stage's key.
#[derive(Resource, Default)]
pub struct Ratings(HashMap<String, u8>);

/// A tester said how much fun a stage is, from 1 to 5.
#[derive(Event)]
pub struct StageRated {
    pub stage: Arc<Stage>,
    pub rating: u8,
}

/// A heading over a panel, at one side so that the ball can still be seen.
pub struct Card {
    heading: Element,
    panel: Element,
    asides: Vec<Aside>,
}

/// Something that is shown with a card.
pub struct Aside {
    /// The layer that it stands in. A layout for fingers has no room for that, and puts every aside in one column.
    pub place: Element,
    pub content: Element,
}

pub fn card(heading: &str, colour: Color, parts: impl IntoIterator<Item = Element>) -> Card {
    Card { heading: outlined(heading, HEADING, colour), panel: panel().with_all(parts), asides: Vec::new() }
}

impl Card {
    /// Also takes an `Option`.
    pub fn beside(mut self, asides: impl IntoIterator<Item = Aside>) -> Self {
        self.asides.extend(asides);
        self
    }

    /// On a split screen it stands in the middle, since at one side it would cover one player.
    pub fn show_over_seats(self, menu: &Menu, seats: usize) -> Element {
        let card = self.show(menu);
        if seats > 1 && !menu.layout.is_for_fingers { card.align(AlignItems::Center) } else { card }
    }

    pub fn show(self, menu: &Menu) -> Element {
        let shade = layer().fill(INK.with_alpha(0.25)).centred().align(AlignItems::End);
        let stack = |gap| column().gap(gap).centred();
        if !menu.layout.is_for_fingers {
            let card = stack(2.0).with(self.heading).with(self.panel.width(250.0));
            let asides = self.asides.into_iter().map(|aside| aside.place.with(aside.content));
            return shade.pad(20.0, 0.0).with(card).with_all(asides);
        }
        let asides = stack(6.0).with(self.heading).with_all(self.asides.into_iter().map(|aside| aside.content));
        let panel = self.panel.width(WIDTH_FOR_FINGERS).gap(2.0).pad(8.0, 6.0);
        let both = if menu.layout.is_narrow { stack(6.0) } else { row().justify(JustifyContent::SpaceBetween) };
        shade.pad(8.0, 0.0).align(AlignItems::Stretch).with(menu.scrolling(both.with_all([asides, panel])))
    }
}

/// A label and its figure.
pub fn figure(label: &str, value: impl Into<String>) -> Element {
    row().gap(6.0).with_all([text(label, SMALL, SLATE), space(), text(value, BODY, INK)])
}

/// The pause menu. `leave` is the label of its last button, and `own_widgets` makes those that only this mode has.
pub fn pause_card(
    commands: &mut Commands,
    menu: &mut Menu,
    session: &mut Session,
    settings: &Settings,
    leave: &str,
    own_widgets: impl FnOnce(&mut Commands, &mut Menu) -> Vec<Element>,
) -> Card {
    if menu.take_cancel() {
        session.is_paused = false;
    }
    let mut parts = vec![menu.button("Resume", || session.is_paused = false)];
    parts.extend(own_widgets(commands, menu));
    parts.push(menu.row(|menu| {
        let settings = menu.button("Settings", || commands.open_screen(SettingsPage::default()));
        let report = menu.button("Report", || commands.open_screen(ReportForm::default()));
        row().gap(4.0).with_all([settings, report].map(Element::grow))
    }));
    parts.push(menu.button(leave, || commands.close_screen()));
    let tilt =
        tilt_switch(commands, menu, settings).map(|switch| Aside { place: layer(), content: switch.width(232.0) });
    card("Paused", WHITE, parts).beside(tilt)
}

/// Asks a tester to rate the stage.
#[derive(SystemParam)]
pub struct RatingPrompt<'w, 's> {
    commands: Commands<'w, 's>,
    ratings: Res<'w, Ratings>,
    controls: Res<'w, Controls>,
    settings: Res<'w, Settings>,
}

impl RatingPrompt<'_, '_> {
    /// A row of marks to put beside a card, if the log is on. The number keys work it too, unless they are bound.
    pub fn show(&mut self, menu: &mut Menu, stage: &Arc<Stage>) -> Option<Aside> {
        self.settings.playtest.tester()?;
        let given = self.ratings.0.get(&key_of(stage)).copied();
        let unbound = self.controls.control.filter(|_| self.controls.press.is_none());
        let typed = RATING_KEYS.iter().find(|&&(key, _)| unbound == Some(Control::Key(key)));
        let mut chosen = typed.map(|&(_, rating)| rating);
        let words = if given.is_some() { "Thank you!" } else { "How much fun is this stage?" };
        let (question, marks) = menu.aside(|menu| {
            // The focus arrives on the question, so that no rating is given without a move to its number.
            let question = if menu.widget().is_focused {
                text(format!("{words} ►"), SMALL, SUN)
            } else {
                text(words, SMALL, WHITE)
            };
            let marks = RATING_KEYS.map(|(_, rating)| {
                let colour = if given.is_some_and(|given| rating <= given) { MINT } else { WHITE };
                menu.chip(&rating.to_string(), colour, || chosen = Some(rating))
            });
            (question, marks)
        });
        if let Some(rating) = chosen
            && chosen != given
        {
            self.commands.trigger(StageRated { stage: stage.clone(), rating });
        }
        let scale = row().gap(3.0).with(text("None", SMALL, WHITE)).with_all(marks).with(text("Lots", SMALL, WHITE));
        let both = plate().with(column().gap(2.0).pad(0.0, 2.0).align(AlignItems::Center).with(question).with(scale));
        Some(Aside {
            place: layer().pad(120.0, 8.0).align(AlignItems::Start).justify(JustifyContent::End),
            content: both,
        })
    }
}

fn remember_rating(rated: On<StageRated>, mut ratings: ResMut<Ratings>) {
    ratings.0.insert(key_of(&rated.stage), rated.rating);
}

fn key_of(stage: &Stage) -> String {
    record_key(stage.id.as_deref(), &stage.name)
}
