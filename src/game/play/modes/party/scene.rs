//! One moment of a match, played or watched, and the views that show it.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;
use tiltway::party::{Entrant, Match};
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;

use super::filmed::{CallOut, FilmedMatch, MatchNews};
use crate::game::library::CHARACTER_MEDALS;
use crate::game::play::frame::{Audible, PartyFrame, RunFrame, Seat};

/// The round or the viewer that a view belongs to. The view's entity has a [`RunFrame`].
#[derive(Component)]
#[relationship(relationship_target = Views)]
#[require(Audible)]
pub struct ViewOf(Entity);

/// In the order of their seats. They are despawned with their owner.
#[derive(Component)]
#[relationship_target(relationship = ViewOf, linked_spawn)]
pub struct Views(Vec<Entity>);

pub struct MatchScene<'a> {
    pub stage: &'a Arc<Stage>,
    /// By player.
    pub entrants: Vec<Entrant>,
    /// The player whose ball each seat follows.
    pub viewed: Vec<usize>,
    /// How far through the latest tick the moment falls.
    pub fraction: f64,
    pub(super) filmed: &'a FilmedMatch,
}

impl MatchScene<'_> {
    pub fn game(&self) -> &Match {
        &self.filmed.game
    }

    /// The oldest comes first.
    pub fn call_outs(&self) -> &[CallOut] {
        &self.filmed.call_outs
    }

    pub fn state(&self, player: usize) -> &State {
        &self.filmed.cameras[player].state
    }

    pub fn eye(&self, player: usize) -> Eye {
        self.filmed.cameras[player].chase.eye(self.fraction)
    }

    /// Each seat with its player.
    pub fn seats(&self) -> impl Iterator<Item = (Seat, usize)> {
        let count = self.viewed.len();
        self.viewed.iter().enumerate().map(move |(index, &player)| (Seat { index, count }, player))
    }

    /// The middle of the coins that are left of each cluster that is out.
    pub fn clusters(&self) -> Vec<DVec3> {
        let mut layout = Layout::new(self.stage);
        let mut place_of = |coin: &usize| layout.frame(self.stage, self.state(0), *coin, self.fraction).origin();
        let middle_of = |coins: &Vec<usize>| coins.iter().map(&mut place_of).sum::<DVec3>() / coins.len() as f64;
        self.game().clusters(self.stage).iter().map(middle_of).collect()
    }

    /// An index into the view's list of balls. A match's file may name any number.
    fn character(&self, player: usize) -> usize {
        self.entrants[player].character as usize % CHARACTER_MEDALS.len()
    }

    /// One for each seat.
    pub(super) fn frames(&self, news: &MatchNews) -> Vec<RunFrame> {
        let frame = |(seat, own)| {
            let mut party = PartyFrame::of(self.game(), own, self.fraction, |player| self.character(player));
            party.events.clone_from(&news.events);
            let still = RunFrame::still(self.stage, self.state(own), self.eye(own));
            RunFrame { fraction: self.fraction, seat, news: news.of_ball(own), party: Some(party), ..still }
        };
        self.seats().map(frame).collect()
    }
}

/// Gives each frame to a view of `owner`, and leaves it no other views.
pub(super) fn show_frames(commands: &mut Commands, owner: Entity, views: Option<&Views>, frames: Vec<RunFrame>) {
    let mut spare = views.into_iter().flat_map(Views::iter);
    for frame in frames {
        let view = spare.next().unwrap_or_else(|| commands.spawn(ViewOf(owner)).id());
        commands.entity(view).insert(frame);
    }
    for view in spare {
        commands.entity(view).despawn();
    }
}
