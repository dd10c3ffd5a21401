//! Recording a run while it is played.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::track::{Cue, PoseTrack, SPACING, needs_rule, stored_pose};
use super::{Header, Marks, Replay};
use crate::scene::TICK_RATE;
use crate::sim::{EventKind, Input, PHYSICS_VERSION, State};
use crate::stage::Stage;

/// Records a run, tick by tick.
#[derive(Clone, Debug)]
pub struct Recorder {
    pub marks: Marks,
    /// Its header has a result once the run has ended.
    so_far: Replay,
    /// The objects that affect play, in order. A cue names one by its index here.
    cue_objects: Arc<[usize]>,
}

/// Where a recording says that its stage was. It is empty for one that is not on the disk.
pub(crate) fn recorded_path(stage: &Stage) -> String {
    if crate::disk::is_file(&stage.path) { crate::home::abbreviate(&stage.path) } else { String::new() }
}

impl Recorder {
    pub fn new(stage: &Stage) -> Self {
        let header = Header {
            physics: PHYSICS_VERSION,
            fingerprint: stage.fingerprint(),
            stage_name: stage.name.clone(),
            stage_id: stage.id.clone(),
            stage_path: recorded_path(stage),
            outcome: None,
            time: 0.0,
            ticks: 0,
            score: 0,
            warp: 0,
            hash: 0,
            marks: Marks::default(),
        };
        let track = PoseTrack { poses: vec![stored_pose(&State::new(stage))], cues: Vec::new() };
        let so_far = Replay { header, inputs: Vec::new(), checks: Vec::new(), track };
        Self { marks: Marks::default(), so_far, cue_objects: stage.gameplay_objects.as_slice().into() }
    }

    /// Call this after each step. Steps after the run's end are left out.
    pub fn record(&mut self, input: Input, state: &State) {
        let replay = &mut self.so_far;
        let tick = state.tick();
        if replay.header.outcome.is_some() {
            return;
        }
        replay.inputs.push(input);
        if tick.is_multiple_of(TICK_RATE) {
            replay.checks.push(state.hash() as u16);
        }
        if tick.is_multiple_of(SPACING) || state.ending().is_some() {
            replay.track.poses.push(stored_pose(state));
        }
        let switches = state.events().iter().filter(|event| event.kind == EventKind::Switch);
        let switches: BTreeSet<_> = switches.map(|event| event.object).collect();
        for event in state.events().iter().filter(|event| !needs_rule(event.kind) || switches.contains(&event.object)) {
            replay.track.cues.extend(Cue::of(event, tick, &self.cue_objects));
        }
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
            if !state.tick().is_multiple_of(SPACING) {
                replay.track.poses.push(stored_pose(state));
            }
        }
        replay.header.marks = self.marks;
        replay
    }
}
