//! Turns the system's ways of ending a program into the game's own, which keep the last saves. A page has none.

#[cfg(target_os = "macos")]
mod macos;
mod requests;
#[cfg(unix)]
mod unix;
mod watch;
#[cfg(windows)]
mod windows;

use std::thread;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowCloseRequested};

use super::shared::Shared;
use super::storage::Storage;
use crate::game::FrameSystems;
use requests::REQUESTS;
use watch::{CHECK_INTERVAL, Order, Signal, Watch};

/// The exit status of a game that was told to stop, and had hung.
const HUNG: i32 = 1;

#[derive(Resource, Clone, Default)]
struct SharedWatch(Shared<Watch>);

/// Waits for the queued saves when the app is dropped with no last frame, as after a panic in the renderer.
struct FlushOnDrop(Storage);

impl Drop for FlushOnDrop {
    fn drop(&mut self) {
        self.0.flush();
    }
}

/// Its handlers are the whole process's. Add it after Bevy's plugins, to an app that has a [`Storage`].
pub fn plugin(app: &mut App) {
    let storage = app.world().resource::<Storage>().clone();
    app.insert_non_send(FlushOnDrop(storage));

    let watch = SharedWatch::default();
    app.insert_resource(watch.clone());
    // With no thread to hear them, the signals are left to end the process.
    if thread::Builder::new().name("Signals".into()).spawn(move || keep_watch(&watch)).is_err() {
        return;
    }
    app.add_systems(Update, obey.in_set(FrameSystems::Receive));
    #[cfg(unix)]
    unix::catch_signals();
    #[cfg(target_os = "macos")]
    macos::catch_quit();
    #[cfg(windows)]
    windows::catch_console_events();
}

fn keep_watch(watch: &SharedWatch) {
    loop {
        thread::sleep(CHECK_INTERVAL);
        let mut watch = watch.0.lock();
        if REQUESTS.interrupt.take() {
            watch.hear(Signal::Interrupt);
        }
        if REQUESTS.terminate.take() {
            watch.hear(Signal::Terminate);
        }
        if watch.check_for_hang() {
            // A hung thread may hold a lock that the usual way out needs.
            signal_hook::low_level::exit(HUNG);
        }
    }
}

fn obey(mut commands: Commands, watch: Res<SharedWatch>, windows: Query<Entity, With<PrimaryWindow>>) {
    let order = watch.0.lock().begin_frame();
    if order == Some(Order::Quit) {
        commands.write_message(AppExit::Success);
    } else if REQUESTS.close.take() || order == Some(Order::Close) {
        for window in &windows {
            commands.write_message(WindowCloseRequested { window });
        }
    }
}
