//! Tiltway without an engine: stages, the ball's physics, replays, and the solver that proves stages.
//!
//! ```
//! use std::path::Path;
//!
//! use tiltway::math::DVec2;
//! use tiltway::sim::{Input, Outcome, State, step};
//! use tiltway::source::Memory;
//! use tiltway::stage::Stage;
//!
//! let text = r#"
//! format = 1
//! name = "Runway"
//! start.position = [0, 0.5, -1]
//! object = [
//!   { id = "road", shape.track.path = [{ straight = 20 }] },
//!   { parent = "road", at = 18, goal.model = "gate" },
//! ]"#;
//! let files = Memory([("runway.toml".into(), text.into())].into());
//! let stage = Stage::load(&files, Path::new("runway.toml"))?;
//! let mut state = State::new(&stage);
//! while state.ending().is_none() {
//!     step(&stage, &mut state, Input::new(DVec2::Y, 0.0));
//! }
//! assert_eq!(state.ending().map(|ending| ending.outcome), Some(Outcome::Goal));
//! # Ok::<(), tiltway::source::Problems>(())
//! ```

pub mod camera;
pub mod course;
mod deprecated;
pub mod geometry;
pub mod home;
pub mod map;
pub mod math;
mod mechanics;
pub mod pack;
pub mod physics;
pub mod playtest;
pub mod replay;
pub mod save;
pub mod scene;
pub mod sim;
pub mod soak;
pub mod solver;
pub mod sound;
pub mod source;
pub mod stage;
