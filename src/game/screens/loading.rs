//! Makes a screen off the main thread, then gives way to it or says what went wrong.

use std::thread::{self, JoinHandle};

use bevy::prelude::*;

use super::{Moves, Screen, back};
use crate::game::ui::*;

pub struct Loading {
    name: String,
    work: Option<JoinHandle<Result<Box<dyn Screen>, String>>>,
    problem: Option<String>,
}

impl Loading {
    pub fn new<S: Screen, E: ToString>(name: &str, work: impl FnOnce() -> Result<S, E> + Send + 'static) -> Self {
        let work = || work().map(|screen| Box::new(screen) as _).map_err(|problem| problem.to_string());
        Self { name: name.into(), work: Some(thread::spawn(work)), problem: None }
    }
}

impl Screen for Loading {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        if menu.is_cancelled() {
            back(world);
        } else if let Some(work) = self.work.take_if(|work| work.is_finished()) {
            match work.join().unwrap_or_else(|_| Err("Loading stopped on a fault in the game.".into())) {
                Ok(screen) => world.resource_mut::<Moves>().0.extend([None, Some(screen)]),
                Err(problem) => self.problem = Some(problem),
            }
        }
        let Some(problem) = &self.problem else { return cover(&self.name, menu) };
        let heading = format!("{} cannot be opened", short(&self.name, 40));
        layer().fill(SKY).centred().gap(10.0).with(trouble(&heading, problem)).with(menu.button("Back", || back(world)))
    }

    /// The last picture stays, so that nothing else is built behind the cover.
    fn scene(&mut self, _: &mut World) -> bool {
        true
    }
}

/// Hides the picture while it is made.
pub fn cover(name: &str, menu: &Menu) -> Element {
    let balls = [CORAL, SUN, MINT, WHITE].iter().enumerate().map(|(index, &colour)| {
        let hop = (menu.time * 5.0 - index as f32 * 0.6).sin().max(0.0);
        row().size(18.0, 18.0).round(9.0).fill(colour).edge(INK, 2.0, 0.0).shifted(0.0, -10.0 * hop)
    });
    let name = outlined(&short(name, 36), HEADING, WHITE);
    layer().fill(SKY).centred().gap(20.0).with(name).with(row().gap(8.0).with_all(balls))
}
