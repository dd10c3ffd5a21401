//! What the rest of the game reads of the devices.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::action::{Action, Cross, InputContext, TILT};
use super::bindings::{Bindings, Control};
use super::layout::KeyLayout;
use super::names::{ControlNames, InputMethod};
use super::stick::Stick;

/// Marks the one entity that has the player's input. Its [`InputContext`] says which actions are heard.
#[derive(Component, Default)]
#[require(InputContext)]
pub struct Active;

/// The part of the player's settings that this module follows.
#[derive(Resource, Default, PartialEq)]
pub struct InputSettings {
    pub bindings: Bindings,
    pub stick: Stick,
}

/// One of a pad's two sticks. The settings say which hand has the main one.
#[derive(Clone, Copy, PartialEq)]
pub enum StickRole {
    Main,
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum QueuedPress {
    Control(Control),
    /// From something that is not bound: a flick of a stick, the wheel, or a click on a prompt.
    Action(Action),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// A side of the keyboard: the first or the second key of each binding.
    Keys(usize),
    Pad(Entity),
    #[default]
    Mouse,
    /// The touchscreen, and the tilt of the phone that it is on.
    Touch,
}

impl Device {
    pub fn is_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    /// The name of an action's key on this side of the keyboard, or of its button on a pad. None if it has neither.
    pub fn name_for(self, action: Action, names: &ControlNames) -> Option<String> {
        let binding = names.bindings.get(action);
        let control = match self {
            Self::Keys(side) => Control::Key(binding.keys[side]?),
            Self::Pad(_) => Control::Button(binding.button?),
            Self::Mouse | Self::Touch => return None,
        };
        Some(names.of_control(control))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Press {
    pub device: Device,
    pub action: Action,
}

/// What is held on one device.
pub(super) struct Reading {
    pub device: Device,
    pub held: Vec<Action>,
    /// The main stick and the other, shaped.
    pub sticks: [Vec2; 2],
}

/// This frame's input, as the [`Active`] entity's context hears it.
#[derive(Resource, Default)]
pub struct Controls {
    pub context: InputContext,
    pub press: Option<Press>,
    /// Every press of a continuous action in this frame. These do not wait their turn.
    pub(super) continuous_presses: Vec<Press>,
    /// The key or button that was pressed this frame, bound or not.
    pub control: Option<Control>,
    /// Whether anything at all was pressed, flicked or clicked.
    pub touched: bool,
    pub clicked: bool,
    pub(super) has_finger_landed: bool,
    /// Whether a phone's tilt is being read as a stick.
    pub is_phone_tilting: bool,
    pub pointer_moved: bool,
    pub lost_focus: bool,
    /// Whether the window has lost the focus and not got it back. Pads are not heard meanwhile.
    pub is_in_background: bool,
    pub layout: KeyLayout,
    /// The pads that went this frame.
    pub unplugged: Vec<Device>,
    /// The device that was last used for anything, and the one that was last used to tilt.
    pub latest: Device,
    pub steering: Device,
    /// Whether the input has only just gone to its entity. Presses then wait a frame, until its menu has widgets.
    pub(super) is_waiting: bool,
    pub(super) queue: VecDeque<(Device, QueuedPress)>,
    pub(super) readings: Vec<Reading>,
}

impl Controls {
    pub fn action(&self) -> Option<Action> {
        self.press.map(|press| press.action)
    }

    pub fn is_held(&self, action: Action) -> bool {
        self.devices_holding(action).next().is_some()
    }

    pub fn devices_holding(&self, action: Action) -> impl Iterator<Item = Device> {
        let readings = self.readings.iter().filter(move |_| self.context.hears(action));
        readings.filter(move |reading| reading.held.contains(&action)).map(|reading| reading.device)
    }

    /// The device of each press of a continuous action in this frame.
    pub fn devices_pressing(&self, action: Action) -> impl Iterator<Item = Device> {
        self.continuous_presses.iter().filter(move |press| press.action == action).map(|press| press.device)
    }

    /// Presses an action, as its key would.
    pub fn send(&mut self, device: Device, action: Action) {
        self.queue.push_back((device, QueuedPress::Action(action)));
    }

    pub fn devices(&self) -> impl Iterator<Item = Device> {
        self.readings.iter().map(|reading| reading.device)
    }

    /// The tilt from one device or, for a lone player, from the one last used. The keyboard is then all one.
    pub fn tilt(&self, device: Option<Device>) -> Vec2 {
        self.direction(TILT, StickRole::Main, |other| match (device, self.steering) {
            (Some(device), _) => other == device,
            (None, Device::Keys(_)) => matches!(other, Device::Keys(_)),
            (None, steering) => other == steering,
        })
    }

    pub fn has(&self, device: Device) -> bool {
        self.devices().any(|present| present == device)
    }

    /// Four actions and a pad's stick as one direction, over the devices that `counts`.
    pub fn direction(&self, cross: Cross, stick: StickRole, counts: impl Fn(Device) -> bool) -> Vec2 {
        if !self.context.hears(cross[0]) {
            return Vec2::ZERO;
        }
        let readings = || self.readings.iter().filter(|reading| counts(reading.device));
        let [up, down, left, right] = cross.map(|action| f32::from(readings().any(|it| it.held.contains(&action))));
        let sticks: Vec2 = readings().map(|reading| reading.sticks[stick as usize]).sum();
        (sticks + Vec2::new(right - left, up - down)).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    pub fn names(&self, settings: &InputSettings) -> ControlNames {
        let method = match self.latest {
            Device::Pad(_) => InputMethod::Pad { right_stick: settings.stick.right_hand },
            Device::Mouse if settings.stick.mouse => InputMethod::Mouse,
            Device::Touch => InputMethod::Touch { is_tilting: self.is_phone_tilting },
            _ => InputMethod::Keys,
        };
        ControlNames { bindings: settings.bindings.clone(), layout: self.layout, method }
    }
}
