//! Everything that a player can ask for, and the contexts in which it is heard.

use bevy::prelude::*;
use leafwing_input_manager::Actionlike;
use serde::{Deserialize, Serialize};

#[derive(Actionlike, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    TiltForward,
    TiltBack,
    TiltLeft,
    TiltRight,
    Retry,
    Pause,
    Minimap,
    PartyButton,
    NextBall,
    SplitViews,
    Rewind,
    Slow,
    Save,
    Load,
    Accept,
    Cancel,
    Up,
    Down,
    Left,
    Right,
    PreviousPage,
    NextPage,
    PlayOrStop,
    ScrubBack,
    ScrubOn,
    StepBack,
    StepOn,
    Slower,
    Faster,
    Camera,
    TakeOver,
    FlyForward,
    FlyBack,
    FlyLeft,
    FlyRight,
    LookUp,
    LookDown,
    LookLeft,
    LookRight,
    #[actionlike(DualAxis)]
    MainStick,
    #[actionlike(DualAxis)]
    OtherStick,
}

use Action::*;

/// Forward, back, left and right.
pub type Cross = [Action; 4];
pub const TILT: Cross = [TiltForward, TiltBack, TiltLeft, TiltRight];
pub const FLY: Cross = [FlyForward, FlyBack, FlyLeft, FlyRight];
pub const LOOK: Cross = [LookUp, LookDown, LookLeft, LookRight];

const RUN: &[Action] = &[Retry, Pause];
const PRACTICE: &[Action] = &[Rewind, Slow, Save, Load];
const CHOOSING: &[Action] = &[Accept, Cancel, Up, Down, Left, Right];
const PAGING: &[Action] = &[PreviousPage, NextPage];
const TRANSPORT: &[Action] = &[PlayOrStop, ScrubBack, ScrubOn, StepBack, StepOn, Slower, Faster];
const RUN_VIEWER: &[Action] = &[Camera, TakeOver];
const MATCH_VIEWER: &[Action] = &[NextBall, SplitViews];

/// Every action that can be bound, under the headings that the settings show.
pub const GROUPS: [(&str, &[&[Action]]); 6] = [
    ("Rolling", &[&TILT, RUN, &[Minimap]]),
    ("Practice", &[PRACTICE]),
    ("Party", &[&[PartyButton], MATCH_VIEWER]),
    ("Menus", &[CHOOSING, PAGING]),
    ("Viewer", &[TRANSPORT, RUN_VIEWER]),
    ("Free camera", &[&FLY, &LOOK]),
];

/// Which actions an entity hears while it has the input.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputContext {
    #[default]
    Menu,
    Rolling,
    /// Rolling in a match, which has a button and no practice.
    Party,
    /// A menu over a run, which still hears the keys that go back into it.
    Card,
    Viewer,
    MatchViewer,
    /// A menu with text to type, so that only Enter, Escape and the arrows work it from the keyboard.
    Typing,
    /// No actions: the screen reads the keys themselves.
    Raw,
}

impl InputContext {
    /// Where one key is bound to two of these, the earlier wins.
    pub fn actions(self) -> impl Iterator<Item = Action> {
        let groups: &[&[Action]] = match self {
            Self::Menu => &[CHOOSING, PAGING],
            Self::Rolling => &[RUN, PRACTICE, &TILT, &[Minimap]],
            Self::Party => &[RUN, &TILT, &[Minimap, PartyButton]],
            Self::Card => &[CHOOSING, RUN, PRACTICE],
            Self::Viewer => &[&[Cancel], TRANSPORT, RUN_VIEWER, &FLY, &LOOK],
            Self::MatchViewer => &[&[Cancel], TRANSPORT, MATCH_VIEWER],
            Self::Typing => &[CHOOSING],
            Self::Raw => &[],
        };
        groups.iter().copied().flatten().copied()
    }

    /// Whether a ball is being steered.
    pub fn is_rolling(self) -> bool {
        matches!(self, Self::Rolling | Self::Party)
    }

    pub fn hears(self, action: Action) -> bool {
        self.actions().any(|own| own == action)
    }
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        GROUPS.into_iter().flat_map(|(_, groups)| groups).copied().flatten().copied()
    }

    /// Whether it only counts while it is held, so that a press need not wait its turn.
    pub fn is_continuous(self) -> bool {
        [TILT, FLY, LOOK].as_flattened().contains(&self)
            || matches!(self, PartyButton | Rewind | Slow | ScrubBack | ScrubOn)
    }

    pub fn repeats(self) -> bool {
        matches!(self, Up | Down | Left | Right | StepBack | StepOn)
    }

    pub fn label(self) -> &'static str {
        match self {
            TiltForward => "Tilt forward",
            TiltBack => "Tilt back",
            TiltLeft => "Tilt left",
            TiltRight => "Tilt right",
            Retry => "Retry",
            Pause => "Pause",
            Minimap => "Minimap",
            PartyButton => "Dash or wings",
            NextBall => "Next ball",
            SplitViews => "Views",
            Rewind => "Rewind",
            Slow => "Slow motion",
            Save => "Save state",
            Load => "Load state",
            Accept => "Choose",
            Cancel => "Back",
            Up => "Up",
            Down => "Down",
            Left => "Left",
            Right => "Right",
            PreviousPage => "Previous page",
            NextPage => "Next page",
            PlayOrStop => "Play or stop",
            ScrubBack => "Scrub back",
            ScrubOn => "Scrub on",
            StepBack => "Tick back",
            StepOn => "Tick on",
            Slower => "Slower",
            Faster => "Faster",
            Camera => "Camera",
            TakeOver => "Take over",
            FlyForward => "Fly forward",
            FlyBack => "Fly back",
            FlyLeft => "Fly left",
            FlyRight => "Fly right",
            LookUp => "Look up",
            LookDown => "Look down",
            LookLeft => "Look left",
            LookRight => "Look right",
            MainStick | OtherStick => "Stick",
        }
    }
}
