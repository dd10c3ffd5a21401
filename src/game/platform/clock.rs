//! Real time. The simulation never reads it: a run only counts ticks.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use jiff::Timestamp;
pub use web_time::Instant;
use web_time::SystemTime;

/// After a longer frame, menus and countdowns go on from where they were rather than leap.
const LONGEST_STEP: f64 = 0.25;

/// The time that this frame stands for.
#[derive(SystemParam)]
pub struct FrameClock<'w>(Res<'w, Time<Real>>);

impl FrameClock<'_> {
    /// The seconds since the last frame.
    pub fn seconds(&self) -> f64 {
        self.0.delta_secs_f64().min(LONGEST_STEP)
    }
}

/// Microseconds since the start of 1970.
pub fn unix_microseconds() -> u128 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros()
}

pub fn now() -> Timestamp {
    Timestamp::from_microsecond(unix_microseconds() as i64).unwrap_or_default()
}
