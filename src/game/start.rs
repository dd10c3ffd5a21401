//! Puts the game together, and starts it.

use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::replay::Replay;
use tiltway::stage::Stage;

use super::json_events::JsonEvents;
use super::launch::{self, LaunchError, WindowOptions};
use super::library::{self, Library, StageEntry, StagedRecording};
use super::platform::{self, Storage};
use super::play::{self, ReplayViewer, TimeTrial};
use super::screens::{self, Invitation, Loading, Navigation, PlaytestingPage, Title};
use super::settings::{self, Settings};
use super::{audio, editor, input, online, overlay, playtest, save_archive, saves, ui, view};
use crate::shipped::BUILD;

/// What the window opens on.
#[cfg_attr(web, expect(dead_code, reason = "a page opens on the title, and a link opens its screen over that"))]
pub enum Opening {
    Title,
    Play { entry: Arc<StageEntry>, stage: Arc<Stage>, ghost: Option<Arc<Replay>>, prints_events: bool },
    Watch(StagedRecording),
    Edit { file: Box<editor::OpenFile>, prints_events: bool, prints_controls: bool },
}

#[cfg(not(web))]
#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error("the game stopped on an error")]
    Stopped,
}

/// Opens the window and plays until it is closed.
#[cfg(not(web))]
pub fn start(options: &WindowOptions, storage: Storage, opening: Opening) -> Result<(), GameError> {
    match assemble(options, storage, opening)?.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(GameError::Stopped),
    }
}

/// The whole game, ready to run.
pub(super) fn assemble(options: &WindowOptions, storage: Storage, opening: Opening) -> Result<App, LaunchError> {
    let mut app = launch::windowed(options)?;
    app.insert_resource(Library::standard(&storage));
    app.insert_resource(storage);
    app.add_plugins((core_plugin, devices_plugin, playtest::crash::plugin));
    #[cfg(not(web))]
    app.add_plugins(platform::quit::plugin);
    if let Some(quality) = options.quality.or(app.world().resource::<Settings>().quality) {
        app.insert_resource(quality);
    } else {
        app.add_plugins(launch::DefaultQualityPlugin);
    }
    opening.open(&mut app);
    Ok(app)
}

/// All of the game that runs with no window, renderer or sound device. The app must have a `Storage` and a `Library`.
pub(super) fn core_plugin(app: &mut App) {
    app.init_resource::<JsonEvents>();
    app.add_plugins((
        platform::plugin,
        input::plugin,
        settings::plugin,
        saves::plugin,
        library::plugin,
        play::plugin,
        save_archive::plugin,
        online::plugin,
        view::feed::plugin,
        audio::plugin,
        ui::plugin,
        screens::plugin,
        playtest::plugin,
    ));
}

/// The parts that need a renderer or a real device, besides the picture itself, which `launch` adds.
pub(super) fn devices_plugin(app: &mut App) {
    app.add_plugins((audio::output::plugin, overlay::plugin, editor::plugin));
    app.add_plugins((platform::awake::plugin, input::system_layout_plugin));
}

impl Opening {
    /// Asks for the first screen.
    pub(super) fn open(self, app: &mut App) {
        if let Self::Play { prints_events: true, .. } | Self::Edit { prints_events: true, .. } = self {
            let storage = app.world().resource::<Storage>().clone();
            app.insert_resource(JsonEvents::printing(storage));
        }
        if let Self::Edit { prints_controls: true, .. } = self {
            app.init_resource::<editor::ControlReport>();
        }
        if let Self::Play { stage, .. } = &self {
            app.world().resource::<JsonEvents>().print(json!({"event": "loaded", "name": stage.name}));
        }
        let settings = app.world().resource::<Settings>().clone();
        let offer = app.world().resource::<online::Online>().unanswered_offer().cloned();
        let mut commands = app.world_mut().commands();
        match self {
            Self::Title => {
                commands.open_screen(Title);
                if let Some(server) = offer {
                    commands.open_screen(Invitation(server));
                }
                // A beta build asks each tester about the log, once.
                if BUILD.contains("(beta") && settings.playtest.tester.is_none() {
                    commands.open_screen(PlaytestingPage::default());
                }
            }
            Self::Play { entry, stage, ghost, .. } => match stage.party.modes.first() {
                Some(&mode) if ghost.is_none() => commands.open_screen(Loading::arena_trial(entry, stage, mode)),
                _ => commands.open_screen(TimeTrial::begin(entry, stage, settings.more_time, ghost)),
            },
            Self::Watch(StagedRecording::Run(staged)) => commands.open_screen(ReplayViewer::new(staged)),
            Self::Watch(StagedRecording::Match(staged)) => commands.open_screen(Loading::staged_match(staged)),
            Self::Edit { file, .. } => commands.open_screen(editor::Editor::new(*file)),
        }
        app.world_mut().flush();
    }
}
