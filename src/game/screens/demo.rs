//! The demonstration behind the menus: the proofs of the built-in stages, one after another.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use bevy::prelude::*;
use tiltway::camera::Flight;
use tiltway::sim::State;
use tiltway::stage::Stage;

use super::{elapsed, scene};
use crate::game::library::{Entry, Library};
use crate::game::run::{Reel, Shot};
use crate::game::settings::Settings;
use crate::game::view::{Ready, Seat};

/// How long a stage with no proof is flown over.
const TOUR_SECONDS: f64 = 14.0;
/// Going round the list in strides of this prime shows every world soon, and every stage in the end.
const STRIDE: usize = 11;

enum Act {
    Proof(Box<Reel>),
    Tour(Arc<Stage>, Box<(State, Flight)>, f64),
}

#[derive(Default)]
pub struct Demo {
    act: Option<Act>,
    next: Option<JoinHandle<Option<Act>>>,
    count: usize,
}

impl Demo {
    pub fn draw(&mut self, world: &mut World) {
        let seconds = if world.resource::<Ready>().0 { elapsed(world) } else { 0.0 };
        let is_still = world.resource::<Settings>().comfort.reduced_motion;
        let is_over = self.act.as_mut().is_none_or(|act| act.play(world, if is_still { 0.0 } else { seconds }));
        if let Some(next) = self.next.take_if(|next| is_over && next.is_finished()) {
            self.act = next.join().ok().flatten().or(self.act.take());
        } else if is_over && self.next.is_none() {
            let stages: Vec<_> = world.resource::<Library>().stages().filter(|it| !it.source.is_on_disk).collect();
            let entry = (self.count * STRIDE).checked_rem(stages.len()).map(|index| stages[index].clone());
            self.next = entry.map(|entry| thread::spawn(move || Act::load(&entry)));
            self.count += 1;
        }
    }
}

impl Act {
    fn load(entry: &Entry) -> Option<Self> {
        let stage = entry.load().ok()?;
        Some(match entry.proof().filter(|proof| proof.header.fingerprint == stage.fingerprint()) {
            Some(proof) => Self::Proof(Box::new(Reel::new(stage, &proof))),
            None => Self::Tour(stage.clone(), Box::new((State::new(&stage), Flight::over(&stage))), 0.0),
        })
    }

    /// Says whether it is over.
    fn play(&mut self, world: &mut World, seconds: f64) -> bool {
        match self {
            Self::Proof(reel) => {
                reel.play(seconds);
                scene::draw(world, Seat::ALONE, reel.shot(), Vec::new());
                reel.is_over()
            }
            Self::Tour(stage, tour, progress) => {
                *progress = (*progress + seconds / TOUR_SECONDS).min(1.0);
                let (state, eye) = (&tour.0, tour.1.eye(*progress));
                let shot =
                    Shot { stage, state, share: 1.0, eye, events: Vec::new(), jumped: false, stepping: default() };
                scene::draw(world, Seat::ALONE, shot, Vec::new());
                *progress == 1.0
            }
        }
    }
}
