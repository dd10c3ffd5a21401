//! The demonstration behind the menus: the proofs of the built-in stages, one after another.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::camera::Flight;
use tiltway::sim::State;
use tiltway::stage::Stage;

use crate::game::library::{Library, StageEntry};
use crate::game::platform::{FrameClock, Task};
use crate::game::play::frame::{HasPicture, ReadyPicture, RunFrame, Shown};
use crate::game::play::playhead::Playhead;
use crate::game::play::run_recording::RunRecording;
use crate::game::settings::Comfort;

/// How long a stage with no proof is flown over.
const TOUR_SECONDS: f64 = 14.0;
/// Going round the list in strides of this prime shows every world soon, and every stage in the end.
const STRIDE: usize = 11;

#[derive(Component, Default)]
#[require(HasPicture)]
pub struct Demo {
    clip: Option<DemoClip>,
    next: Option<Task<Option<DemoClip>>>,
    clips_asked_for: usize,
}

enum DemoClip {
    Proof(Box<Playhead<RunRecording>>),
    Tour(Box<StageTour>),
}

struct StageTour {
    stage: Arc<Stage>,
    state: State,
    flight: Flight,
    /// From 0 to 1.
    progress: f64,
}

impl DemoClip {
    async fn load(entry: &StageEntry) -> Option<Self> {
        let stage = entry.load_pausing().await.ok()?;
        if let Some(proof) = entry.proof().await.filter(|proof| proof.is_of(&stage)) {
            return Some(Self::Proof(Box::new(Playhead::of_run(stage, &proof).await)));
        }
        let tour = StageTour { state: State::new(&stage), flight: Flight::over(&stage), stage, progress: 0.0 };
        Some(Self::Tour(Box::new(tour)))
    }

    fn stage(&self) -> &Arc<Stage> {
        match self {
            Self::Proof(playhead) => playhead.stage(),
            Self::Tour(tour) => &tour.stage,
        }
    }

    fn play(&mut self, seconds: f64) {
        match self {
            Self::Proof(playhead) => playhead.play(seconds),
            Self::Tour(tour) => tour.progress = (tour.progress + seconds / TOUR_SECONDS).min(1.0),
        }
    }

    fn is_over(&self) -> bool {
        match self {
            Self::Proof(playhead) => playhead.is_over(),
            Self::Tour(tour) => tour.progress == 1.0,
        }
    }

    fn take_frame(&mut self) -> RunFrame {
        match self {
            Self::Proof(playhead) => playhead.take_frame(),
            Self::Tour(tour) => RunFrame::still(&tour.stage, &tour.state, tour.flight.eye(tour.progress)),
        }
    }
}

pub fn advance(
    mut demo: Single<&mut Demo, With<Shown>>,
    library: Res<Library>,
    picture: Res<ReadyPicture>,
    comfort: Res<Comfort>,
    clock: FrameClock,
) {
    if let Some(clip) = &mut demo.clip
        && !clip.is_over()
    {
        if picture.is_of(clip.stage()) && !comfort.reduced_motion {
            clip.play(clock.seconds());
        }
        return;
    }
    if demo.next.is_none() {
        let built_in: Vec<_> = library.stages().filter(|entry| !entry.source.is_on_disk && !entry.is_arena()).collect();
        let Some(index) = (demo.clips_asked_for * STRIDE).checked_rem(built_in.len()) else { return };
        let entry = built_in[index].clone();
        demo.next = Some(Task::pausing(async move || DemoClip::load(&entry).await));
        demo.clips_asked_for += 1;
    }
    if let Some(Ok(Some(clip))) = Task::take_result(&mut demo.next) {
        demo.clip = Some(clip);
    }
}

pub fn present(mut commands: Commands, demo: Single<(Entity, &mut Demo), With<Shown>>) {
    let (entity, mut demo) = demo.into_inner();
    if let Some(clip) = &mut demo.clip {
        commands.entity(entity).insert(clip.take_frame());
    }
}
