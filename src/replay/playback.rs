//! Watching a replay, with seeking.

use std::collections::BTreeSet;

use super::Replay;
use super::track::{BallPose, CUES};
use crate::camera::Chase;
use crate::pausing::run_through;
use crate::sim::{Input, State, pose, step};
use crate::stage::Stage;

/// A seek starts from the last keyframe before its target. Keyframes are at least this many ticks apart.
const KEYFRAME_SPACING: u32 = 240;
const MAX_KEYFRAMES: u32 = 512;

/// A replay that is being watched. It is simulated if it verifies, and otherwise posed from its track.
#[derive(Clone, Debug)]
pub struct Playback {
    replay: Replay,
    is_exact: bool,
    /// Whether the objects that its events name are this stage's.
    fits_stage: bool,
    now: PlaybackFrame,
    keyframes: Vec<PlaybackFrame>,
}

/// The run and its camera at one tick.
#[derive(Clone, Debug)]
struct PlaybackFrame {
    state: State,
    chase: Chase,
}

impl Playback {
    pub fn new(stage: &Stage, replay: &Replay) -> Self {
        run_through(Self::new_pausing(stage, replay))
    }

    #[doc(hidden)]
    pub async fn new_pausing(stage: &Stage, replay: &Replay) -> Self {
        let state = replay.header.marks.start(stage);
        let chase = Chase::new(stage, &state);
        let start = PlaybackFrame { state, chase };
        Self {
            replay: replay.clone(),
            is_exact: replay.verify_run(stage).await.is_ok(),
            fits_stage: replay.is_of(stage),
            keyframes: vec![start.clone()],
            now: start,
        }
    }

    /// Goes to a tick. An exact run that has ended can be shown past its last tick. Any other stops at its last.
    pub fn seek(&mut self, stage: &Stage, tick: u32) {
        let header = &self.replay.header;
        let tick = if self.is_exact && header.outcome.is_some() { tick } else { tick.min(header.ticks) };
        let spacing = KEYFRAME_SPACING.max(header.ticks / MAX_KEYFRAMES);
        let nearest = &self.keyframes[((tick / spacing) as usize).min(self.keyframes.len() - 1)];
        if !(nearest.state.tick()..=tick).contains(&self.now.state.tick()) {
            self.now.state.clone_from(&nearest.state);
            self.now.chase.clone_from(&nearest.chase);
        }
        while self.now.state.tick() < tick {
            self.advance(stage);
            let next_keyframe = self.keyframes.len() as u32 * spacing;
            if self.now.state.tick() == next_keyframe && next_keyframe <= self.replay.header.ticks {
                self.keyframes.push(self.now.clone());
            }
        }
    }

    pub fn state(&self) -> &State {
        &self.now.state
    }

    pub fn chase(&self) -> &Chase {
        &self.now.chase
    }

    /// The input of the latest tick.
    pub fn input(&self) -> Input {
        let latest = (self.now.state.tick() as usize).checked_sub(1);
        latest.and_then(|latest| self.replay.inputs.get(latest)).copied().unwrap_or_default()
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Whether the run is simulated, and not only posed from its track. Only then can a player take it over.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn advance(&mut self, stage: &Stage) {
        let PlaybackFrame { state, chase } = &mut self.now;
        if self.is_exact {
            step(stage, state, self.replay.inputs.get(state.tick() as usize).copied().unwrap_or_default());
        } else {
            let track = &self.replay.track;
            let tick = state.tick() + 1;
            let BallPose { position, down } = track.pose_at(tick.into(), self.replay.header.ticks);
            let cues = track.cues_in(tick, tick).iter().filter(|_| self.fits_stage);
            // A forged track can repeat one cue a million times in a tick.
            let mut seen = BTreeSet::new();
            let events = cues.filter_map(|cue| {
                let event = (*stage.gameplay_objects.get(cue.object as usize)?, *CUES.get(cue.kind as usize)?);
                seen.insert((cue.object, cue.kind)).then_some(event)
            });
            pose(stage, state, position, down, events);
        }
        chase.follow(stage, state);
    }
}
