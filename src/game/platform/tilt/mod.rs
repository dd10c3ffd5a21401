//! The sensor that says how a phone is held. Only a browser has one.

#[cfg(not(web))]
mod desktop;
mod sensor;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::plugin;
pub use sensor::{Orientation, TiltSensor};
#[cfg(web)]
pub use web::plugin;
