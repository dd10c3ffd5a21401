//! What a wire can do, and the rules that each choice is written as.

use crate::stage::edit::Data;

/// The seconds before a timed action is taken back.
const TIMER: f64 = 5.0;
const FAST: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play,
    PlayForAWhile,
    WhilePressed,
    Toggle,
    Reverse,
    Reset,
    Pause,
    FastForward,
    Show,
    ShowForAWhile,
    Hide,
}

/// How the ball sets a switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contact {
    Touch,
    Enter,
    Collect,
}

/// What an action needs of the objects that it is sent to, if it is to be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Needs {
    /// A motion, which waits until it is played.
    Motion,
    /// A motion that is played from the start of the run.
    RunningMotion,
    Hidden,
    Nothing,
}

/// What a rule has besides its event, its action and its group.
#[derive(Clone, Copy)]
pub(super) enum Extra {
    Timer,
    Fast,
}

impl Action {
    pub(super) const ALL: [Self; 11] = [
        Self::Play,
        Self::PlayForAWhile,
        Self::WhilePressed,
        Self::Toggle,
        Self::Reverse,
        Self::Reset,
        Self::Pause,
        Self::FastForward,
        Self::Show,
        Self::ShowForAWhile,
        Self::Hide,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Play => "Move",
            Self::PlayForAWhile => "Move for a while",
            Self::WhilePressed => "Move while pressed",
            Self::Toggle => "Toggle",
            Self::Reverse => "Move back",
            Self::Reset => "Reset",
            Self::Pause => "Stop",
            Self::FastForward => "Speed up",
            Self::Show => "Show",
            Self::ShowForAWhile => "Show for a while",
            Self::Hide => "Hide",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Play => "It waits, and then plays its motion",
            Self::PlayForAWhile => "It plays its motion, and goes back 5 s after the last press",
            Self::WhilePressed => "It plays its motion, and goes back when the ball leaves the switch",
            Self::Toggle => "Each press sends it the other way",
            Self::Reverse => "It runs its motion backwards, after another switch has moved it",
            Self::Reset => "It jumps back to where it began, after another switch has moved it",
            Self::Pause => "It moves from the start of the run, and stops where it is",
            Self::FastForward => "It moves from the start of the run, and then three times as fast",
            Self::Show => "It is not there until then",
            Self::ShowForAWhile => "It is there until 5 s after the last press",
            Self::Hide => "It is gone from then on",
        }
    }

    pub(super) fn needs(self) -> Needs {
        match self {
            Self::Play | Self::PlayForAWhile | Self::WhilePressed | Self::Toggle => Needs::Motion,
            Self::Reverse | Self::Reset => Needs::Motion,
            Self::Pause | Self::FastForward => Needs::RunningMotion,
            Self::Show | Self::ShowForAWhile => Needs::Hidden,
            Self::Hide => Needs::Nothing,
        }
    }

    pub(super) fn rules(self, contact: Contact, group: &str) -> Vec<Data> {
        let (press, release) = match contact {
            Contact::Touch => ("touch", "release"),
            Contact::Enter => ("enter", "exit"),
            Contact::Collect => ("collect", "collect"),
        };
        let now = |action| rule(press, action, group, None);
        let later = |action| rule(press, action, group, Some(Extra::Timer));
        match self {
            Self::Play => vec![now("play")],
            Self::PlayForAWhile => vec![now("play"), later("reverse")],
            Self::WhilePressed => vec![now("play"), rule(release, "reverse", group, None)],
            Self::Toggle => vec![now("toggle")],
            Self::Reverse => vec![now("reverse")],
            Self::Reset => vec![now("reset")],
            Self::Pause => vec![now("pause")],
            Self::FastForward => vec![rule(press, "play", group, Some(Extra::Fast))],
            Self::Show => vec![now("show")],
            Self::ShowForAWhile => vec![now("show"), later("hide")],
            Self::Hide => vec![now("hide")],
        }
    }

    /// Its rules in place of `old` ones, each with what was written by hand in the rule that it replaces.
    pub(super) fn rules_replacing(self, old: &[&Data], contact: Contact, group: &str) -> Vec<Data> {
        let old: Vec<_> = old.iter().copied().filter(|rule| !is_for_start(rule)).collect();
        let was_fast = Self::of(&old) == Some(Self::FastForward);
        let mut rules = self.rules(contact, group);
        for (index, (rule, old)) in rules.iter_mut().zip(&old).enumerate() {
            for (key, value) in old.entries() {
                let is_kept = match key.as_str() {
                    "if" | "once" => true,
                    // A second rule's delay is the timer of a choice that has one.
                    "delay" | "restart" => index == 0 || rule.get("delay").is_some(),
                    "speed" if was_fast && (self == Self::Play || *value == FAST.into()) => false,
                    "speed" => takes_speed(rule, value),
                    _ => false,
                };
                if is_kept {
                    put(rule, key, value);
                }
            }
        }
        if let Some(when) = old.first().and_then(|rule| rule.get("when")).filter(|_| self != Self::WhilePressed) {
            for rule in &mut rules {
                put(rule, "when", when);
            }
        }
        rules
    }

    /// The choice that some rules are, whatever their numbers and whatever has been added to them. Rules for the start
    /// of the run do not count.
    pub(super) fn of(rules: &[&Data]) -> Option<Self> {
        let rules: Vec<_> = rules.iter().filter(|rule| !is_for_start(rule)).collect();
        let is_like = |own: &Data, written: &Data| {
            let lacks = |key| own.get(key).is_some() && written.get(key).is_none();
            own.get("action") == written.get("action") && !lacks("delay") && !lacks("speed")
        };
        let alike = Self::ALL.into_iter().filter(|action| {
            let own = action.rules(Contact::Touch, "");
            own.len() == rules.len() && own.iter().zip(&rules).all(|(own, written)| is_like(own, written))
        });
        // The choice with the most keys accounts for the most of what is written.
        alike.max_by_key(|action| action.rules(Contact::Touch, "").iter().flat_map(Data::entries).count())
    }
}

pub(super) fn is_for_start(rule: &Data) -> bool {
    rule.get("when").and_then(Data::as_text) == Some("start")
}

fn takes_speed(rule: &Data, speed: &Data) -> bool {
    match rule.get("action").and_then(Data::as_text) {
        Some("play") => true,
        Some("reverse" | "toggle") => speed.as_number().is_none_or(|speed| speed > 0.0),
        _ => false,
    }
}

fn put(table: &mut Data, key: &str, value: &Data) {
    let Data::Table(entries) = table else { return };
    match entries.iter_mut().find(|(own, _)| own == key) {
        Some((_, own)) => *own = value.clone(),
        None => entries.push((key.into(), value.clone())),
    }
}

pub(super) fn rule(when: &str, action: &str, group: &str, extra: Option<Extra>) -> Data {
    let mut keys = vec![("when", when.into()), ("action", action.into()), ("group", group.into())];
    match extra {
        Some(Extra::Timer) => keys.extend([("delay", TIMER.into()), ("restart", Data::Flag(true))]),
        Some(Extra::Fast) => keys.push(("speed", FAST.into())),
        None => {}
    }
    Data::table(keys)
}
