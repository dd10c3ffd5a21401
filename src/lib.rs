//! Tiltway without an engine: stages, the ball's physics, replays, and the solver that proves stages.
//!
//! The simulation is deterministic. The same stage and inputs give the same run, to the bit, on every platform. To use
//! it without Bevy, depend on this package with `default-features = false`.
//!
//! # Load a stage
//!
//! A [`Stage`](stage::Stage) is read from TOML, and never changes after that. It comes from any
//! [`Files`](source::Files): the [`Disk`](source::Disk), a [`Pack`](pack::Pack) or, as here, memory. The error lists
//! every mistake with its line and column. The later examples all play this stage.
//!
//! ```
//! use std::path::Path;
//!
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
//! assert_eq!(stage.name, "Runway");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Step a run
//!
//! A [`State`](sim::State) holds all that changes, so a clone of it is a saved game. [`step`](sim::step) advances it by
//! one tick, 1/120 s, with one [`Input`](sim::Input): the stick, and the heading of the camera in degrees.
//!
//! ```
//! use tiltway::math::DVec2;
//! use tiltway::sim::{Input, Outcome, State, step};
//! # let text = "format = 1\nname = 'Runway'\nstart.position = [0, 0.5, -1]\nobject = [\
//! #   { id = 'road', shape.track.path = [{ straight = 20 }] }, { parent = 'road', at = 18, goal.model = 'gate' }]";
//! # let files = tiltway::source::Memory([("runway.toml".into(), text.into())].into());
//! # let stage = tiltway::stage::Stage::load(&files, "runway.toml".as_ref())?;
//!
//! let forward = Input::new(DVec2::Y, 0.0);
//! let mut state = State::new(&stage);
//! while state.ending().is_none() {
//!     step(&stage, &mut state, forward);
//! }
//! assert_eq!(state.ending().map(|ending| ending.outcome), Some(Outcome::Goal));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Record it
//!
//! Show each step to a [`Recorder`](replay::Recorder), and it gives a [`Replay`](replay::Replay). That can be written
//! to a file which `tiltway watch` plays.
//!
//! ```
//! use tiltway::math::DVec2;
//! use tiltway::replay::{Recorder, Replay};
//! use tiltway::sim::{Input, State, step};
//! # let text = "format = 1\nname = 'Runway'\nstart.position = [0, 0.5, -1]\nobject = [\
//! #   { id = 'road', shape.track.path = [{ straight = 20 }] }, { parent = 'road', at = 18, goal.model = 'gate' }]";
//! # let files = tiltway::source::Memory([("runway.toml".into(), text.into())].into());
//! # let stage = tiltway::stage::Stage::load(&files, "runway.toml".as_ref())?;
//!
//! let forward = Input::new(DVec2::Y, 0.0);
//! let mut state = State::new(&stage);
//! let mut recorder = Recorder::new(&stage);
//! while state.ending().is_none() {
//!     step(&stage, &mut state, forward);
//!     recorder.record(forward, &state);
//! }
//! let bytes = recorder.replay(&state).to_bytes();
//! assert_eq!(Replay::from_bytes(&bytes)?.header.time, state.time());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Verify a replay
//!
//! [`Replay::verify`](replay::Replay::verify) simulates the inputs again. It fails unless the run is all that the
//! replay's header claims.
//!
//! ```
//! use tiltway::math::DVec2;
//! use tiltway::replay::{Marks, Replay};
//! use tiltway::sim::Input;
//! # let text = "format = 1\nname = 'Runway'\nstart.position = [0, 0.5, -1]\nobject = [\
//! #   { id = 'road', shape.track.path = [{ straight = 20 }] }, { parent = 'road', at = 18, goal.model = 'gate' }]";
//! # let files = tiltway::source::Memory([("runway.toml".into(), text.into())].into());
//! # let stage = tiltway::stage::Stage::load(&files, "runway.toml".as_ref())?;
//!
//! let inputs = std::iter::repeat_n(Input::new(DVec2::Y, 0.0), 1200);
//! let mut replay = Replay::of_inputs(&stage, inputs, Marks::default());
//! let end = replay.verify(&stage)?;
//! assert_eq!(end.time(), replay.header.time);
//!
//! replay.header.time -= 1.0;
//! assert!(replay.verify(&stage).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Solve a stage
//!
//! [`solve`](solver::solve) searches for a run that wins, and gives it as a replay. The closure is told of the
//! progress, and stops the search by returning `false`.
//!
//! ```
//! use tiltway::sim::Outcome;
//! use tiltway::solver::{Request, solve};
//! # let text = "format = 1\nname = 'Runway'\nstart.position = [0, 0.5, -1]\nobject = [\
//! #   { id = 'road', shape.track.path = [{ straight = 20 }] }, { parent = 'road', at = 18, goal.model = 'gate' }]";
//! # let files = tiltway::source::Memory([("runway.toml".into(), text.into())].into());
//! # let stage = tiltway::stage::Stage::load(&files, "runway.toml".as_ref())?;
//!
//! // A budget in ticks gives the same result on any machine.
//! let mut request = Request::default();
//! request.seconds = None;
//! request.ticks = Some(1_000_000);
//! let replay = solve(&stage, &request, &mut |_progress| true).expect("the road is straight");
//! assert_eq!(replay.header.outcome, Some(Outcome::Goal));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Which module to read
//!
//! | To | Read |
//! |---|---|
//! | do all of the above | [`stage`], [`source`], [`sim`], [`replay`], [`solver`], [`math`] |
//! | play several balls at once | [`party`] |
//! | work with the other kinds of file | [`course`], [`pack`], [`playtest`], [`save`] |
//! | draw a stage, or follow the ball | [`geometry`], [`scene`], [`camera`], [`map`] |
//! | look into the physics, or test it on your own stages | [`physics`], [`soak`] |
//!
//! Three more modules serve the game itself, and are left out of these pages: `home` is its data folder, `mechanics` has
//! each mechanic's values as a type, and `sound` makes its music and effects. They keep working, as all on these pages
//! does. A renamed item keeps its old name as a deprecated alias.
//!
//! The modules `disk`, `pausing` and `proving`, and the `async` functions, such as the `*_pausing` twins, are left out
//! too. They are the game's own plumbing, and may change in any release. So may a hidden item whose comment says so.

pub mod camera;
pub mod course;
mod deprecated;
#[doc(hidden)]
pub mod disk;
pub mod geometry;
#[doc(hidden)]
pub mod home;
pub mod map;
pub mod math;
#[doc(hidden)]
pub mod mechanics;
pub mod pack;
pub mod party;
#[doc(hidden)]
pub mod pausing;
pub mod physics;
pub mod playtest;
#[doc(hidden)]
pub mod proving;
pub mod replay;
pub mod save;
pub mod scene;
pub mod sim;
pub mod soak;
pub mod solver;
#[doc(hidden)]
pub mod sound;
pub mod source;
pub mod stage;
