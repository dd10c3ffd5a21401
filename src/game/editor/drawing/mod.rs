//! Drawing in the picture: shaping tracks and prisms by their handles, painting tiles, and wiring switches.
//!
//! These tools are offered the mouse before the rest of the picture is. The edits themselves are the library's.

mod brush_bar;
mod display;
mod gesture;
mod knobs;
mod lens;
mod painting;
mod shaping;
mod state;
mod tile_panel;
mod wiring;

pub use display::show_tools;
pub use state::Drawing;
