use std::sync::Arc;

use super::track::{CUES, Cue, SPACING, Track, pose_of};
use super::{Header, Marks, Replay};
use crate::scene::TICK_RATE;
use crate::sim::{Input, PHYSICS_VERSION, State};
use crate::stage::Stage;

/// Keeps a run as it is played.
#[derive(Clone, Debug)]
pub struct Recorder {
    pub marks: Marks,
    /// Its header has a result once the run has ended.
    so_far: Replay,
    players: Arc<[usize]>,
}

impl Recorder {
    pub fn new(stage: &Stage) -> Self {
        let header = Header {
            physics: PHYSICS_VERSION,
            fingerprint: stage.fingerprint(),
            stage_name: stage.name.clone(),
            stage_id: stage.id.clone(),
            stage_path: if stage.path.is_file() { crate::home::abbreviate(&stage.path) } else { String::new() },
            outcome: None,
            time: 0.0,
            ticks: 0,
            score: 0,
            warp: 0,
            hash: 0,
            marks: Marks::default(),
        };
        let track = Track { poses: vec![pose_of(&State::new(stage))], cues: Vec::new() };
        let so_far = Replay { header, inputs: Vec::new(), checks: Vec::new(), track };
        Self { marks: Marks::default(), so_far, players: stage.players.as_slice().into() }
    }

    /// Call this after each step. Steps after the run's end are left out.
    pub fn record(&mut self, input: Input, state: &State) {
        let (replay, tick) = (&mut self.so_far, state.tick());
        if replay.header.outcome.is_some() {
            return;
        }
        replay.inputs.push(input);
        replay.checks.extend(tick.is_multiple_of(TICK_RATE).then(|| state.hash() as u16));
        replay.track.poses.extend((tick.is_multiple_of(SPACING) || state.ending().is_some()).then(|| pose_of(state)));
        // A touch that sends no rule changes nothing, and a rough floor has thousands.
        let sends = |object| {
            state.events().iter().any(|event| event.object == object && event.kind == crate::sim::EventKind::Switch)
        };
        replay.track.cues.extend(state.events().iter().filter_map(|event| {
            let kind =
                CUES.iter().position(|&kind| kind == event.kind).filter(|&kind| kind > 2 || sends(event.object))?;
            Some(Cue { tick, player: self.players.binary_search(&event.object).ok()? as u32, kind: kind as u8 })
        }));
        if state.ending().is_some() {
            replay.header = replay.header.with_result_of(state);
        }
    }

    /// Forgets all that came after `tick`, for a rewind.
    pub fn truncate(&mut self, tick: u32) {
        let replay = &mut self.so_far;
        if (tick as usize) < replay.inputs.len() {
            replay.header.outcome = None;
            replay.inputs.truncate(tick as usize);
            replay.checks.truncate((tick / TICK_RATE) as usize);
            replay.track.poses.truncate((tick / SPACING) as usize + 1);
            replay.track.cues.retain(|cue| cue.tick <= tick);
        }
    }

    /// The replay so far. `state` is the latest that was recorded, or any after the run's end.
    pub fn replay(&self, state: &State) -> Replay {
        let mut replay = self.so_far.clone();
        if replay.header.outcome.is_none() {
            replay.header = replay.header.with_result_of(state);
            replay.track.poses.extend((!state.tick().is_multiple_of(SPACING)).then(|| pose_of(state)));
        }
        replay.header.marks = self.marks;
        replay
    }
}
