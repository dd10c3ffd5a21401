//! The latest triggers and rules of the run, in words.

use std::collections::VecDeque;

use bevy::prelude::*;
use tiltway::sim::{Event, EventKind};
use tiltway::stage::Stage;

use super::layers::{OverlayLayer, Overlays};
use crate::game::play::RunFrame;
use crate::game::ui::short;

const LINES: usize = 9;
/// Only this many of a frame's last events are put into words.
const EVENTS_A_FRAME: usize = 4 * LINES;

#[derive(Resource, Default)]
pub(super) struct EventLog(pub VecDeque<LoggedLine>);

pub(super) struct LoggedLine {
    /// The run's time in the frame that had the event.
    pub time: f64,
    pub text: String,
}

/// Follows the first seat.
pub(super) fn record_events(
    frames: Query<&RunFrame, Changed<RunFrame>>,
    overlays: Res<Overlays>,
    mut log: ResMut<EventLog>,
) {
    let Some(frame) = frames.iter().find(|frame| frame.seat.index == 0) else { return };
    if frame.news.has_jumped {
        log.0.clear();
    }
    if !overlays.shows(OverlayLayer::EventLog) {
        return;
    }
    let events = &frame.news.events;
    for event in &events[events.len().saturating_sub(EVENTS_A_FRAME)..] {
        for text in describe(&frame.stage, event) {
            log.0.push_back(LoggedLine { time: frame.state.time(), text });
        }
    }
    let excess = log.0.len().saturating_sub(LINES);
    log.0.drain(..excess);
}

/// The event, and then each rule that it sends.
fn describe(stage: &Stage, event: &Event) -> Vec<String> {
    if matches!(event.kind, EventKind::Impact { .. } | EventKind::Switch) {
        return Vec::new();
    }
    let when = match event.kind {
        EventKind::AnimationEnd => "end".into(),
        kind => format!("{kind:?}").to_lowercase(),
    };
    let object = &stage.objects[event.object];
    let mut lines = vec![format!("{when} {}", label(stage, event.object))];
    if when == "touch"
        && let Some(touch) = object.get("touch")
        && touch.flag("triggers")
    {
        lines.push(describe_rule("play", touch.text("group"), 0.0));
    }
    let rules = object.get("on").map_or(&[][..], |rules| rules.as_list());
    for rule in rules.iter().filter(|rule| rule.text("when") == when).take(LINES) {
        lines.push(describe_rule(rule.text("action"), rule.text("group"), rule.number("delay")));
    }
    lines.truncate(1 + LINES);
    lines
}

fn describe_rule(action: &str, group: &str, delay: f64) -> String {
    let wait = if delay > 0.0 { format!(" after {delay} s") } else { String::new() };
    format!("    rule: {action} {}{wait}", short(group, 30))
}

/// An object's id, or its place in the file.
fn label(stage: &Stage, object: usize) -> String {
    let whole = &stage.objects[stage.objects[object].part_of.unwrap_or(object)];
    match &whole.id {
        Some(id) => short(id, 30),
        None => format!("object {}", whole.entry + 1),
    }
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
