//! The focus of a screen's widgets. They are made in rows, which the pad, the keys and the mouse all move among.

use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;
use tiltway::sound::Effect;

use crate::game::input::{Action, Controls, Device, Names};
use crate::game::settings::Settings;

/// A row, and a place in it.
pub type Place = (usize, usize);

/// What the mouse can point at.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Widget(Place),
    /// A part of a widget that moves its value by so many steps.
    Step(Place, i32),
    /// A prompt, which does what its key does.
    Action(Action),
    /// A bar to drag along.
    Track,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nudge {
    Accept,
    Step(i32),
}

/// One widget's share of this frame.
pub struct Widget {
    pub place: Place,
    pub is_focused: bool,
    pub nudge: Option<Nudge>,
}

pub struct Menu {
    pub focus: Place,
    pub action: Option<Action>,
    pub names: Names,
    /// How far along the track the mouse is holding it.
    pub dragged: Option<f32>,
    /// Seconds for things to bob by. It stands still under reduced motion.
    pub time: f32,
    pub sound: Option<Effect>,
    pub(super) hovered: Option<Target>,
    rows: Vec<usize>,
    is_in_row: bool,
    nudge: Option<Nudge>,
}

impl Menu {
    pub fn new(world: &World) -> Self {
        Self {
            focus: (0, 0),
            action: None,
            names: world.resource::<Controls>().names(world.resource()),
            dragged: None,
            time: 0.0,
            sound: None,
            hovered: None,
            rows: Vec::new(),
            is_in_row: false,
            nudge: None,
        }
    }

    /// Takes this frame's input, and moves among the widgets that the last frame made.
    pub fn begin(&mut self, world: &mut World) {
        let (controls, settings) = (world.resource::<Controls>(), world.resource::<Settings>());
        (self.action, self.names, self.nudge) = (controls.action(), controls.names(settings), None);
        if !settings.comfort.reduced_motion {
            self.time = world.resource::<Time<Real>>().elapsed_secs_wrapped();
        }
        let before = self.focus;
        self.point(world);
        self.navigate();
        self.sound = (self.focus != before).then_some(Effect::MenuMove);
        self.rows.clear();
    }

    /// Keeps the focus on a widget. A menu that has gone starts from the top when it comes back.
    pub fn end(&mut self) {
        let row = self.focus.0.min(self.rows.len().saturating_sub(1));
        self.focus = (row, self.focus.1.min(self.rows.get(row).map_or(0, |length| length - 1)));
    }

    /// Makes the next widget: in a row of its own, or within [`row`](Self::row) beside the last.
    pub fn widget(&mut self) -> Widget {
        if !self.is_in_row {
            self.rows.push(0);
        }
        let row = self.rows.len() - 1;
        let place = (row, self.rows[row]);
        self.rows[row] += 1;
        let is_focused = place == self.focus;
        Widget { place, is_focused, nudge: self.nudge.take_if(|_| is_focused) }
    }

    pub fn row<T>(&mut self, widgets: impl FnOnce(&mut Self) -> T) -> T {
        self.rows.push(0);
        self.is_in_row = true;
        let made = widgets(self);
        self.is_in_row = false;
        self.rows.pop_if(|length| *length == 0);
        made
    }

    /// Whether the player asked to go back.
    pub fn is_cancelled(&mut self) -> bool {
        let is_cancelled = self.action.take_if(|action| *action == Action::Cancel).is_some();
        self.sound = self.sound.or(is_cancelled.then_some(Effect::MenuBack));
        is_cancelled
    }

    fn navigate(&mut self) {
        let (row, column) = self.focus;
        let Some(&length) = self.rows.get(row) else { return };
        let count = self.rows.len();
        let in_row = |row: usize| (row, column.min(self.rows[row] - 1));
        match self.action {
            Some(Action::Accept) => self.nudge = Some(Nudge::Accept),
            Some(Action::Up) => self.focus = in_row((row + count - 1) % count),
            Some(Action::Down) => self.focus = in_row((row + 1) % count),
            Some(Action::Left) if length == 1 => self.nudge = Some(Nudge::Step(-1)),
            Some(Action::Right) if length == 1 => self.nudge = Some(Nudge::Step(1)),
            Some(Action::Left) => self.focus.1 = (column + length - 1) % length,
            Some(Action::Right) => self.focus.1 = (column + 1) % length,
            _ => {}
        }
    }

    fn point(&mut self, world: &mut World) {
        (self.hovered, self.dragged) = (None, None);
        let mut targets = world.query::<(&Target, &Interaction, &RelativeCursorPosition)>();
        for (&target, &interaction, cursor) in targets.iter(world).filter(|(_, it, _)| **it != Interaction::None) {
            if target == Target::Track && interaction == Interaction::Pressed {
                self.dragged = cursor.normalized.map(|cursor| (cursor.x + 0.5).clamp(0.0, 1.0));
            }
            // A widget is under the pointer too when one of its parts is.
            if !matches!(self.hovered, Some(Target::Step(..))) {
                self.hovered = Some(target);
            }
        }
        let mut controls = world.resource_mut::<Controls>();
        let (place, nudge) = match self.hovered {
            Some(Target::Widget(place)) => (place, Nudge::Accept),
            Some(Target::Step(place, steps)) => (place, Nudge::Step(steps)),
            Some(Target::Action(action)) if controls.clicked => return controls.send(Device::Mouse, action),
            _ => return,
        };
        if controls.pointer_moved || controls.clicked {
            (self.focus, self.nudge) = (place, controls.clicked.then_some(nudge));
        }
    }
}
