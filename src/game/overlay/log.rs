//! The latest triggers and rules of the run, in words.

use std::collections::VecDeque;

use bevy::prelude::*;
use tiltway::sim::{Event, EventKind};
use tiltway::stage::Stage;

use super::{Layer, Overlays, label};
use crate::game::ui::short;
use crate::game::view::View;

const LINES: usize = 9;

/// Each line with the run's time in the frame that it was heard in.
#[derive(Resource, Default)]
pub struct Log(pub VecDeque<(f64, String)>);

pub fn listen(overlays: Res<Overlays>, views: Query<&View>, mut log: ResMut<Log>) {
    for view in views.iter().filter(|view| view.seat.index == 0) {
        if view.restarted {
            log.0.clear();
        }
        let heard = &view.events[view.events.len().saturating_sub(4 * LINES)..];
        for line in heard.iter().filter(|_| overlays.shows(Layer::Log)).flat_map(|event| describe(&view.stage, event)) {
            log.0.push_back((view.state.time(), line));
        }
        let spare = log.0.len().saturating_sub(LINES);
        log.0.drain(..spare);
    }
}

/// The event, and then each rule that it sends.
fn describe(stage: &Stage, event: &Event) -> Vec<String> {
    if matches!(event.kind, EventKind::Impact { .. } | EventKind::Switch) {
        return Vec::new();
    }
    let (when, object) = (format!("{:?}", event.kind).to_lowercase(), &stage.objects[event.object]);
    let rule = |action: &str, group: &str, delay: f64| {
        let wait = if delay > 0.0 { format!(" after {delay} s") } else { String::new() };
        format!("    rule: {action} {}{wait}", short(group, 30))
    };
    let touch = object.get("touch").filter(|touch| when == "touch" && touch.flag("triggers"));
    let written = object.get("on").map_or(&[][..], |rules| rules.as_list()).iter().filter(|it| it.text("when") == when);
    let rules = written.map(|it| rule(it.text("action"), it.text("group"), it.number("delay")));
    let rules = touch.map(|touch| rule("play", touch.text("group"), 0.0)).into_iter().chain(rules).take(LINES);
    [format!("{when} {}", label(stage, event.object))].into_iter().chain(rules).collect()
}

#[cfg(test)]
mod tests {
    use tiltway::sim::{Input, State, step};
    use tiltway::source::Memory;

    use super::*;

    #[test]
    fn a_touch_is_followed_by_its_rules() {
        let text = "format = 1\nname = 'A'\nstart.position = [0, 1, 0]\n[[object]]\nid = 'pad'\nshape.box = [4, 1, 4]\n\
                    touch.group = 'up'\non = [{ when = 'touch', action = 'hide', group = 'up', delay = 2 }]";
        let stage = Stage::load(&Memory([("a".into(), text.into())].into()), "a".as_ref()).unwrap();
        let mut state = State::new(&stage);
        step(&stage, &mut state, Input::default());
        let lines: Vec<_> = state.events().iter().flat_map(|event| describe(&stage, event)).collect();
        assert_eq!(lines, ["touch pad", "    rule: play up", "    rule: hide up after 2 s"]);
    }
}
