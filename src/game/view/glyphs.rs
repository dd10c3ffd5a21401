//! The picture on a switch that says what it does.

use tiltway::source::Value;
use tiltway::stage::Object;

/// `patterns.wgsl` draws each by its number.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Glyph {
    Play = 0,
    FastForward = 1,
    Slow = 2,
    Backwards = 3,
    Rewind = 4,
    Pause = 5,
    Reset = 6,
    Toggle = 7,
    Show = 8,
    Hide = 9,
    Timer = 10,
}

/// All that a switch's face says of its rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SwitchFace {
    glyph: Glyph,
    is_once: bool,
    is_conditional: bool,
}

impl SwitchFace {
    /// `None` for an object with no rule that the ball sets off.
    pub fn of(object: &Object) -> Option<Self> {
        let written = object.get("on").map_or(&[][..], Value::as_list);
        let rules: Vec<_> = written.iter().filter(|rule| is_set_off_by_ball(rule)).collect();
        if object.get("touch").is_some_and(|touch| touch.flag("triggers")) {
            return Some(Self { glyph: Glyph::Play, is_once: false, is_conditional: false });
        }
        // A button may first move itself, which says nothing of what it is for.
        let acts_on_others = |rule: &&&Value| !is_own_group(object, rule.text("group"));
        let main = *rules.iter().find(acts_on_others).or(rules.first())?;
        let glyph = if rules.iter().any(|rule| is_undone_later(main, rule)) {
            Glyph::Timer
        } else if rules.iter().any(|rule| is_swapped(main, rule)) {
            Glyph::Toggle
        } else {
            Glyph::of(main)
        };
        Some(Self { glyph, is_once: main.flag("once"), is_conditional: main.has("if") })
    }

    /// A number below 64, which `patterns.wgsl` takes apart.
    pub fn code(self) -> u8 {
        self.glyph as u8 + 16 * u8::from(self.is_once) + 32 * u8::from(self.is_conditional)
    }
}

impl Glyph {
    fn of(rule: &Value) -> Self {
        let speed = rule.number("speed");
        match rule.text("action") {
            "play" if speed < 0.0 => Self::Backwards,
            "play" if speed == 0.0 => Self::Pause,
            "play" if speed < 1.0 => Self::Slow,
            "play" if speed > 1.0 => Self::FastForward,
            "pause" => Self::Pause,
            "reverse" => Self::Rewind,
            "reset" => Self::Reset,
            "toggle" => Self::Toggle,
            "show" => Self::Show,
            "hide" => Self::Hide,
            _ => Self::Play,
        }
    }
}

fn is_set_off_by_ball(rule: &Value) -> bool {
    !matches!(rule.text("when"), "start" | "end" | "rewound")
}

fn is_own_group(object: &Object, name: &str) -> bool {
    let Some(own) = object.get("group") else { return false };
    own.as_text() == Some(name) || own.as_list().iter().any(|group| group.as_text() == Some(name))
}

/// Whether `other` changes the same group again, some time after `main`.
fn is_undone_later(main: &Value, other: &Value) -> bool {
    other.text("group") == main.text("group") && other.number("delay") > main.number("delay")
}

/// Whether one event shows one group and hides another.
fn is_swapped(main: &Value, other: &Value) -> bool {
    let is_pair = matches!([main.text("action"), other.text("action")], ["show", "hide"] | ["hide", "show"]);
    is_pair && other.text("when") == main.text("when")
}

#[cfg(test)]
mod tests {
    use super::super::tests::view_of;
    use super::*;

    /// Of a switch that is in the group `own`, beside a member of `g`.
    fn face(rules: &[&str]) -> Option<SwitchFace> {
        let rules: Vec<_> = rules.iter().map(|keys| format!("{{ when = 'touch', {keys} }}")).collect();
        let text = format!("object = [{{ group = 'own', on = [{}] }}, {{ group = 'g' }}]", rules.join(", "));
        SwitchFace::of(&view_of(&text).stage.objects[0])
    }

    #[test]
    fn a_switch_shows_what_it_does_to_others() {
        let cases: [(&[&str], Glyph); 7] = [
            (&["action = 'play', group = 'g', delay = 2"], Glyph::Play),
            (&["action = 'play', group = 'g', speed = 3"], Glyph::FastForward),
            (&["action = 'play', group = 'g', speed = -1"], Glyph::Backwards),
            (&["action = 'play', group = 'own'", "action = 'reverse', group = 'g'"], Glyph::Rewind),
            (&["action = 'play', group = 'g'", "action = 'reverse', group = 'g', delay = 5"], Glyph::Timer),
            (&["action = 'show', group = 'g'", "action = 'hide', group = 'own'"], Glyph::Toggle),
            (&["action = 'hide', group = 'g'"], Glyph::Hide),
        ];
        for (rules, glyph) in cases {
            assert_eq!(face(rules).map(|face| face.glyph), Some(glyph), "{rules:?}");
        }
        assert_eq!(face(&[]), None);
        assert_eq!(face(&["action = 'reset', group = 'g', once = true, if.shown = 'g'"]).unwrap().code(), 54);
    }
}
