//! The part of a mechanic that runs in a tick, and what it is given.

use std::sync::Arc;

use super::{BallState, Effects, Event, EventKind, World};
use crate::physics::{Happened, Meter, Service, Space};
use crate::scene::{Frame, Poses, Scene};

/// Answers the physics service's notices. It has no state: all that changes is in the [`World`] and the [`BallState`].
pub(crate) trait Behaviour: Send + Sync + std::fmt::Debug {
    fn answer(&self, what: &Happened, context: &mut TickContext);

    /// Called after each tick's notices, if the mechanic asked for it.
    fn finish_tick(&self, _context: &mut TickContext) {}
}

/// A behaviour, and the object that it belongs to.
#[derive(Clone, Debug)]
pub(crate) struct MechanicListener {
    pub object: usize,
    pub behaviour: Arc<dyn Behaviour>,
}

/// What a behaviour may see and change as it answers.
pub(crate) struct TickContext<'a> {
    pub service: &'a Service,
    pub scene: &'a Scene,
    pub poses: &'a mut Poses,
    pub meter: &'a mut Meter,
    pub world: &'a mut World,
    pub ball: &'a mut BallState,
    pub effects: &'a mut Effects,
    pub events: &'a mut Vec<Event>,
    /// The object that answers.
    pub object: usize,
    /// When the notice was given, as a fraction of the tick.
    pub fraction: f64,
}

impl TickContext<'_> {
    pub fn space(&mut self) -> Space<'_> {
        let sunk = self.ball.down * self.ball.sunk;
        Space {
            service: self.service,
            scene: self.scene,
            timeline: &self.world.timeline,
            poses: self.poses,
            meter: self.meter,
            sunk,
        }
    }

    /// The answering object's frame.
    pub fn frame(&mut self) -> Frame {
        let Self { object, fraction, .. } = *self;
        self.space().frame(object, fraction)
    }

    /// Reports an event of the answering object, at the ball.
    pub fn announce(&mut self, kind: EventKind) {
        self.events.push(Event { object: self.object, position: self.ball.body.position, kind });
    }

    /// Reports an event of an object, at its origin.
    pub fn announce_at(&mut self, object: usize, kind: EventKind) {
        let fraction = self.fraction;
        let position = self.space().frame(object, fraction).origin();
        self.events.push(Event { object, position, kind });
    }
}
