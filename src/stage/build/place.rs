//! Puts the objects in the scene graph, and gives them their clocks and hidden flags.

use super::members::{self, Received};
use crate::mechanics::{Installed, Rules};
use crate::scene::{Clock, Frame, Hinge, Scene, Timeline};
use crate::source::Reader;
use crate::stage::expand::Expansion;
use crate::stage::groups::StageGroups;
use crate::stage::machines::Machines;
use crate::stage::motion;
use crate::stage::shapes::EntryShape;

pub(in crate::stage) struct PlacedScene {
    pub scene: Scene,
    pub timeline: Timeline,
    pub rules: Rules,
    /// For each object: whether it or a descendant has a body or a hinge, or is read by a rule.
    pub affects_play: Vec<bool>,
    /// For each object: its frame in its parent's, at rest.
    pub locals: Vec<Frame>,
}

pub(super) fn place(
    expansion: &Expansion,
    shapes: &[EntryShape],
    offsets: &[Frame],
    grouping: StageGroups,
    installed: &Installed,
    reader: &mut Reader,
) -> PlacedScene {
    let count = expansion.objects.len();
    let animations: Vec<_> = expansion.entries.iter().map(|entry| motion::animation(&entry.keys, reader)).collect();
    let mut machines = Machines::new(expansion, shapes);
    let received = Received::of_objects(&grouping);
    let mut timeline = Timeline { hinges: vec![Hinge::default(); installed.hinges.len()], ..Timeline::default() };
    let mut scene = Scene::of_size(count);
    let mut phases = vec![0.0; count];
    let mut locals = vec![Frame::IDENTITY; count];
    for &object in &expansion.order {
        let expanded = &expansion.objects[object];
        let keys = expansion.keys(object);
        let own_phase = keys.get("repeat").map_or(0.0, |repeat| repeat.number("phase") * expanded.copy as f64);
        phases[object] = own_phase + expanded.parent.map_or(0.0, |parent| phases[parent]);
        let hinge = installed.hinges.binary_search_by_key(&object, |hinge| hinge.object).ok();
        let hinge = hinge.map(|index| (index, installed.hinges[index]));
        let mut motion = motion::motion(keys, animations[expanded.entry].clone(), phases[object], hinge);
        if let Some(motion) = &mut motion {
            machines.add_timed(object, phases[object], motion, reader);
        }
        if let Some(motion) = &mut motion
            && !grouping.groups[object].is_empty()
        {
            motion.clock = Some(timeline.clocks.len());
            motion.top_rate = received[object].top_rate;
            timeline.clocks.push(Clock::waiting(motion.clock_end()));
        }
        let is_driven = motion.as_ref().is_some_and(|motion| motion.is_driven());
        let can_hide = keys.flag("hidden") || received[object].can_hide(is_driven);
        let hidden_flag = can_hide.then_some(timeline.hidden.len());
        if can_hide {
            timeline.hidden.push(keys.flag("hidden"));
            timeline.shown_on.push(None);
        }

        let offset = offsets[object];
        let followed = motion.as_ref().and_then(|motion| motion.follow());
        let start = followed.map_or(offset, |follow| offset * follow.path.frame(follow.start));
        locals[object] = start * motion::rest_pose(keys).frame();
        scene.place(
            object,
            expanded.parent,
            if motion.is_some() { offset } else { locals[object] },
            motion,
            hidden_flag,
        );
        machines.add_driven(object, phases[object], &mut scene, reader);
    }
    let affects_play = affects_play(expansion, installed, &grouping);
    let rules = members::rules(grouping, &scene, &affects_play);
    PlacedScene { scene, timeline, rules, affects_play, locals }
}

fn affects_play(expansion: &Expansion, installed: &Installed, grouping: &StageGroups) -> Vec<bool> {
    let mut affects = vec![false; expansion.objects.len()];
    for body in &installed.bodies {
        affects[body.owner] = true;
    }
    for hinge in &installed.hinges {
        affects[hinge.object] = true;
    }
    for object in members::read_by_rules(grouping) {
        affects[object] = true;
    }
    for &object in expansion.order.iter().rev() {
        if let Some(parent) = expansion.objects[object].parent {
            affects[parent] |= affects[object];
        }
    }
    affects
}
