//! A cryptographic hash of all that affects play.
//!
//! No two stages may give the same bytes to hash. So every list follows its length, and every choice its tag.
//! What copies share, which is a mesh, an animation, a path or a group, is hashed once and then stands as its own SHA-256.

use std::collections::BTreeMap;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::fingerprint::rank;
use super::{Physics, Stage, Start, rule_terms};
use crate::geometry::Mesh;
use crate::math::DVec3;
use crate::mechanics::{self, GroupMember, Needs, Rule, When};
use crate::physics::{Body, Collider, Role};
use crate::scene::{Animation, Channel, Frame, Key, Motion, Path, Pose};
use crate::source::{Kind, Value};

/// Names this encoding, so that its digests can never be those of another.
const ENCODING: &str = "Tiltway stage digest 1";

/// It comes before each part of a machine, where a motion with no more parts is followed by a small count.
const MACHINE_PART: u64 = u64::MAX;

/// It comes before the `[party]` table, where nothing or a small number would otherwise stand.
const PARTY: u64 = u64::MAX - 1;

type Hash = [u8; 32];

#[derive(Default)]
struct Encoder(Sha256);

struct StageEncoder<'a> {
    stage: &'a Stage,
    out: Encoder,
    meshes: BTreeMap<*const Mesh, Hash>,
    animations: BTreeMap<*const Animation, Hash>,
    paths: BTreeMap<*const Path, Hash>,
}

pub(super) fn of(stage: &Stage) -> String {
    let mut encoder = StageEncoder {
        stage,
        out: Encoder::default(),
        meshes: BTreeMap::new(),
        animations: BTreeMap::new(),
        paths: BTreeMap::new(),
    };
    encoder.out.text(ENCODING);
    encoder.settings();
    encoder.out.count(stage.gameplay_objects.len());
    for &object in &stage.gameplay_objects {
        encoder.object(object);
    }
    encoder.out.count(stage.service.bodies.len());
    for body in &stage.service.bodies {
        encoder.body(body);
    }
    encoder.links();
    encoder.rules();
    encoder.top_rates();
    encoder.party();
    encoder.out.finish().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl StageEncoder<'_> {
    fn settings(&mut self) {
        let Start { position, yaw, velocity } = self.stage.start;
        let Physics { gravity, max_tilt, restitution, rolling_drag } = self.stage.physics;
        let time_limit = self.stage.time_limit.unwrap_or(f64::INFINITY);
        self.out.vector(position);
        self.out.vector(velocity);
        self.out.numbers([yaw, time_limit, gravity, max_tilt, restitution, rolling_drag]);
    }

    /// It comes last, and adds nothing at its defaults.
    fn party(&mut self) {
        let numbers = self.stage.party.numbers();
        if numbers.is_empty() {
            return;
        }
        self.out.word(PARTY);
        self.out.count(numbers.len());
        for number in numbers {
            self.out.numbers([number]);
        }
    }

    fn object(&mut self, index: usize) {
        let stage = self.stage;
        let object = &stage.objects[index];
        let node = &stage.scene.nodes[index];
        self.out.word(object.parent.map_or(0, |parent| rank(stage, parent)));
        // A touch on a piece of a goal sets off the goal's rules.
        self.out.word(object.part_of.map_or(0, |goal| rank(stage, goal)));
        self.out.flag(node.hidden_flag.is_some_and(|hidden_flag| stage.timeline.hidden[hidden_flag]));
        let Frame { place, turn } = node.offset;
        self.out.numbers(place.to_cols_array());
        self.out.numbers(turn.to_cols_array());
        self.out.flag(node.motion.is_some());
        if let Some(motion) = &node.motion {
            self.motion(motion);
        }
        let written = mechanics::written_in(&object.keys);
        let written: Vec<_> = written.filter(|(description, _)| description.needs != Needs::Scenery).collect();
        self.out.count(written.len());
        for (description, table) in written {
            self.out.text(description.key);
            self.out.value(table);
        }
    }

    /// Its hinge follows from its object's `seesaw` and its scale.
    fn motion(&mut self, motion: &Motion) {
        // The pose goes in by its parts. In its matrix, a half turn and two negative scales cancel, but a spin tells.
        let Pose { position, rotation, scale, .. } = motion.rest;
        for vector in [position, rotation, scale, motion.spin] {
            self.out.vector(vector);
        }
        self.out.numbers([motion.offset, motion.spin_offset]);
        self.out.flag(motion.clock.is_some());
        self.out.flag(motion.animation.is_some());
        if let Some(animation) = &motion.animation {
            self.out.hash(self.animations.entry(Arc::as_ptr(animation)).or_insert_with(|| animation_hash(animation)));
        }
        motion.describe_machine(|name, numbers| {
            self.out.word(MACHINE_PART);
            self.out.text(name);
            for &number in numbers {
                self.out.numbers([number]);
            }
        });
        if let Some(follow) = motion.follow() {
            self.out.hash(self.paths.entry(Arc::as_ptr(&follow.path)).or_insert_with(|| path_hash(&follow.path)));
        }
    }

    /// Its surface and its sensing follow from its owner's mechanics.
    fn body(&mut self, body: &Body) {
        self.out.word(rank(self.stage, body.owner));
        self.out.flag(matches!(body.role, Role::Hard(_)));
        match body.collider {
            Collider::Mesh(ref mesh) => {
                self.out.text("mesh");
                self.out.hash(self.meshes.entry(Arc::as_ptr(mesh)).or_insert_with(|| mesh_hash(mesh)));
            }
            Collider::Sphere(radius) => self.out.tagged("sphere", [radius]),
            Collider::Reach(radius) => self.out.tagged("reach", [radius]),
            Collider::Cylinder { radius, height } => self.out.tagged("cylinder", [radius, height]),
            Collider::Opening { width, height } => self.out.tagged("opening", [width, height]),
        }
    }

    fn links(&mut self) {
        self.out.count(self.stage.links().len());
        for &(entrance, exit) in self.stage.links() {
            self.out.word(rank(self.stage, entrance));
            self.out.word(rank(self.stage, exit));
        }
    }

    /// The rules that can be set off, and whose groups affect play.
    fn rules(&mut self) {
        let stage = self.stage;
        let groups: Vec<_> = stage.rules.groups.iter().map(|members| group_hash(stage, members)).collect();
        let can_be_set_off = |rule: &&Rule| rule.when == When::Start || rank(stage, rule.object) > 0;
        let rules =
            || stage.rules.rules.iter().filter(can_be_set_off).filter_map(|rule| Some((rule, groups[rule.group]?)));
        self.out.count(rules().count());
        for (rule, group) in rules() {
            for word in [rank(stage, rule.object), rule.when as u64, rule.action as u64, rule.delay.into()] {
                self.out.word(word);
            }
            self.out.hash(&group);
            for word in rule_terms::words(stage, rule).into_iter().flatten() {
                self.out.word(word);
            }
            for condition in stage.rules.conditions_of(rule) {
                self.out.word(condition.state as u64);
                self.out.hash(&groups[condition.group].unwrap_or_default());
            }
        }
    }

    /// Even a rule that is never set off can raise one, and that changes how finely a tick is split.
    fn top_rates(&mut self) {
        for &object in &self.stage.gameplay_objects {
            let motion = self.stage.scene.nodes[object].motion.as_deref();
            if let Some(motion) = motion.filter(|motion| motion.top_rate != 1.0) {
                self.out.tagged("top rate", [motion.top_rate]);
                self.out.word(rank(self.stage, object));
            }
        }
    }
}

fn mesh_hash(mesh: &Mesh) -> Hash {
    let mut out = Encoder::default();
    out.flag(mesh.curved);
    out.count(mesh.triangles.len());
    for triangle in 0..mesh.triangles.len() {
        for corner in mesh.corners(triangle) {
            out.vector(corner);
        }
        out.flag(mesh.is_rail(triangle));
    }
    out.numbers([mesh.side_angle]);
    out.flag(!mesh.normals.is_empty());
    for &vertex in mesh.triangles.as_flattened().iter().filter(|_| !mesh.normals.is_empty()) {
        out.vector(mesh.normals[vertex as usize]);
    }
    out.count(mesh.path_frames.len());
    for frame in &mesh.path_frames {
        out.numbers(frame.to_array());
    }
    out.finish()
}

fn animation_hash(animation: &Animation) -> Hash {
    let mut out = Encoder::default();
    out.word(animation.play as u64);
    out.numbers([animation.lap]);
    for channel in [&animation.position, &animation.rotation, &animation.scale] {
        let keys = channel.as_ref().map_or(&[][..], |Channel { keys, .. }| keys);
        out.count(keys.len());
        for &Key { time, value, ease } in keys {
            out.numbers([time]);
            out.vector(value);
            out.word(ease as u64);
        }
    }
    out.finish()
}

fn path_hash(path: &Path) -> Hash {
    let mut out = Encoder::default();
    for number in path.numbers() {
        out.numbers([number]);
    }
    out.finish()
}

/// `None` for a group that is all scenery.
fn group_hash(stage: &Stage, members: &[GroupMember]) -> Option<Hash> {
    let members: Vec<_> = members.iter().filter(|member| member.affects_play).collect();
    let mut out = Encoder::default();
    out.count(members.len());
    for member in &members {
        out.word(rank(stage, member.object));
    }
    (!members.is_empty()).then(|| out.finish())
}

impl Encoder {
    fn word(&mut self, word: u64) {
        self.0.update(word.to_le_bytes());
    }

    fn count(&mut self, count: usize) {
        self.word(count as u64);
    }

    fn flag(&mut self, flag: bool) {
        self.0.update([u8::from(flag)]);
    }

    /// Their count is fixed by what came before, so it is not written.
    fn numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        // Adding zero makes −0 and 0 the same.
        self.0.update(numbers.map(|number| (number + 0.0).to_le_bytes()).as_flattened());
    }

    fn vector(&mut self, vector: DVec3) {
        self.numbers(vector.to_array());
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.0.update(text);
    }

    fn tagged<const N: usize>(&mut self, tag: &str, numbers: [f64; N]) {
        self.text(tag);
        self.numbers(numbers);
    }

    fn hash(&mut self, hash: &Hash) {
        self.0.update(hash);
    }

    /// What a value means, whatever the order of its keys. Names are left out, since they are only labels. So are
    /// defaults, so that a key added to the format later changes no digest.
    fn value(&mut self, value: &Value) {
        if let Some(number) = value.as_number() {
            return self.tagged("number", [number]);
        }
        if let Some(vector) = value.as_vector() {
            return self.tagged("vector", vector.to_array());
        }
        if let Some(flag) = value.as_flag() {
            self.text("flag");
            return self.flag(flag);
        }
        if let Some(text) = value.as_text() {
            self.text("text");
            return self.text(text);
        }
        self.text("list or table");
        self.count(value.as_list().len());
        for item in value.as_list() {
            self.value(item);
        }
        let mut entries: Vec<_> = value.entries().iter().collect();
        entries
            .retain(|(field, value)| !matches!(field.kind, Kind::Object | Kind::Name) && !value.is_default_of(field));
        entries.sort_by_key(|(field, _)| field.key);
        self.count(entries.len());
        for (field, value) in entries {
            self.text(field.key);
            self.value(value);
        }
    }

    fn finish(self) -> Hash {
        self.0.finalize().into()
    }
}
