//! Work that is too slow for a frame. The desktop gives it to a thread, and a browser does a little of it in each frame.

#[cfg(any(web, test))]
mod budget;
#[cfg(not(web))]
mod desktop;
#[cfg(any(web, test))]
mod executor;
mod panicked;
mod urgency;
#[cfg(web)]
mod web;

use bevy::prelude::*;

#[cfg(not(web))]
use desktop::Running;
#[cfg(web)]
pub use executor::next_frame;
use panicked::TaskPanicked;
pub use urgency::TaskUrgency;
#[cfg(web)]
use web::Running;
#[cfg(web)]
pub use web::detach;

pub fn plugin(app: &mut App) {
    app.init_resource::<TaskUrgency>();
    #[cfg(web)]
    app.add_plugins(web::plugin);
}

/// Work in the background. Dropping it cancels work that has not begun, and discards the result of work that has.
/// In a browser that work also stops where it has paused.
pub struct Task<T>(Option<Running<T>>);

impl<T: Send + 'static> Task<T> {
    /// For work of a millisecond or so, such as reading a file. A browser does all of it within one frame.
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::pausing(async move || work())
    }

    /// For longer work, which awaits [`pause`](tiltway::pausing::pause) often. It must hold no lock while it does.
    pub fn pausing(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self(Some(Running::start(work)))
    }

    /// For work that waits for a server. A slow one then holds up no other kind of task.
    pub fn over_network(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self(Some(Running::start_over_network(work)))
    }

    /// Gives the result once, when the work is done. It never waits.
    pub fn poll(&mut self) -> Option<Result<T, TaskPanicked>> {
        let result = self.0.as_mut()?.poll()?;
        self.0 = None;
        Some(result)
    }

    /// Polls the task in `slot`, if there is one, and empties the slot when it is done.
    pub fn take_result(slot: &mut Option<Self>) -> Option<Result<T, TaskPanicked>> {
        let result = slot.as_mut()?.poll()?;
        *slot = None;
        Some(result)
    }
}
