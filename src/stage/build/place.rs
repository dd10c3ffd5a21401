//! Puts the objects in the scene graph, and gives them their clocks and hidden flags.

use crate::mechanics::{GroupAction, GroupMember, Installed, Rules};
use crate::scene::{Clock, Frame, Hinge, Scene, Timeline};
use crate::source::Reader;
use crate::stage::expand::Expansion;
use crate::stage::groups::StageGroups;
use crate::stage::motion;
use crate::stage::shapes::EntryShape;

pub(in crate::stage) struct PlacedScene {
    pub scene: Scene,
    pub timeline: Timeline,
    pub rules: Rules,
    /// For each object: whether it or a descendant has a body or a hinge.
    pub affects_play: Vec<bool>,
    /// For each object: its frame in its parent's, at rest.
    pub locals: Vec<Frame>,
}

pub(super) fn place(
    expansion: &Expansion,
    shapes: &[EntryShape],
    grouping: StageGroups,
    installed: &Installed,
    reader: &mut Reader,
) -> PlacedScene {
    let count = expansion.objects.len();
    let animations: Vec<_> =
        expansion.entries.iter().map(|entry| motion::animation(entry.keys.get("animation")?, reader)).collect();
    let mut is_hidden_by_rule = vec![false; grouping.count];
    for rule in grouping.rules.iter().filter(|rule| rule.action == GroupAction::Hide) {
        is_hidden_by_rule[rule.group] = true;
    }
    let mut timeline = Timeline { hinges: vec![Hinge::default(); installed.hinges.len()], ..Timeline::default() };
    let mut scene = Scene::of_size(count);
    let mut phases = vec![0.0; count];
    let mut locals = vec![Frame::IDENTITY; count];
    for &object in &expansion.order {
        let expanded = &expansion.objects[object];
        let keys = expansion.keys(object);
        let group = grouping.groups[object];
        let own_phase = keys.get("repeat").map_or(0.0, |repeat| repeat.number("phase") * expanded.copy as f64);
        phases[object] = own_phase + expanded.parent.map_or(0.0, |parent| phases[parent]);
        let hinge = installed.hinges.binary_search_by_key(&object, |hinge| hinge.object).ok();
        let hinge = hinge.map(|index| (index, installed.hinges[index]));
        let mut motion = motion::motion(keys, animations[expanded.entry].clone(), phases[object], hinge);
        if let Some(motion) = &mut motion
            && group.is_some()
        {
            motion.clock = Some(timeline.clocks.len());
            timeline.clocks.push(Clock::waiting(motion.clock_end()));
        }
        let can_hide = keys.flag("hidden") || group.is_some_and(|group| is_hidden_by_rule[group]);
        let hidden_flag = can_hide.then_some(timeline.hidden.len());
        if can_hide {
            timeline.hidden.push(keys.flag("hidden"));
            timeline.shown_on.push(None);
        }

        let above = expanded.parent.map(|parent| (&shapes[expansion.objects[parent].entry], expansion.keys(parent)));
        let offset = match above {
            // A track that failed has been reported, and what stands on it need not be.
            Some((EntryShape { shape: None, track: None }, parent)) if parent.has("shape") => Frame::IDENTITY,
            _ => motion::copy_offset(
                keys,
                expanded.copy as f64,
                above.and_then(|(built, _)| built.track.as_ref()),
                reader,
            ),
        };
        locals[object] = offset * motion::rest_pose(keys).frame();
        scene.place(
            object,
            expanded.parent,
            if motion.is_some() { offset } else { locals[object] },
            motion,
            hidden_flag,
        );
    }
    let affects_play = affects_play(expansion, installed);
    let mut groups = vec![Vec::new(); grouping.count];
    for (object, node) in scene.nodes.iter().enumerate() {
        let Some(group) = grouping.groups[object] else { continue };
        let clock = node.motion.as_ref().and_then(|motion| motion.clock);
        let member = GroupMember { object, clock, hidden_flag: node.hidden_flag, affects_play: affects_play[object] };
        groups[group].push(member);
    }
    PlacedScene { scene, timeline, rules: Rules { rules: grouping.rules, groups }, affects_play, locals }
}

fn affects_play(expansion: &Expansion, installed: &Installed) -> Vec<bool> {
    let mut affects = vec![false; expansion.objects.len()];
    for body in &installed.bodies {
        affects[body.owner] = true;
    }
    for hinge in &installed.hinges {
        affects[hinge.object] = true;
    }
    for &object in expansion.order.iter().rev() {
        if let Some(parent) = expansion.objects[object].parent {
            affects[parent] |= affects[object];
        }
    }
    affects
}
