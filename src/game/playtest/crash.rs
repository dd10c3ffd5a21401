//! A panic writes a report and says where it is: at once on standard error, and on the screen at the next start.

use std::backtrace::Backtrace;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::view::screenshot::{CapturedScreenshots, Screenshot};
use tiltway::playtest::Report;

use super::evidence::{Evidence, attach};
use super::{outbox, shown};
use crate::game::saves::Saves;
use crate::game::ui::Notices;

/// In the game's folder. It holds the path of a crash's report until the player has been told.
const MARKER: &str = "last-crash.txt";
/// How long a game that has panicked waits for its last picture.
const PATIENCE: Duration = Duration::from_secs(3);
/// A panic that comes sooner than this after another is only its echo.
const ECHO: Duration = Duration::from_secs(10);

/// Runs Bevy's main schedule, and outlives a panic in it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Guarded;

/// The latest panic's report, and when it was written. The game outlives one in a loader or a solver.
#[derive(Resource, Clone, Default)]
struct Crash(Arc<Mutex<Option<(Instant, Report)>>>);

impl Crash {
    fn report(&self) -> Option<Report> {
        Some(self.0.lock().ok()?.as_ref()?.1.clone())
    }
}

pub fn watch_for_crashes(app: &mut App) {
    let (saves, evidence) = (app.world().resource::<Saves>(), app.world().resource::<Evidence>().clone());
    let (folder, marker, crash, usual) = (outbox(saves), saves.home.join(MARKER), Crash::default(), panic::take_hook());
    app.insert_resource(crash.clone()).add_systems(Guarded, guard);
    app.main_mut().update_schedule = Some(Guarded.intern());
    panic::set_hook(Box::new(move |panic| {
        usual(panic);
        if let Ok(mut latest) = crash.0.lock()
            && latest.as_ref().is_none_or(|(written, _)| written.elapsed() > ECHO)
        {
            let report = write_report(panic, &evidence, &folder, &marker);
            *latest = Some((Instant::now(), report));
        }
    }));
}

fn write_report(panic: &PanicHookInfo, evidence: &Evidence, folder: &Path, marker: &Path) -> Report {
    let (mut report, message) = (evidence.report(), panic.payload_as_str().unwrap_or("no message"));
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    report.details.panic = Some(format!("{message}\nat {place}\n{}", Backtrace::force_capture()));
    let outcome = match report.write_into(folder) {
        Ok(path) => {
            _ = std::fs::write(marker, shown(&path));
            format!("Please send this report: {}", path.display())
        }
        Err(error) => format!("Its report could not be saved in {}: {error}", folder.display()),
    };
    _ = writeln!(std::io::stderr(), "Tiltway has crashed. {outcome}");
    report
}

/// After a panic the game is not run again. What it last showed is drawn once more, for the report's picture.
fn guard(world: &mut World, mut broken: Local<Option<(Instant, PathBuf)>>) {
    let Some((since, folder)) = &*broken else {
        let folder = outbox(world.resource());
        if panic::catch_unwind(AssertUnwindSafe(|| world.run_schedule(Main))).is_err() {
            *broken = Some((Instant::now(), folder));
            world.get_resource_mut::<Saves>().into_iter().for_each(|mut saves| saves.finish());
            world.spawn(Screenshot::primary_window());
        }
        return;
    };
    // The renderer panics in its turn unless the time that it sends is taken.
    _ = world.try_run_schedule(First);
    let picture = world.get_resource::<CapturedScreenshots>().and_then(|taken| taken.lock().ok()?.try_recv().ok());
    if picture.is_some() || since.elapsed() > PATIENCE {
        if let Some(((_, picture), mut report)) = picture.zip(world.resource::<Crash>().report()) {
            attach(picture, &mut report);
            _ = report.write_into(folder);
        }
        world.write_message(AppExit::error());
    }
}

pub fn tell_of_the_last(saves: Res<Saves>, mut notices: ResMut<Notices>) {
    let marker = saves.home.join(MARKER);
    if let Ok(path) = std::fs::read_to_string(&marker) {
        notices.tell(format!("Sorry: the game crashed last time. Please send this report: {path}"));
        _ = std::fs::remove_file(marker);
    }
}
