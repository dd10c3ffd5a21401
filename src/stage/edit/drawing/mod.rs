//! The edits that are made by drawing in the editor's picture: shaping tracks and prisms, painting tiles and wiring
//! switches. Only the game needs them, and they may change in any release.
//!
//! A drag makes its edit afresh from the text that it began with. So each type here is made once, from the stage that
//! this text loads as, and is given the whole of the drag so far.

mod action;
mod anchor;
mod bend;
mod dock;
mod growth;
mod handle;
mod legend;
mod prism;
mod rows;
mod shape;
mod target;
mod ties;
mod tiles;
mod track;
mod wires;

pub use action::Action;
pub use dock::{Dock, docks};
pub use handle::{Freedom, Grasp, Handle, Steps};
pub use legend::{LegendEntry, add_to_legend, can_be_a_tile, legend};
pub use rows::Cell;
pub use shape::ShapeGrip;
pub use target::Target;
pub use tiles::TileMap;

pub use wires::{Link, Switch};
