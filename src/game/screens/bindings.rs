//! Choosing which keys and buttons do what.

use bevy::prelude::*;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::input::{Action, Bindings, Control, Controls, GROUPS, InputContext, RESERVED_KEYS};
use crate::game::platform::FrameClock;
use crate::game::settings::Settings;
use crate::game::toast::Toast;
use crate::game::ui::*;

/// Any key can be bound, so a question is left only by a click or by waiting this many seconds.
const PATIENCE: f64 = 4.0;
/// The two columns before it are the keys.
const BUTTON_COLUMN: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Bindings, show);
}

#[derive(Component, Default)]
pub struct BindingsPage {
    tab: usize,
    question: Option<BindingQuestion>,
}

impl ScreenParams for BindingsPage {
    const SCREEN: Screen = Screen::Bindings;
}

/// The cell for which the player is being asked to press something.
#[derive(Clone, Copy)]
struct BindingQuestion {
    action: Action,
    column: usize,
    seconds_left: f64,
}

enum BindingAnswer {
    NotYet,
    Unchanged,
    Bound,
}

#[derive(Debug, thiserror::Error)]
enum BindError {
    #[error("{0:?} is kept for the game's own tools.")]
    Reserved(KeyCode),
    #[error("“{}” needs at least one key.", .0.label())]
    LastKey(Action),
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<BindingsPage>,
    mut context: Current<InputContext>,
    mut settings: ResMut<Settings>,
    controls: Res<Controls>,
    clock: FrameClock,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let mut bindings = settings.bindings.clone();
    if let Some(question) = &mut page.question {
        match question.answer(&controls, &mut bindings) {
            Ok(BindingAnswer::NotYet) => question.seconds_left -= clock.seconds(),
            Ok(BindingAnswer::Unchanged | BindingAnswer::Bound) => page.question = None,
            Err(error) => {
                commands.trigger(Toast::new(error.to_string()));
                page.question = None;
            }
        }
    }

    let tabs = menu.tabs(&mut page.tab, &GROUPS.map(|(name, _)| name));
    let width = cell_width(&menu);
    let heading = |name| row().width(width).centred().with(text(name, SMALL, SLATE));
    let headings = row().gap(4.0).with(space()).with_all(["Key", "Other key", "Pad"].map(heading));
    let mut table = panel().size(480.0, 286.0).gap(2.0).pad(10.0, 4.0).with(headings);
    let mut note = String::new();
    let (_, groups) = GROUPS[page.tab];
    for &action in groups.iter().copied().flatten() {
        let cells =
            menu.row(|menu| [0, 1, BUTTON_COLUMN].map(|column| page.cell(menu, &bindings, action, column, &mut note)));
        table = table.with(row().gap(4.0).with(text(action.label(), SMALL, INK)).with(space()).with_all(cells));
    }
    let reset = menu.button("Put every key back", || bindings = Bindings::default()).height(28.0);
    if bindings != settings.bindings {
        settings.bindings = bindings;
    }

    **context = if page.question.is_some() { InputContext::Raw } else { InputContext::Menu };
    if let Some(question) = page.question {
        let what = if question.column == BUTTON_COLUMN { "a pad button" } else { "a key" };
        note = format!("Press {what}. Delete clears it. Wait {:.0} s to keep it.", question.seconds_left.ceil());
    }
    let body = column().gap(4.0).align(AlignItems::Center).with(tabs).with(table.with(space()).with(reset));
    menu.page("", SKY, body, &note)
}

fn cell_width(menu: &Menu) -> f32 {
    if menu.layout.is_narrow { 72.0 } else { 100.0 }
}

impl BindingsPage {
    /// A cell with a conflict explains it in `note`, if it has the focus or is the first such cell.
    fn cell(
        &mut self,
        menu: &mut Menu,
        bindings: &Bindings,
        action: Action,
        column: usize,
        note: &mut String,
    ) -> Element {
        let control = bindings.get(action).controls()[column];
        let conflict = control.and_then(|control| bindings.conflict(action, control));
        let is_asked_for = self.question.is_some_and(|asked| asked.action == action && asked.column == column);
        let ask = || self.question = Some(BindingQuestion { action, column, seconds_left: PATIENCE });
        let control_name = control.map_or_else(|| "–".into(), |control| menu.names.of_control(control));
        let width = cell_width(menu);
        menu.choosable(ask, |is_focused| {
            let mut label = if is_asked_for { "…".into() } else { control_name.clone() };
            let mut fill = if is_focused { SUN } else { WHITE };
            if let Some(other) = conflict {
                label.push_str(" !");
                fill = CORAL;
                if is_focused || note.is_empty() {
                    *note = format!("{control_name} means both “{}” and “{}”.", action.label(), other.label());
                }
            }
            let cell = row().size(width, 22.0).round(7.0).fill(fill).centred().clipped();
            cell.edge(if is_focused { INK } else { SAND }, 2.0, 0.0).with(text(label, SMALL, INK))
        })
    }
}

impl BindingQuestion {
    /// Binds what was pressed in this frame, if it suits the cell.
    fn answer(&self, controls: &Controls, bindings: &mut Bindings) -> Result<BindingAnswer, BindError> {
        let mut binding = bindings.get(self.action);
        let wants_button = self.column == BUTTON_COLUMN;
        match controls.control {
            Some(Control::Key(KeyCode::Delete)) if wants_button => binding.button = None,
            Some(Control::Button(button)) if wants_button => binding.button = Some(button),
            Some(Control::Key(KeyCode::Delete)) => binding.keys[self.column] = None,
            Some(Control::Key(key)) if !wants_button => {
                if RESERVED_KEYS.contains(&key) {
                    return Err(BindError::Reserved(key));
                }
                binding.keys[self.column] = Some(key);
            }
            _ if controls.touched || self.seconds_left < 0.0 => return Ok(BindingAnswer::Unchanged),
            _ => return Ok(BindingAnswer::NotYet),
        }
        if binding.keys == [None; 2] {
            return Err(BindError::LastKey(self.action));
        }
        bindings.set(self.action, binding);
        Ok(BindingAnswer::Bound)
    }
}
