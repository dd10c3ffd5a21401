//! What the player has chosen, and putting it into effect.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy::window::{PresentMode, PrimaryWindow};
use serde::{Deserialize, Serialize};
use tiltway::camera::USUAL_TILT_SHARE;
use tiltway::playtest::Tester;
use tiltway::save::SaveDocument;

use crate::game::FrameSystems;
use crate::game::input::{Bindings, InputSettings, Stick};
use crate::game::platform::{FrameCap, display};

pub const FRACTION: RangeInclusive<f32> = 0.0..=1.0;
pub const DEAD_ZONE: RangeInclusive<f32> = 0.0..=0.4;
pub const CURVE: RangeInclusive<f32> = 1.0..=3.0;
pub const FIELD_OF_VIEW: RangeInclusive<f32> = 45.0..=100.0;
pub const GAME_SPEED: RangeInclusive<f32> = 0.5..=1.0;
/// The game slows down below 10 frames a second.
const FRAME_CAP: RangeInclusive<u32> = 10..=1000;

pub fn plugin(app: &mut App) {
    app.init_resource::<Quality>();
    app.init_resource::<Comfort>();
    app.add_systems(Update, apply.run_if(resource_changed::<Settings>).in_set(FrameSystems::Follow));
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// An index into the view's list of balls, or None for the ball of each stage's world.
    pub ball: Option<usize>,
    /// The ball that was chosen before medals opened the characters. It stays open.
    pub kept_ball: Option<usize>,
    pub ghost: GhostChoice,
    /// Whether the player's best run rolls as well as that ghost.
    pub best_ghost_too: bool,
    pub hints: bool,
    pub more_time: bool,
    pub game_speed: f32,
    pub open_all_stages: bool,
    pub stick: Stick,
    /// Whether a pad shakes when its ball is hit.
    pub rumble: bool,
    pub bindings: Bindings,
    /// None until the player chooses one.
    pub quality: Option<Quality>,
    pub fullscreen: bool,
    pub vsync: bool,
    /// The most frames in a second.
    pub frame_cap: Option<u32>,
    pub minimap: MinimapZoom,
    pub comfort: Comfort,
    pub text_size: TextSize,
    pub volume: f32,
    pub music_volume: f32,
    pub effects_volume: f32,
    pub playtest: Consent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GhostChoice {
    Off,
    Best,
    Proof,
    /// The easiest medal that is not won yet.
    Next,
    Bronze,
    Silver,
    Gold,
    Author,
}

impl GhostChoice {
    pub const NAMED: [(Self, &str); 8] = [
        (Self::Next, "Next medal"),
        (Self::Bronze, "Bronze"),
        (Self::Silver, "Silver"),
        (Self::Gold, "Gold"),
        (Self::Author, "Author"),
        (Self::Best, "My best"),
        (Self::Proof, "Example run"),
        (Self::Off, "Off"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextSize {
    Small,
    Normal,
    Large,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MinimapZoom {
    Off,
    Near,
    Far,
}

impl MinimapZoom {
    pub const NAMED: [(Self, &str); 3] = [(Self::Off, "Off"), (Self::Near, "Near"), (Self::Far, "Far")];
}

/// How much work goes into the picture. The resource is the one in use, which may have come from the command line.
#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Low,
    Medium,
    #[default]
    High,
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comfort {
    /// Vertical, in degrees.
    pub field_of_view: f32,
    /// The fraction of the lean by which the stage is drawn tilted.
    pub drawn_tilt: f32,
    /// Stills the sky and the scenery, and leaves out sparks, dust, confetti and the signs of speed.
    pub reduced_motion: bool,
}

impl Default for Comfort {
    fn default() -> Self {
        Self { field_of_view: 60.0, drawn_tilt: USUAL_TILT_SHARE as f32, reduced_motion: false }
    }
}

/// Whether the player has agreed to a playtest log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Consent {
    pub keeps_log: bool,
    /// None until the first time that they are asked.
    pub tester: Option<Tester>,
}

impl Consent {
    /// Who to log for, if anyone.
    pub fn tester(&self) -> Option<&Tester> {
        self.tester.as_ref().filter(|_| self.keeps_log)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ball: None,
            kept_ball: None,
            ghost: GhostChoice::Next,
            best_ghost_too: false,
            hints: true,
            more_time: false,
            game_speed: 1.0,
            open_all_stages: false,
            stick: default(),
            rumble: true,
            bindings: default(),
            quality: None,
            fullscreen: false,
            vsync: true,
            frame_cap: None,
            minimap: MinimapZoom::Near,
            comfort: default(),
            text_size: TextSize::Normal,
            volume: 1.0,
            music_volume: 0.8,
            effects_volume: 1.0,
            playtest: default(),
        }
    }
}

impl Settings {
    /// Brings what was typed into the file by hand back into range.
    pub fn clamped(mut self) -> Self {
        for (value, range) in [
            (&mut self.game_speed, GAME_SPEED),
            (&mut self.stick.dead_zone, DEAD_ZONE),
            (&mut self.stick.curve, CURVE),
            (&mut self.comfort.field_of_view, FIELD_OF_VIEW),
            (&mut self.comfort.drawn_tilt, FRACTION),
            (&mut self.volume, FRACTION),
            (&mut self.music_volume, FRACTION),
            (&mut self.effects_volume, FRACTION),
        ] {
            *value = value.clamp(*range.start(), *range.end());
        }
        self.frame_cap =
            self.frame_cap.filter(|&cap| cap > 0).map(|cap| cap.clamp(*FRAME_CAP.start(), *FRAME_CAP.end()));
        self
    }
}

impl SaveDocument for Settings {
    const NAME: &'static str = "settings";
    const FORMAT: u32 = 3;

    fn absorb(&mut self, newer: &Self) {
        self.clone_from(newer);
    }

    fn migrate(&mut self, from_format: u32) {
        if from_format <= 1 {
            self.kept_ball = self.ball;
            // Format 1 stored this as its default, so it need not have been chosen.
            if self.ghost == GhostChoice::Best {
                self.ghost = GhostChoice::Next;
                self.best_ghost_too = true;
            }
        }
    }
}

fn apply(
    settings: Res<Settings>,
    mut input: ResMut<InputSettings>,
    mut comfort: ResMut<Comfort>,
    mut frame_cap: ResMut<FrameCap>,
    mut windows: Query<&mut Window, With<PrimaryWindow>>,
) {
    input.set_if_neq(InputSettings { bindings: settings.bindings.clone(), stick: settings.stick });
    comfort.set_if_neq(settings.comfort);
    frame_cap.set_if_neq(FrameCap(settings.frame_cap));
    for mut window in &mut windows {
        display::fill_screen(&mut window, settings.fullscreen);
        // Every display has these two modes.
        window.present_mode = if settings.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    }
}
