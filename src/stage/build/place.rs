//! Puts the objects in the scene graph, and gives them their clocks and veils.

use crate::mechanics::{Action, Installed, Member, Rules};
use crate::scene::{Clock, Frame, Hinge, Scene, Timeline};
use crate::source::Reader;
use crate::stage::expand::Expansion;
use crate::stage::groups::Grouping;
use crate::stage::motion;
use crate::stage::shapes::Built;

pub(in crate::stage) struct Placed {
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
    shapes: &[Built],
    grouping: Grouping,
    installed: &Installed,
    reader: &mut Reader,
) -> Placed {
    let count = expansion.drafts.len();
    let animations: Vec<_> =
        expansion.entries.iter().map(|entry| motion::animation(entry.keys.get("animation")?, reader)).collect();
    let mut is_hidden_by_rule = vec![false; grouping.count];
    grouping
        .rules
        .iter()
        .filter(|rule| rule.action == Action::Hide)
        .for_each(|rule| is_hidden_by_rule[rule.group] = true);
    let mut timeline = Timeline { hinges: vec![Hinge::default(); installed.hinges.len()], ..Timeline::default() };
    let (mut scene, mut phases, mut locals) = (Scene::of_size(count), vec![0.0; count], vec![Frame::IDENTITY; count]);
    for &object in &expansion.order {
        let (draft, keys, group) = (&expansion.drafts[object], expansion.keys(object), grouping.groups[object]);
        let own_phase = keys.get("repeat").map_or(0.0, |repeat| repeat.number("phase") * draft.copy as f64);
        phases[object] = own_phase + draft.parent.map_or(0.0, |parent| phases[parent]);
        let hinge = installed.hinges.binary_search_by_key(&object, |hinge| hinge.0).ok();
        let hinge = hinge.map(|hinge| (hinge, installed.hinges[hinge].1, installed.hinges[hinge].2));
        let mut motion = motion::motion(keys, animations[draft.entry].clone(), phases[object], hinge);
        if let Some(motion) = motion.as_mut().filter(|_| group.is_some()) {
            motion.clock = Some(timeline.clocks.len());
            timeline.clocks.push(Clock::waiting(motion.clock_end()));
        }
        let veil = (keys.flag("hidden") || group.is_some_and(|group| is_hidden_by_rule[group]))
            .then_some(timeline.hidden.len());
        timeline.hidden.extend(veil.map(|_| keys.flag("hidden")));
        timeline.shown_on.extend(veil.map(|_| None));

        let above = draft.parent.map(|parent| (&shapes[expansion.drafts[parent].entry], expansion.keys(parent)));
        let seat = match above {
            // A track that failed has been reported, and what stands on it need not be.
            Some((Built { shape: None, track: None }, parent)) if parent.has("shape") => Frame::IDENTITY,
            _ => motion::seat(keys, draft.copy as f64, above.and_then(|(built, _)| built.track.as_ref()), reader),
        };
        locals[object] = seat * motion::rest_pose(keys).frame();
        scene.place(object, draft.parent, if motion.is_some() { seat } else { locals[object] }, motion, veil);
    }
    let affects_play = affects_play(expansion, installed);
    let mut groups = vec![Vec::new(); grouping.count];
    for (object, node) in scene.nodes.iter().enumerate() {
        let clock = node.motion.as_ref().and_then(|motion| motion.clock);
        let member = Member { object, clock, veil: node.veil, affects_play: affects_play[object] };
        grouping.groups[object].into_iter().for_each(|group| groups[group].push(member));
    }
    Placed { scene, timeline, rules: Rules { rules: grouping.rules, groups }, affects_play, locals }
}

fn affects_play(expansion: &Expansion, installed: &Installed) -> Vec<bool> {
    let mut affects = vec![false; expansion.drafts.len()];
    installed.bodies.iter().for_each(|body| affects[body.owner] = true);
    installed.hinges.iter().for_each(|hinge| affects[hinge.0] = true);
    for &object in expansion.order.iter().rev() {
        if let Some(parent) = expansion.drafts[object].parent {
            affects[parent] |= affects[object];
        }
    }
    affects
}
