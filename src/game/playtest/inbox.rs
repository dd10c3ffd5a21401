//! Spools reports and the log for a server's inbox, while the tester agrees to that.

use std::io;

use bevy::prelude::*;
use tiltway::playtest::Report;

use crate::game::FrameSystems;
use crate::game::online::{ItemSpooled, Online};
use crate::game::platform::{FrameClock, Replies, Storage};

/// Seconds from one batch of the log to the next. What a session leaves over goes as the next begins.
const BATCH_SECONDS: f64 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, spool_log.in_set(FrameSystems::Save));
}

/// The log so far goes with it. Run it in a job.
pub fn spool_report(report: &Report, storage: &Storage, replies: &mut Replies) -> io::Result<()> {
    storage.spool().close_log()?;
    storage.spool().add_report(report)?;
    replies.trigger(ItemSpooled);
    Ok(())
}

fn spool_log(online: Res<Online>, storage: Res<Storage>, clock: FrameClock, mut seconds_left: Local<f64>) {
    *seconds_left -= clock.seconds();
    if *seconds_left > 0.0 || online.account().inbox.is_none() {
        return;
    }
    *seconds_left = BATCH_SECONDS;
    storage.queue(|storage, replies| match storage.spool().close_log() {
        Ok(false) => {}
        Ok(true) => replies.trigger(ItemSpooled),
        Err(error) => replies.notify(format!("The playtest log cannot be kept for the server: {error}.")),
    });
}
