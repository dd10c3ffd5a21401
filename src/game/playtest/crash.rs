//! A panic or a GPU error writes a report, and says where it is: on standard error, and on screen at the next start.

use std::backtrace::Backtrace;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::Path;
use std::time::Duration;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::view::screenshot::{CapturedScreenshots, Screenshot};
use tiltway::pausing::run_through;
use tiltway::playtest::Report;

use super::evidence::SharedEvidence;
use super::inbox::spool_report;
use crate::game::online::Online;
use crate::game::platform::awake::is_wake_lock_thread;
use crate::game::platform::screenshot::attach_picture;
use crate::game::platform::{Instant, Shared, Storage, announce_crash};
use crate::game::saves::Saves;
use crate::game::toast::Toast;

/// How long a game that has panicked waits for its last picture.
const PATIENCE: Duration = Duration::from_secs(3);
/// A panic that comes sooner than this after another is taken to be caused by it, and gets no report of its own.
const KNOCK_ON_TIME: Duration = Duration::from_secs(10);

/// Runs Bevy's main schedule, and outlives a panic in it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct GuardedMain;

/// The game outlives a panic in background work, so there may be several in its life.
#[derive(Resource, Clone, Default)]
struct LatestCrash(Shared<Option<Crash>>);

struct Crash {
    at: Instant,
    report: Report,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(gpu_error_plugin);
    let latest = app.world().resource::<LatestCrash>().clone();
    app.add_systems(GuardedMain, run_guarded);
    app.main_mut().update_schedule = Some(GuardedMain.intern());

    let storage = app.world().resource::<Storage>().clone();
    let evidence = app.world().resource::<SharedEvidence>().clone();
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_wake_lock_thread() && !tiltway::sound::is_decoding() {
            usual_hook(panic);
            latest.report(describe_panic(panic), &evidence, &storage);
        }
    }));
}

/// The part of [`plugin`] that is the app's own, and not the whole process's.
pub fn gpu_error_plugin(app: &mut App) {
    app.init_resource::<LatestCrash>();
    app.insert_resource(RenderErrorHandler(quit_on_gpu_error));
}

impl LatestCrash {
    fn report(&self, cause: String, evidence: &SharedEvidence, storage: &Storage) {
        let mut latest = self.0.lock();
        if latest.as_ref().is_none_or(|crash| crash.at.elapsed() > KNOCK_ON_TIME) {
            let report = write_report(cause, evidence, storage);
            *latest = Some(Crash { at: Instant::now(), report });
        }
    }
}

/// Bevy calls it after a frame, and runs no other once the game is to exit. So it runs the frame's end again, to save.
fn quit_on_gpu_error(error: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    let cause = format!("GPU error ({:?}): {}", error.ty, error.description);
    world.resource::<LatestCrash>().report(cause, world.resource(), world.resource());
    world.write_message(AppExit::error());
    // A panic in that schedule may have taken it out of the world.
    _ = world.try_run_schedule(Last);
    RenderErrorPolicy::StopRendering
}

fn describe_panic(panic: &PanicHookInfo) -> String {
    let message = panic.payload_as_str().unwrap_or("no message");
    let location = panic.location().map(ToString::to_string).unwrap_or_default();
    format!("{message}\nat {location}\n{}", Backtrace::force_capture())
}

fn write_report(cause: String, evidence: &SharedEvidence, storage: &Storage) -> Report {
    let mut report = run_through(evidence.snapshot().into_report());
    report.details.panic = Some(cause);
    announce_crash(storage.write_report(&report), storage);
    report
}

/// After a panic the game is not run again. What it last showed is drawn once more, for the report's picture.
///
/// It takes the whole world because it runs every other system.
fn run_guarded(world: &mut World, mut crashed_at: Local<Option<Instant>>) {
    if let Some(crashed_at) = *crashed_at {
        wait_for_last_picture(world, crashed_at);
        return;
    }
    if panic::catch_unwind(AssertUnwindSafe(|| world.run_schedule(Main))).is_err() {
        *crashed_at = Some(Instant::now());
        world.resource_mut::<Saves>().retry_unsaved_records();
        world.resource::<Storage>().flush();
        world.spawn(Screenshot::primary_window());
    }
}

fn wait_for_last_picture(world: &mut World, crashed_at: Instant) {
    // The renderer sends the time to the main world in each frame, and panics too unless `First` takes it.
    _ = world.try_run_schedule(First);
    let captured = world.get_resource::<CapturedScreenshots>().and_then(|taken| taken.lock().ok()?.try_recv().ok());
    if captured.is_none() && crashed_at.elapsed() <= PATIENCE {
        return;
    }
    let report = world.resource::<LatestCrash>().0.lock().as_ref().map(|crash| crash.report.clone());
    if let Some((_, picture)) = captured
        && let Some(mut report) = report
    {
        attach_picture(picture, &mut report);
        _ = world.resource::<Storage>().write_report(&report);
    }
    world.write_message(AppExit::error());
}

pub(super) fn tell_of_last_crash(online: Res<Online>, storage: Res<Storage>, mut commands: Commands) {
    let Some(path) = storage.take_crash_mark() else { return };
    let request = format!("Sorry: the game crashed last time. Please send this report: {path}");
    let Some(server) = online.account().inbox.clone() else {
        commands.trigger(Toast::new(request));
        return;
    };
    storage.queue(move |storage, replies| {
        let report = storage.read_report(Path::new(Path::new(&path).file_name().unwrap_or_default()));
        if report.is_ok_and(|report| spool_report(&report, storage, replies).is_ok()) {
            replies
                .notify(format!("Sorry: the game crashed last time. Its report is on its way to {}.", server.host()));
        } else {
            replies.notify(request);
        }
    });
}
