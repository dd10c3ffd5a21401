//! Compares a replay's track, which is its ghost, with the run that its inputs give.

use std::collections::BTreeSet;

use super::track::{CUES, Cue, PoseTrack, SPACING, UNITS_A_METRE, needs_rule, stored_pose};
use crate::math::DVec3;
use crate::mechanics::When;
use crate::sim::{EventKind, State};
use crate::stage::Stage;

/// How far a ghost may be from its run.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// In metres for a position, and in its own length for *down*.
    distance: f64,
    /// How many ticks early or late a pose may be.
    pose_ticks: u32,
    /// How many ticks early or late a cue may be.
    cue_ticks: u32,
    /// Whether only the first touch of each object counts. The least drift changes how often a ball hops.
    first_touch_only: bool,
}

impl Tolerance {
    pub const EXACT: Self = Self { distance: 0.0, pose_ticks: 0, cue_ticks: 0, first_touch_only: false };
    /// For a run under newer physics: half the ball's radius, and a tenth of a second for an event.
    pub const DRIFT: Self = Self { distance: 0.25, pose_ticks: 2, cue_ticks: 12, first_touch_only: true };
}

/// Follows a run, and notes which poses and cues of a track it bears out.
pub(super) struct GhostCheck<'a> {
    stage: &'a Stage,
    poses: &'a [[i32; 6]],
    /// The length of the track, in ticks.
    ticks: u32,
    tolerance: Tolerance,
    is_pose_met: Vec<bool>,
    /// In order of object, kind and tick.
    cues: Vec<Cue>,
    is_cue_met: Vec<bool>,
    /// Each object and [`When`] that sets off a rule that affects play.
    switches: BTreeSet<(usize, u8)>,
    /// The first tick with an event that the track should have, and has not.
    first_missing_cue: Option<u32>,
}

impl<'a> GhostCheck<'a> {
    pub fn new(stage: &'a Stage, track: &'a PoseTrack, ticks: u32, tolerance: Tolerance) -> Self {
        let mut cues = track.cues.clone();
        cues.sort_unstable_by_key(|cue| (cue.object, cue.kind, cue.tick));
        cues.dedup_by(|later, earlier| {
            let is_same_event = later.object == earlier.object && later.kind == earlier.kind;
            let counts_once = tolerance.first_touch_only && CUES.get(later.kind as usize) == Some(&EventKind::Touch);
            is_same_event && (later.tick == earlier.tick || counts_once)
        });
        Self {
            stage,
            poses: &track.poses,
            ticks,
            tolerance,
            is_pose_met: vec![false; track.poses.len()],
            is_cue_met: vec![false; cues.len()],
            cues,
            switches: switches(stage),
            first_missing_cue: None,
        }
    }

    /// Call this with the first state, and after each step.
    pub fn follow(&mut self, state: &State) {
        self.meet_poses(state);
        // An object whose `once` rules are spent sends nothing, and its touches are not recorded.
        let senders = state.events().iter().filter(|event| event.kind == EventKind::Switch);
        let senders: BTreeSet<_> = senders.map(|event| event.object).collect();
        for event in state.events() {
            let Some(cue) = Cue::of(event, state.tick(), &self.stage.gameplay_objects) else { continue };
            let is_in_track = self.meet_cues(cue);
            // A rule that only moves scenery may have been added since, and the replay is no less true for that.
            let is_switch =
                When::of(event.kind).is_some_and(|when| self.switches.contains(&(event.object, when as u8)));
            let is_needed = is_switch && senders.contains(&event.object) || !needs_rule(event.kind);
            if is_needed && !is_in_track {
                self.first_missing_cue.get_or_insert(cue.tick);
            }
        }
    }

    /// Once the run has been followed to its end, the first tick at which the track is false.
    pub fn first_false_tick(&self) -> Option<u32> {
        let pose = self.is_pose_met.iter().position(|is_met| !is_met).map(|index| self.tick_of_pose(index));
        let cues = self.cues.iter().zip(&self.is_cue_met).filter(|(_, is_met)| !**is_met).map(|(cue, _)| cue.tick);
        cues.chain(pose).chain(self.first_missing_cue).min()
    }

    fn tick_of_pose(&self, index: usize) -> u32 {
        (index as u32 * SPACING).min(self.ticks)
    }

    fn meet_poses(&mut self, state: &State) {
        let earlier = (state.tick() / SPACING) as usize;
        for index in earlier..self.poses.len().min(earlier + 2) {
            if !self.is_pose_met[index] && self.tick_of_pose(index).abs_diff(state.tick()) <= self.tolerance.pose_ticks
            {
                self.is_pose_met[index] = separation(self.poses[index], stored_pose(state)) <= self.tolerance.distance;
            }
        }
    }

    /// Notes the track's cues that stand for one of the run's, and says whether there is any.
    fn meet_cues(&mut self, cue: Cue) -> bool {
        let Tolerance { cue_ticks, first_touch_only, .. } = self.tolerance;
        let before = |tick: u32| {
            self.cues.partition_point(|other| (other.object, other.kind, other.tick) < (cue.object, cue.kind, tick))
        };
        let earlier = before(0)..before(cue.tick.saturating_sub(cue_ticks));
        let near = earlier.end..before(cue.tick + cue_ticks + 1);
        self.is_cue_met[near.clone()].fill(true);
        let counts_once = first_touch_only && CUES[cue.kind as usize] == EventKind::Touch;
        !near.is_empty() || counts_once && !earlier.is_empty()
    }
}

/// The distance between two poses' positions or between their *downs*, whichever is more.
fn separation(one: [i32; 6], other: [i32; 6]) -> f64 {
    let [one, other] = [one, other].map(|pose| pose.map(f64::from));
    let distance = |at: usize| DVec3::from_slice(&one[at..]).distance(DVec3::from_slice(&other[at..]));
    distance(0).max(distance(3)) / UNITS_A_METRE
}

fn switches(stage: &Stage) -> BTreeSet<(usize, u8)> {
    let groups = stage.rules.groups.iter();
    let affects_play: Vec<_> = groups.map(|members| members.iter().any(|member| member.affects_play)).collect();
    let rules = stage.rules.rules.iter().filter(|rule| affects_play[rule.group]);
    rules.map(|rule| (rule.object, rule.when as u8)).collect()
}
