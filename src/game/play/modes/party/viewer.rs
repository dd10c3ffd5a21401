//! Watching a match from any of its balls, or from up to four at once.

use bevy::prelude::*;
use tiltway::party::{MatchMismatch, MatchReplay};

use super::lineup::MOST_HUMANS;
use super::recording::MatchRecording;
use super::scene::{MatchScene, Views, show_frames};
use crate::game::input::{Action, Active, Controls, InputContext};
use crate::game::library::StagedMatch;
use crate::game::platform::FrameClock;
use crate::game::play::frame::{HasPicture, ReadyPicture, Shown};
use crate::game::play::playhead::Playhead;
use crate::game::play::transport::Transport;

#[derive(Component)]
#[require(HasPicture, Transport, InputContext::MatchViewer)]
pub struct MatchViewer {
    pub playhead: Playhead<MatchRecording>,
    /// The player whom the first view follows. The other views follow the next players.
    first_viewed: usize,
    view_count: usize,
}

impl MatchViewer {
    /// It simulates the match, so await it in a task.
    pub async fn new(staged: StagedMatch) -> Result<Self, MatchMismatch> {
        let playhead = Playhead::at_start_of(MatchRecording::new(staged).await?);
        Ok(Self { playhead, first_viewed: 0, view_count: 1 })
    }

    pub fn replay(&self) -> &MatchReplay {
        &self.playhead.recording.replay
    }

    pub fn scene(&self) -> MatchScene<'_> {
        let recording = &self.playhead.recording;
        MatchScene {
            stage: &recording.stage,
            entrants: self.replay().header.entrants.clone(),
            viewed: (0..self.view_count).map(|seat| (self.first_viewed + seat) % self.players()).collect(),
            fraction: self.playhead.fraction(),
            filmed: &recording.now,
        }
    }

    fn players(&self) -> usize {
        self.replay().header.setup.players
    }
}

pub fn handle_viewer_input(viewer: Single<(&mut MatchViewer, &mut Transport), With<Active>>, controls: Res<Controls>) {
    let (mut viewer, mut transport) = viewer.into_inner();
    match controls.action() {
        Some(Action::NextBall) => viewer.first_viewed = (viewer.first_viewed + 1) % viewer.players(),
        Some(Action::SplitViews) => viewer.view_count = viewer.view_count % viewer.players().min(MOST_HUMANS) + 1,
        Some(action) => return transport.obey(action, &mut viewer.playhead),
        None => return,
    }
    viewer.playhead.recording.news.has_jumped = true;
}

pub fn advance_viewer(
    viewer: Single<(&mut MatchViewer, &mut Transport), With<Active>>,
    controls: Res<Controls>,
    picture: Res<ReadyPicture>,
    clock: FrameClock,
) {
    let (mut viewer, mut transport) = viewer.into_inner();
    if picture.is_of(&viewer.playhead.recording.stage) {
        transport.advance(&mut viewer.playhead, &controls, clock.seconds());
    }
}

pub fn present_viewer(mut commands: Commands, viewer: Single<(Entity, &mut MatchViewer, Option<&Views>), With<Shown>>) {
    let (entity, mut viewer, views) = viewer.into_inner();
    let news = std::mem::take(&mut viewer.playhead.recording.news);
    show_frames(&mut commands, entity, views, viewer.scene().frames(&news));
}
