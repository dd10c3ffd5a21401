//! A small stage on which characters stand behind a menu.

use std::sync::Arc;

use bevy::ecs::system::{ScheduleSystem, SystemParam};
use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;
use tiltway::scene::TICK;
use tiltway::sim::{self, Input, step};
use tiltway::stage::Stage;

use crate::game::FrameSystems;
use crate::game::library::CHARACTER_MEDALS;
use crate::game::platform::FrameClock;
use crate::game::play::{Character, Ghost, GhostRunner, HasPicture, RunFrame};
use crate::game::settings::Comfort;
use crate::game::ui::*;
use crate::game::view;

/// Metres from one plinth to the next, as in the podiums' files.
pub const PLINTH_SPACING: f64 = 1.25;

#[derive(Component)]
#[require(HasPicture)]
pub struct Podium {
    stage: Arc<Stage>,
    /// It is stepped only so that time passes in the picture.
    state: sim::State,
    /// Ticks that have passed and are not stepped yet.
    fraction: f64,
}

/// A character on a podium.
pub struct Figure {
    pub character: usize,
    /// Of its ball. With none, it has its own.
    pub colour: Option<Color>,
    /// The top of its plinth.
    pub foot: DVec3,
    pub is_hopping: bool,
}

/// What a podium's camera looks at, and how large that is on the screen.
pub struct Framing {
    pub target: DVec3,
    /// In the menus' units.
    pub units_a_metre: f32,
}

impl Default for Podium {
    /// A row of plinths, one for each character.
    fn default() -> Self {
        Self::new(view::podium())
    }
}

impl Podium {
    pub fn new(stage: Stage) -> Self {
        Self { state: sim::State::new(&stage), stage: Arc::new(stage), fraction: 0.0 }
    }
}

/// The top of a plinth of the default podium.
pub fn plinth(index: usize) -> DVec3 {
    DVec3::X * (index as f64 - (CHARACTER_MEDALS.len() - 1) as f64 / 2.0) * PLINTH_SPACING
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Filming;

/// Adds the system that gives one screen's podium its frame.
pub fn add_filming<M>(app: &mut App, film: impl IntoScheduleConfigs<ScheduleSystem, M>) {
    // Only one podium is shown at a time, so there is no order among these to get wrong.
    app.add_systems(Update, film.in_set(FrameSystems::Present).in_set(Filming).ambiguous_with(Filming));
}

#[derive(SystemParam)]
pub struct PodiumCamera<'w> {
    pub layout: Res<'w, Layout>,
    comfort: Res<'w, Comfort>,
    clock: FrameClock<'w>,
}

impl PodiumCamera<'_> {
    /// Lets this frame's time pass on the podium, and gives its picture.
    pub fn film(&self, podium: &mut Podium, framing: Framing, figures: impl Iterator<Item = Figure>) -> RunFrame {
        if !self.comfort.reduced_motion {
            podium.fraction += self.clock.seconds() / TICK;
        }
        while podium.fraction >= 1.0 {
            step(&podium.stage, &mut podium.state, Input::default());
            podium.fraction -= 1.0;
        }
        let eye = self.eye(framing);
        let seconds = podium.state.tick() as f32 * TICK as f32;
        let mut frame = RunFrame::still(&podium.stage, &podium.state, eye);
        frame.ghosts.extend(figures.map(|figure| figure.ghost(eye, seconds)));
        frame
    }

    fn eye(&self, Framing { target, units_a_metre }: Framing) -> Eye {
        let field_of_view = view::vertical_field_of_view(self.comfort.field_of_view, self.layout.window);
        let distance = self.layout.window.y / 2.0 / units_a_metre / (field_of_view / 2.0).to_radians().tan();
        Eye::looking_at(target + DVec3::new(0.0, 0.18, 1.0) * f64::from(distance), target, DVec3::Y)
    }
}

impl Figure {
    /// It runs towards the eye.
    fn ghost(&self, eye: Eye, seconds: f32) -> Ghost {
        let hop = if self.is_hopping { 0.14 * (seconds * 5.0).sin().abs() } else { 0.0 };
        let position = self.foot + DVec3::Y * (0.5 + f64::from(hop));
        let speed = if self.is_hopping { 3.0 } else { 0.5 };
        let velocity = (eye.position - position).normalize() * speed;
        let character = match self.colour {
            Some(_) => Character::InTintedBall(self.character),
            None => Character::InOwnBall(self.character),
        };
        let runner = GhostRunner { character, velocity, down: DVec3::NEG_Y };
        Ghost { runner: Some(runner), ..Ghost::new(position, self.colour.unwrap_or(WHITE)) }
    }
}
