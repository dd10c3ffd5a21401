use super::Replay;
use super::track::CUES;
use crate::camera::Chase;
use crate::sim::{Input, State, pose, step};
use crate::stage::Stage;

/// A seek back starts from the last of the kept moments, which are at least this many ticks apart.
const KEEP_EVERY: u32 = 240;
const MOST_KEPT: u32 = 512;

/// A replay that is being watched. It is simulated if it verifies, and otherwise posed from its track.
#[derive(Clone, Debug)]
pub struct Playback {
    replay: Replay,
    is_exact: bool,
    /// Whether the objects that its events name are this stage's.
    fits_stage: bool,
    now: (State, Chase),
    kept: Vec<(State, Chase)>,
}

impl Playback {
    pub fn new(stage: &Stage, replay: &Replay) -> Self {
        let state = replay.header.marks.start(stage);
        let chase = Chase::new(stage, &state);
        Self {
            replay: replay.clone(),
            is_exact: replay.verify(stage).is_ok(),
            fits_stage: replay.header.fingerprint == stage.fingerprint(),
            kept: vec![(state.clone(), chase.clone())],
            now: (state, chase),
        }
    }

    /// Goes to a tick. An exact run that has ended goes on past its last, for show, and any other stops there.
    pub fn seek(&mut self, stage: &Stage, tick: u32) {
        let header = &self.replay.header;
        let tick = if self.is_exact && header.outcome.is_some() { tick } else { tick.min(header.ticks) };
        let spacing = KEEP_EVERY.max(header.ticks / MOST_KEPT);
        let nearest = &self.kept[((tick / spacing) as usize).min(self.kept.len() - 1)];
        if !(nearest.0.tick()..=tick).contains(&self.now.0.tick()) {
            self.now.0.clone_from(&nearest.0);
            self.now.1.clone_from(&nearest.1);
        }
        while self.now.0.tick() < tick {
            self.advance(stage);
            if self.now.0.tick() == self.kept.len() as u32 * spacing && self.now.0.tick() <= self.replay.header.ticks {
                self.kept.push(self.now.clone());
            }
        }
    }

    pub fn state(&self) -> &State {
        &self.now.0
    }

    pub fn chase(&self) -> &Chase {
        &self.now.1
    }

    /// The input of the latest tick.
    pub fn input(&self) -> Input {
        let latest = (self.now.0.tick() as usize).checked_sub(1);
        latest.and_then(|latest| self.replay.inputs.get(latest)).copied().unwrap_or_default()
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Whether it is the run itself, which can be taken over, rather than a likeness.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn advance(&mut self, stage: &Stage) {
        let (state, chase) = &mut self.now;
        if self.is_exact {
            step(stage, state, self.replay.inputs.get(state.tick() as usize).copied().unwrap_or_default());
        } else {
            let (track, tick) = (&self.replay.track, state.tick() + 1);
            let (position, down) = track.pose_at(tick.into(), self.replay.header.ticks);
            let cues = track.cues_in(tick, tick).iter().filter(|_| self.fits_stage);
            let events =
                cues.filter_map(|cue| Some((*stage.players.get(cue.player as usize)?, *CUES.get(cue.kind as usize)?)));
            pose(stage, state, position, down, events);
        }
        chase.follow(stage, state);
    }
}
