//! A hash of all that affects play, which ties replays and records to a stage.

use super::Stage;
use crate::math::Hasher;
use crate::mechanics::MECHANICS;
use crate::physics::{Form, Role};
use crate::scene::{Frame, Node};

pub(super) fn of(stage: &Stage) -> u64 {
    let mut hasher = Hasher::default();
    let (start, physics) = (stage.start, stage.physics);
    [start.position, start.velocity].into_iter().for_each(|vector| hasher.vector(vector));
    let limit = stage.time_limit.unwrap_or(f64::INFINITY);
    for number in [start.yaw, limit, physics.gravity, physics.max_tilt, physics.restitution, physics.rolling_drag] {
        hasher.number(number);
    }
    // Objects are known by their place among those that affect play, so that scenery can come and go.
    let rank = |object: Option<usize>| {
        object.and_then(|object| stage.players.binary_search(&object).ok()).map_or(0, |rank| rank as u64 + 1)
    };
    for &object in &stage.players {
        let node = &stage.scene.nodes[object];
        hasher.word(rank(stage.objects[object].parent));
        hasher.word(node.veil.is_some_and(|veil| stage.timeline.hidden[veil]).into());
        hash_node(node, &mut hasher);
        for mechanic in MECHANICS {
            if let Some(value) = stage.objects[object].get(mechanic.key).filter(|_| mechanic.key != "prop") {
                hasher.text(mechanic.key);
                value.hash(&mut hasher);
            }
        }
    }
    for body in &stage.service.bodies {
        hasher.word(rank(Some(body.owner)));
        hasher.word(matches!(body.role, Role::Hard(_)).into());
        match body.form {
            Form::Mesh(ref mesh) => hasher.word(mesh.hash()),
            Form::Sphere(radius) | Form::Reach(radius) => hasher.number(radius),
            Form::Cylinder { radius, height } => [radius, height].into_iter().for_each(|size| hasher.number(size)),
            Form::Opening { width, height } => [-width, height].into_iter().for_each(|size| hasher.number(size)),
        }
    }
    stage.installed.links.iter().for_each(|link| hasher.word(rank(Some(link.1))));
    let groups: Vec<_> = (stage.rules.groups.iter())
        .map(|members| {
            let mut own = Hasher::default();
            members.iter().filter(|member| member.affects_play).for_each(|member| own.word(rank(Some(member.object))));
            members.iter().any(|member| member.affects_play).then(|| own.finish())
        })
        .collect();
    for (rule, group) in stage.rules.rules.iter().filter_map(|rule| Some((rule, groups[rule.group]?))) {
        for word in [rank(Some(rule.object)), rule.when as u64, rule.action as u64, group, rule.delay.into()] {
            hasher.word(word);
        }
    }
    hasher.finish()
}

fn hash_node(node: &Node, hasher: &mut Hasher) {
    let mut hash_frame =
        |frame: Frame| frame.place.to_cols_array().into_iter().for_each(|number| hasher.number(number));
    hash_frame(node.offset);
    if let Some(motion) = &node.motion {
        hash_frame(motion.rest.frame());
        hasher.word(motion.clock.is_some().into());
        motion.hash(hasher);
    }
}
