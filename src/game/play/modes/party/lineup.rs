//! Who is in a party, and who steers each ball.

use bevy::prelude::*;
use tiltway::party::{Entrant, Skill};

use crate::game::input::{Action, Controls, Device, StickRole, TILT};

/// Each has a view, and a window holds no more.
pub const MOST_HUMANS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Human(Device),
    /// A human with no device yet. The next one that is used becomes theirs.
    Anyone,
    Bot,
    /// A bot that has the ball of this pad, which has gone.
    StandIn(Device),
}

impl Driver {
    pub fn is_human(self) -> bool {
        matches!(self, Self::Human(_) | Self::Anyone)
    }

    pub fn device(self) -> Option<Device> {
        match self {
            Self::Human(device) => Some(device),
            Self::Anyone | Self::Bot | Self::StandIn(_) => None,
        }
    }
}

#[derive(Clone)]
pub struct Contestant {
    /// An index into the view's list of balls.
    pub character: usize,
    /// A bot goes by it.
    pub character_name: &'static str,
    pub driver: Driver,
}

/// It always has a human.
#[derive(Clone)]
pub struct Lineup {
    /// By player.
    pub contestants: Vec<Contestant>,
    /// Of every bot.
    pub skill: Skill,
}

impl Lineup {
    /// The players who have a view, in the order of the seats.
    pub fn humans(&self) -> impl Iterator<Item = usize> {
        (0..self.contestants.len()).filter(|&player| self.driver(player).is_human())
    }

    pub fn has_lone_human(&self) -> bool {
        self.humans().count() == 1
    }

    pub fn driver(&self, player: usize) -> Driver {
        self.contestants[player].driver
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        (0..self.contestants.len()).map(|player| self.entrant(player)).collect()
    }

    /// A ball that a bot only stands in for keeps its player's name.
    pub fn entrant(&self, player: usize) -> Entrant {
        let Contestant { character, character_name, driver } = self.contestants[player];
        if driver == Driver::Bot {
            Entrant::new(character_name, Some(self.skill), character as u32)
        } else {
            Entrant::new(format!("Player {}", player + 1), None, character as u32)
        }
    }

    /// A lone human also has the whole keyboard, the mouse and the touchscreen. Another pad is another player.
    pub(super) fn owns(&self, player: usize, device: Device) -> bool {
        self.driver(player) == Driver::Human(device) || (self.has_lone_human() && !device.is_pad())
    }

    pub(super) fn stick(&self, player: usize, controls: &Controls) -> Vec2 {
        // A pointer is somewhere even when nobody has a hand on it.
        let is_idle_mouse = |device| device == Device::Mouse && controls.steering != Device::Mouse;
        controls.direction(TILT, StickRole::Main, |device| self.owns(player, device) && !is_idle_mouse(device))
    }

    pub(super) fn is_holding_button(&self, player: usize, controls: &Controls) -> bool {
        controls.devices_holding(Action::PartyButton).any(|device| self.owns(player, device))
    }

    pub(super) fn button_presses(&self, player: usize, controls: &Controls) -> usize {
        controls.devices_pressing(Action::PartyButton).filter(|&device| self.owns(player, device)).count()
    }
}
