//! The focus of a screen's widgets. They are made in rows, which every device moves among.

use std::collections::VecDeque;
use std::ops::Range;

use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;
use tiltway::sound::Effect;

use super::layout::Layout;
use crate::game::audio::Sounds;
use crate::game::input::{Action, Active, ControlNames, Controls, Device, InputMethod, InputSettings};
use crate::game::settings::Comfort;

/// Where a widget is in its menu.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WidgetId {
    pub row: usize,
    pub column: usize,
}

/// What the mouse or a finger can point at.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub enum MouseTarget {
    Widget(WidgetId),
    /// A part of a widget that moves its value by so many steps.
    Step(WidgetId, i32),
    /// A prompt, which does what its key does.
    Action(Action),
    /// A bar to drag along.
    Track,
}

/// What the player did to the widget that has the focus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WidgetInput {
    Accept,
    Step(i32),
}

/// One widget, in this frame.
pub struct Widget {
    pub id: WidgetId,
    pub is_focused: bool,
    pub input: Option<WidgetInput>,
}

/// Makes a screen's widgets afresh in each frame, and remembers which has the focus.
#[derive(Component, Default)]
pub struct Menu {
    pub focus: WidgetId,
    pub action: Option<Action>,
    pub names: ControlNames,
    pub layout: Layout,
    /// The fraction of the way along the track at which the mouse or a finger is holding it.
    pub dragged: Option<f32>,
    /// Seconds for things to bob by. It stands still under reduced motion.
    pub time: f32,
    /// What to play at the end of this frame.
    pub(super) sound: Option<Effect>,
    pub(super) hovered: Option<MouseTarget>,
    pub(super) under_finger: Option<MouseTarget>,
    /// They are taken one a frame, so that a slow frame loses none.
    pub(super) taps: VecDeque<MouseTarget>,
    /// The fractions of the scrolling content that are in view, if some of it is not.
    pub(super) scrolled: Option<Range<f32>>,
    /// How many widgets each row has.
    rows: Vec<usize>,
    /// The row that going up from the top passes over.
    aside: Option<usize>,
    is_in_row: bool,
    /// Whether a widget of this frame has the page keys.
    pub(super) are_page_keys_taken: bool,
    has_focus_moved: bool,
    input: Option<WidgetInput>,
}

/// Takes this frame's input, and moves the focus among the widgets that the last frame made.
pub(super) fn begin_menu(
    mut menu: Single<&mut Menu, With<Active>>,
    targets: Query<(&MouseTarget, &Interaction, &RelativeCursorPosition)>,
    mut controls: ResMut<Controls>,
    input_settings: Res<InputSettings>,
    comfort: Res<Comfort>,
    layout: Res<Layout>,
    time: Res<Time<Real>>,
) {
    menu.action = controls.action();
    menu.names = controls.names(&input_settings);
    menu.layout = *layout;
    menu.input = None;
    if !comfort.reduced_motion {
        menu.time = time.elapsed_secs_wrapped();
    }

    let focus_before = menu.focus;
    if menu.is_touched() {
        menu.follow_fingers();
    } else {
        menu.taps.clear();
        menu.hovered = None;
        menu.dragged = None;
        for (&target, &interaction, cursor) in &targets {
            menu.track_pointer(target, interaction, cursor);
        }
        menu.follow_mouse(&mut controls);
    }
    menu.follow_action();
    menu.has_focus_moved = menu.focus != focus_before;
    menu.sound = menu.has_focus_moved.then_some(Effect::MenuMove);
    menu.rows.clear();
    menu.aside = None;
    menu.are_page_keys_taken = false;
}

/// Keeps the focus on a widget that exists. So a menu that goes away starts from the top when it comes back.
pub(super) fn end_menu(mut menu: Single<&mut Menu, With<Active>>, mut sounds: ResMut<Sounds>) {
    let row = menu.focus.row.min(menu.rows.len().saturating_sub(1));
    let last_column = menu.rows.get(row).map_or(0, |length| length - 1);
    menu.focus = WidgetId { row, column: menu.focus.column.min(last_column) };
    if let Some(sound) = menu.sound {
        sounds.play(sound);
    }
}

impl Menu {
    /// Makes the next widget: in a row of its own, or within [`row`](Self::row) beside the last.
    pub fn widget(&mut self) -> Widget {
        if !self.is_in_row {
            self.rows.push(0);
        }
        let row = self.rows.len() - 1;
        let id = WidgetId { row, column: self.rows[row] };
        self.rows[row] += 1;
        let is_focused = id == self.focus;
        Widget { id, is_focused, input: self.input.take_if(|_| is_focused) }
    }

    /// The widgets that are made in the closure stand side by side.
    pub fn row<T>(&mut self, widgets: impl FnOnce(&mut Self) -> T) -> T {
        self.rows.push(0);
        self.is_in_row = true;
        let made = widgets(self);
        self.is_in_row = false;
        self.rows.pop_if(|length| *length == 0);
        made
    }

    /// A last row that stands apart from the menu. Going up from the top leads to the same widget with it or without.
    pub fn aside<T>(&mut self, widgets: impl FnOnce(&mut Self) -> T) -> T {
        self.aside = Some(self.rows.len());
        self.row(widgets)
    }

    /// Whether the touchscreen is what the player last used. No key may then be named.
    pub fn is_touched(&self) -> bool {
        matches!(self.names.method, InputMethod::Touch { .. })
    }

    /// Whether the player moved the focus in this frame.
    pub fn has_focus_moved(&self) -> bool {
        self.has_focus_moved
    }

    /// Says, once, whether the player asked to go back.
    pub fn take_cancel(&mut self) -> bool {
        if self.action != Some(Action::Cancel) {
            return false;
        }
        self.action = None;
        self.sound.get_or_insert(Effect::MenuBack);
        true
    }

    fn follow_action(&mut self) {
        let WidgetId { row, column } = self.focus;
        let Some(&length) = self.rows.get(row) else { return };
        let count = self.rows.len();
        let in_row = |row: usize| WidgetId { row, column: column.min(self.rows[row] - 1) };
        match self.action {
            Some(Action::Accept) => self.input = Some(WidgetInput::Accept),
            Some(Action::Up) if row == 0 => self.focus = in_row(self.aside.unwrap_or(count).saturating_sub(1)),
            Some(Action::Up) => self.focus = in_row(row - 1),
            Some(Action::Down) if self.aside == Some(row + 1) => self.focus = WidgetId { row: row + 1, column: 0 },
            Some(Action::Down) => self.focus = in_row((row + 1) % count),
            Some(Action::Left) if length == 1 => self.input = Some(WidgetInput::Step(-1)),
            Some(Action::Right) if length == 1 => self.input = Some(WidgetInput::Step(1)),
            Some(Action::Left) => self.focus.column = (column + length - 1) % length,
            Some(Action::Right) => self.focus.column = (column + 1) % length,
            _ => {}
        }
    }

    fn track_pointer(&mut self, target: MouseTarget, interaction: Interaction, cursor: &RelativeCursorPosition) {
        if interaction == Interaction::None {
            return;
        }
        if target == MouseTarget::Track && interaction == Interaction::Pressed {
            self.dragged = cursor.normalized.map(|cursor| (cursor.x + 0.5).clamp(0.0, 1.0));
        }
        // When a part of a widget is under the pointer, so is the widget. The part wins.
        if !matches!(self.hovered, Some(MouseTarget::Step(..))) {
            self.hovered = Some(target);
        }
    }

    /// A finger has the focus while it is on a widget, and works the widget as it lifts.
    fn follow_fingers(&mut self) {
        self.hovered = self.under_finger;
        let tap = self.taps.pop_front();
        let (id, input) = match tap.or(self.under_finger) {
            Some(MouseTarget::Widget(id)) => (id, WidgetInput::Accept),
            Some(MouseTarget::Step(id, steps)) => (id, WidgetInput::Step(steps)),
            _ => return,
        };
        self.focus = id;
        self.input = tap.map(|_| input);
    }

    fn follow_mouse(&mut self, controls: &mut Controls) {
        match self.hovered {
            Some(MouseTarget::Widget(id)) => self.point_at(id, WidgetInput::Accept, controls),
            Some(MouseTarget::Step(id, steps)) => self.point_at(id, WidgetInput::Step(steps), controls),
            Some(MouseTarget::Action(action)) if controls.clicked => controls.send(Device::Mouse, action),
            _ => {}
        }
    }

    /// A pointer that lies still does not take the focus from the keys.
    fn point_at(&mut self, id: WidgetId, on_click: WidgetInput, controls: &Controls) {
        if controls.pointer_moved || controls.clicked {
            self.focus = id;
            self.input = controls.clicked.then_some(on_click);
        }
    }
}
