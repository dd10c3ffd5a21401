//! A hash of all that affects play, which ties replays and records to a stage.

use super::Stage;
use crate::math::Hasher;
use crate::mechanics::{self, GroupMember, Needs};
use crate::physics::{Body, Collider, Role};
use crate::scene::Frame;

pub(super) fn of(stage: &Stage) -> u64 {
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
    hasher.finish()
}

/// An object's place among those that affect play, from 1, or else 0. Adding scenery does not change it.
fn rank(stage: &Stage, object: usize) -> u64 {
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
    for rule in &stage.rules.rules {
        let Some(group) = groups[rule.group] else { continue };
        for word in [rank(stage, rule.object), rule.when as u64, rule.action as u64, group, rule.delay.into()] {
            hasher.word(word);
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
