//! The touchscreen as a pad: a stick under each thumb, buttons on the screen, and the tilt of the phone itself.
//!
//! Only the menu kit knows what a finger has landed on, so it tells the [`Touchscreen`] what each is doing.

use bevy::prelude::*;

use super::action::{Action, InputContext};
use super::controls::{Controls, Device, InputSettings, Reading, StickRole};
use super::phone_tilt::Attitude;
use crate::game::platform::phone::Handset;
use crate::game::platform::tilt::TiltSensor;

/// The logical pixels from a stick's base to a full push.
pub const THUMB_REACH: f32 = 56.0;
/// How many logical pixels a finger may slide and still be tapping.
pub const TAP_SLIDE: f32 = 12.0;

#[derive(Resource, Default)]
pub struct Touchscreen {
    /// The actions whose buttons are held in this frame.
    pub held: Vec<Action>,
    /// Of those with one role, the first is the one that counts.
    thumbs: Vec<ThumbStick>,
    /// Whether a finger has landed in this frame.
    has_landing: bool,
    has_been_used: bool,
    /// The attitude of the phone that does not steer. With none, the next is taken.
    level: Option<Attitude>,
}

/// A stick that appears where a thumb lands. Its places are in the window's logical pixels.
#[derive(Clone, Copy)]
pub struct ThumbStick {
    pub base: Vec2,
    pub tip: Vec2,
    finger: u64,
    role: StickRole,
    has_slid: bool,
}

impl Touchscreen {
    /// A finger has landed, on anything.
    pub fn land(&mut self) {
        self.has_landing = true;
        self.has_been_used = true;
    }

    pub fn add_thumb(&mut self, finger: u64, position: Vec2, role: StickRole) {
        self.thumbs.push(ThumbStick { base: position, tip: position, finger, role, has_slid: false });
    }

    /// The base follows a thumb that goes too far, so that coming back acts at once.
    pub fn move_thumb(&mut self, finger: u64, position: Vec2) {
        let Some(index) = self.thumbs.iter().position(|thumb| thumb.finger == finger) else { return };
        let thumb = &mut self.thumbs[index];
        thumb.tip = position;
        thumb.base = position - (position - thumb.base).clamp_length_max(THUMB_REACH);
        // A finger takes the stick by sliding, so one that rests on the glass or misses a button never does.
        if !thumb.has_slid && thumb.base.distance(position) > TAP_SLIDE {
            thumb.has_slid = true;
            self.thumbs[..=index].rotate_right(1);
        }
    }

    /// Says whether it only tapped.
    pub fn remove_thumb(&mut self, finger: u64) -> bool {
        let has_tapped = self.thumbs.iter().any(|thumb| thumb.finger == finger && !thumb.has_slid);
        self.thumbs.retain(|thumb| thumb.finger != finger);
        has_tapped
    }

    /// Makes the way that the phone is held now the one that does not steer.
    pub fn recentre(&mut self) {
        self.level = None;
    }

    /// While the phone's tilt steers, a thumb is a stick only once it has slid.
    pub fn stick(&self, role: StickRole) -> Option<ThumbStick> {
        let counts = |thumb: &&ThumbStick| thumb.role == role && (thumb.has_slid || self.level.is_none());
        self.thumbs.iter().find(counts).copied()
    }
}

impl ThumbStick {
    fn push(self) -> Vec2 {
        (self.tip - self.base) * Vec2::new(1.0, -1.0) / THUMB_REACH
    }
}

/// On a phone, the first screen is already for fingers.
pub(super) fn begin_with_touch(handset: Res<Handset>, mut controls: ResMut<Controls>) {
    if handset.is_handheld {
        controls.latest = Device::Touch;
        controls.steering = Device::Touch;
    }
}

pub(super) fn read_touchscreen(
    mut screen: ResMut<Touchscreen>,
    mut sensor: ResMut<TiltSensor>,
    mut controls: ResMut<Controls>,
    settings: Res<InputSettings>,
    handset: Res<Handset>,
) {
    controls.has_finger_landed = std::mem::take(&mut screen.has_landing);
    if controls.has_finger_landed {
        controls.latest = Device::Touch;
        controls.steering = Device::Touch;
    }

    sensor.is_wanted = settings.stick.phone_tilt && handset.is_handheld;
    let is_in_run = controls.context.is_rolling() || controls.context == InputContext::Card;
    let attitude = sensor.orientation.filter(|_| sensor.is_wanted && is_in_run).map(Attitude::of);
    screen.level = attitude.map(|attitude| screen.level.unwrap_or(attitude));
    controls.is_phone_tilting = attitude.is_some();
    let tilt = attitude.zip(screen.level).map(|(attitude, level)| attitude.push(level));

    if screen.has_been_used || handset.is_handheld {
        let [main, other] = [StickRole::Main, StickRole::Other].map(|role| screen.stick(role).map(ThumbStick::push));
        let sticks = [main.or(tilt), other].map(|push| settings.stick.shape(push.unwrap_or_default()));
        controls.readings.push(Reading { device: Device::Touch, held: screen.held.clone(), sticks });
    }
}
