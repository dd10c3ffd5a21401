//! What the player has chosen, and putting it into effect.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};
use serde::{Deserialize, Serialize};
use tiltway::save::Document;

use super::input::{Bindings, Stick};
use super::playtest::Consent;
use super::view::{self, Comfort, Quality};

pub const SHARE: RangeInclusive<f32> = 0.0..=1.0;
pub const DEAD_ZONE: RangeInclusive<f32> = 0.0..=0.4;
pub const CURVE: RangeInclusive<f32> = 1.0..=3.0;
pub const FIELD_OF_VIEW: RangeInclusive<f32> = 45.0..=100.0;
pub const GAME_SPEED: RangeInclusive<f32> = 0.5..=1.0;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, apply.run_if(resource_changed::<Settings>).before(view::Drawing));
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub ball: Option<usize>,
    pub ghost: GhostChoice,
    pub hints: bool,
    pub more_time: bool,
    pub game_speed: f32,
    pub open_all_stages: bool,
    pub stick: Stick,
    pub bindings: Bindings,
    /// None until the player chooses one.
    pub quality: Option<Quality>,
    pub fullscreen: bool,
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
}

impl GhostChoice {
    pub const NAMED: [(Self, &str); 3] = [(Self::Off, "Off"), (Self::Best, "My best"), (Self::Proof, "Stage's proof")];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextSize {
    Small,
    Normal,
    Large,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ball: None,
            ghost: GhostChoice::Best,
            hints: true,
            more_time: false,
            game_speed: 1.0,
            open_all_stages: false,
            stick: default(),
            bindings: default(),
            quality: None,
            fullscreen: false,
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
    pub fn tamed(mut self) -> Self {
        for (value, range) in [
            (&mut self.game_speed, GAME_SPEED),
            (&mut self.stick.dead_zone, DEAD_ZONE),
            (&mut self.stick.curve, CURVE),
            (&mut self.comfort.field_of_view, FIELD_OF_VIEW),
            (&mut self.comfort.drawn_tilt, SHARE),
            (&mut self.volume, SHARE),
            (&mut self.music_volume, SHARE),
            (&mut self.effects_volume, SHARE),
        ] {
            *value = value.clamp(*range.start(), *range.end());
        }
        self.ball = self.ball.filter(|&ball| ball < view::balls().len());
        self
    }
}

impl Document for Settings {
    const NAME: &'static str = "settings";
    const FORMAT: u32 = 1;

    fn absorb(&mut self, newer: &Self) {
        self.clone_from(newer);
    }
}

fn apply(settings: Res<Settings>, mut comfort: ResMut<Comfort>, mut windows: Query<&mut Window, With<PrimaryWindow>>) {
    comfort.set_if_neq(settings.comfort);
    let borderless = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    for mut window in &mut windows {
        window.mode = if settings.fullscreen { borderless } else { WindowMode::Windowed };
    }
}
