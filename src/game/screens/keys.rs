//! Rebinding.

use bevy::prelude::*;

use super::{Screen, back_on_cancel, elapsed};
use crate::game::input::{Action, Bindings, Context, Control, Controls, GROUPS, RESERVED_KEYS};
use crate::game::settings::Settings;
use crate::game::ui::*;

/// Any key can be bound, so only waiting or a click backs out.
const PATIENCE: f64 = 4.0;
const BUTTON_SLOT: usize = 2;
const CELL_WIDTH: f32 = 100.0;

#[derive(Default)]
pub struct Keys {
    tab: usize,
    asking: Option<Asking>,
}

#[derive(Clone, Copy)]
struct Asking {
    action: Action,
    slot: usize,
    seconds_left: f64,
}

impl Screen for Keys {
    fn context(&self) -> Context {
        if self.asking.is_some() { Context::Raw } else { Context::Menu }
    }

    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let mut bindings = world.resource::<Settings>().bindings.clone();
        self.asking = self.asking.and_then(|asking| asking.listen(world, &mut bindings));
        let tabs = menu.tabs(&mut self.tab, &GROUPS.map(|(name, _)| name));
        let heads =
            ["Key", "Other key", "Pad"].map(|head| row().width(CELL_WIDTH).centred().with(text(head, SMALL, SLATE)));
        let mut table =
            panel().size(480.0, 286.0).gap(2.0).pad(10.0, 4.0).with(row().gap(4.0).with(space()).with_all(heads));
        let mut note = String::new();
        for &action in GROUPS[self.tab].1.iter().copied().flatten() {
            let cells =
                menu.row(|menu| [0, 1, BUTTON_SLOT].map(|slot| self.cell(menu, &bindings, action, slot, &mut note)));
            table = table.with(row().gap(4.0).with(text(action.label(), SMALL, INK)).with(space()).with_all(cells));
        }
        let reset = menu.button("Put every key back", || bindings = Bindings::default()).height(28.0);
        world.resource_mut::<Settings>().map_unchanged(|settings| &mut settings.bindings).set_if_neq(bindings);
        if let Some(asking) = self.asking {
            let what = if asking.slot == BUTTON_SLOT { "a pad button" } else { "a key" };
            note = format!("Press {what}. Delete clears it. Wait {:.0} s to keep it.", asking.seconds_left.ceil());
        }
        let body = column().gap(4.0).align(AlignItems::Center).with(tabs).with(table.with(space()).with(reset));
        menu.page("", SKY, body, &note)
    }
}

impl Keys {
    fn cell(
        &mut self,
        menu: &mut Menu,
        bindings: &Bindings,
        action: Action,
        slot: usize,
        note: &mut String,
    ) -> Element {
        let control = bindings.get(action).controls()[slot];
        let conflict = control.and_then(|control| Some((control, bindings.conflict(action, control)?)));
        let is_asking = self.asking.is_some_and(|asking| (asking.action, asking.slot) == (action, slot));
        let ask = || self.asking = Some(Asking { action, slot, seconds_left: PATIENCE });
        menu.choosable(ask, |is_focused| {
            if let Some((control, other)) = conflict.filter(|_| is_focused || note.is_empty()) {
                *note = format!("{} means both “{}” and “{}”.", control.name(), action.label(), other.label());
            }
            let name = if is_asking { "…".into() } else { control.map_or_else(|| "–".into(), Control::name) };
            let (name, fill) = match conflict {
                Some(_) => (format!("{name} !"), CORAL),
                None => (name, if is_focused { SUN } else { WHITE }),
            };
            let cell = row().size(CELL_WIDTH, 22.0).round(7.0).fill(fill).centred().clipped();
            cell.edge(if is_focused { INK } else { SAND }, 2.0, 0.0).with(text(name, SMALL, INK))
        })
    }
}

impl Asking {
    /// Binds what is pressed, and gives itself back until something is.
    fn listen(self, world: &mut World, bindings: &mut Bindings) -> Option<Self> {
        let controls = world.resource::<Controls>();
        let mut binding = bindings.get(self.action);
        match (controls.control, binding.keys.get_mut(self.slot)) {
            (Some(Control::Key(KeyCode::Delete)), Some(key)) => *key = None,
            (Some(Control::Key(KeyCode::Delete)), None) => binding.button = None,
            (Some(Control::Key(pressed)), Some(_)) if RESERVED_KEYS.contains(&pressed) => {
                return refuse(world, format!("{pressed:?} is kept for the game's own tools."));
            }
            (Some(Control::Key(pressed)), Some(key)) => *key = Some(pressed),
            (Some(Control::Button(pressed)), None) => binding.button = Some(pressed),
            _ if controls.touched || self.seconds_left < 0.0 => return None,
            _ => return Some(Self { seconds_left: self.seconds_left - elapsed(world), ..self }),
        }
        if binding.keys == [None; 2] {
            return refuse(world, format!("“{}” needs at least one key.", self.action.label()));
        }
        bindings.set(self.action, binding);
        None
    }
}

fn refuse(world: &mut World, reason: String) -> Option<Asking> {
    world.resource_mut::<Notices>().tell(reason);
    None
}
