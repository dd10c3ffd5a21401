//! Files that come in, by a drop, a chooser or a link, and files that go out to the player.

#[cfg(any(web, test))]
mod browser_paths;
#[cfg(not(web))]
mod desktop;
mod messages;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::*;
pub use messages::{ChooseFiles, FilesArrived};
#[cfg(web)]
pub use web::*;

/// Whether the player can look in the game's folders. If not, a file reaches them only as a download.
pub const HAS_FOLDERS: bool = cfg!(not(web));
