//! A short hash of what affects play, which ties replays and records to a stage.
//!
//! Players' files store it, so what it hashes, and in what order, must stay as it is.

use super::{Stage, rule_terms};
use crate::math::Hasher;
use crate::mechanics::{self, GroupMember, Needs};
use crate::physics::{Body, Collider, Role};
use crate::scene::{Animation, Channel, Frame, Motion, PlayMode};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fingerprints {
    pub current: u64,
    /// What replays of physics 1 store. It leaves out the pause that may end a lap, and is `current` if there is none.
    pub without_pauses: u64,
}

pub(super) fn of(stage: &Stage) -> Fingerprints {
    let mut hasher = Hasher::default();
    hash_settings(stage, &mut hasher);
    for &object in &stage.gameplay_objects {
        hash_object(stage, object, &mut hasher);
    }
    for body in &stage.service.bodies {
        hash_body(stage, body, &mut hasher);
    }
    for &(_, exit) in &stage.installed.links {
        hasher.word(rank(stage, exit));
    }
    hash_rules(stage, &mut hasher);
    let without_pauses = hasher.finish();
    for &object in &stage.gameplay_objects {
        if let Some(lap) = stage.scene.nodes[object].motion.as_deref().and_then(lap_with_pause) {
            hasher.word(rank(stage, object));
            hasher.number(lap);
        }
    }
    Fingerprints { current: hasher.finish(), without_pauses }
}

/// The length of a lap that goes on after the last key that sets anything, if that pause affects play.
fn lap_with_pause(motion: &Motion) -> Option<f64> {
    let animation = motion.animation.as_deref()?;
    let last_key =
        channels(animation).filter_map(|channel| channel.keys.last()).map(|key| key.time).reduce(f64::max)?;
    // Played once, its length only says where a group's clock stops, and so how long `reverse` takes.
    let stops_clock = motion.clock.is_some() && motion.clock_end().is_finite();
    let affects_play = animation.play != PlayMode::Once || stops_clock;
    (affects_play && animation.lap > last_key).then_some(animation.lap)
}

fn channels(animation: &Animation) -> impl Iterator<Item = &Channel> {
    [&animation.position, &animation.rotation, &animation.scale].into_iter().flatten()
}

/// An object's place among those that affect play, from 1, or else 0. Adding scenery does not change it.
pub(super) fn rank(stage: &Stage, object: usize) -> u64 {
    stage.gameplay_objects.binary_search(&object).map_or(0, |index| index as u64 + 1)
}

fn hash_settings(stage: &Stage, hasher: &mut Hasher) {
    let Stage { start, physics, .. } = stage;
    hasher.vector(start.position);
    hasher.vector(start.velocity);
    let limit = stage.time_limit.unwrap_or(f64::INFINITY);
    for number in [start.yaw, limit, physics.gravity, physics.max_tilt, physics.restitution, physics.rolling_drag] {
        hasher.number(number);
    }
    for number in stage.party.numbers() {
        hasher.number(number);
    }
}

fn hash_object(stage: &Stage, index: usize, hasher: &mut Hasher) {
    let object = &stage.objects[index];
    let node = &stage.scene.nodes[index];
    hasher.word(object.parent.map_or(0, |parent| rank(stage, parent)));
    hasher.word(node.hidden_flag.is_some_and(|hidden_flag| stage.timeline.hidden[hidden_flag]).into());
    hash_frame(node.offset, hasher);
    if let Some(motion) = &node.motion {
        hash_frame(motion.rest.frame(), hasher);
        hasher.word(motion.clock.is_some().into());
        motion.hash(hasher);
        if motion.top_rate != 1.0 {
            hasher.text("top rate");
            hasher.number(motion.top_rate);
        }
    }
    for (description, table) in mechanics::written_in(&object.keys) {
        if description.needs != Needs::Scenery {
            hasher.text(description.key);
            table.hash(hasher);
        }
    }
}

fn hash_frame(frame: Frame, hasher: &mut Hasher) {
    for number in frame.place.to_cols_array() {
        hasher.number(number);
    }
}

fn hash_body(stage: &Stage, body: &Body, hasher: &mut Hasher) {
    hasher.word(rank(stage, body.owner));
    hasher.word(matches!(body.role, Role::Hard(_)).into());
    match body.collider {
        Collider::Mesh(ref mesh) => hasher.word(mesh.hash()),
        Collider::Sphere(radius) | Collider::Reach(radius) => hasher.number(radius),
        Collider::Cylinder { radius, height } => {
            hasher.number(radius);
            hasher.number(height);
        }
        Collider::Opening { width, height } => {
            // The sign tells an opening from a cylinder of the same size.
            hasher.number(-width);
            hasher.number(height);
        }
    }
}

/// Hashes the rules whose groups affect play.
fn hash_rules(stage: &Stage, hasher: &mut Hasher) {
    let groups: Vec<_> = stage.rules.groups.iter().map(|members| group_hash(stage, members)).collect();
    let clock_ends: Vec<_> = stage.rules.groups.iter().map(|members| clock_ends_hash(stage, members)).collect();
    for rule in &stage.rules.rules {
        let Some(group) = groups[rule.group] else { continue };
        for word in [rank(stage, rule.object), rule.when as u64, rule.action as u64, group, rule.delay.into()] {
            hasher.word(word);
        }
        for word in rule_terms::words(stage, rule).into_iter().flatten() {
            hasher.word(word);
        }
        for condition in stage.rules.conditions_of(rule) {
            hasher.word(condition.state as u64);
            hasher.word(groups[condition.group].unwrap_or_default());
            hasher.word(clock_ends[condition.group]);
        }
    }
}

/// `None` for a group that is all scenery.
fn group_hash(stage: &Stage, members: &[GroupMember]) -> Option<u64> {
    let mut hasher = Hasher::default();
    for member in members.iter().filter(|member| member.affects_play) {
        hasher.word(rank(stage, member.object));
    }
    members.iter().any(|member| member.affects_play).then(|| hasher.finish())
}

/// A condition can time an animation whose keys set nothing, and whose length is hashed nowhere else.
fn clock_ends_hash(stage: &Stage, members: &[GroupMember]) -> u64 {
    let mut hasher = Hasher::default();
    for clock in members.iter().filter_map(|member| member.driving_clock(&stage.timeline)) {
        hasher.number(clock.end);
    }
    hasher.finish()
}
