//! Makes a screen's parameters in the background, then gives way to that screen or says what went wrong.

use std::convert::Infallible;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::party::Mode;
use tiltway::stage::{FileKind, Stage};

use super::navigation::{Destination, Navigation, ScreenParams};
use super::party::cast::trial;
use super::screen::{AddScreen, Current, Screen};
use super::touch_buttons::back_button;
use crate::game::library::{
    FindReplayError, Library, StageEntry, StageSlot, StagedMatch, StagedRecording, StagedReplay,
};
use crate::game::platform::files::LocalFiles;
use crate::game::platform::transfer::with_known_paths;
use crate::game::platform::{FrameClock, Task};
use crate::game::play::party::{MatchViewer, NewRound, RoundError, Series};
use crate::game::play::{HasPicture, ReplayViewer, TimeTrial};
use crate::game::settings::Settings;
use crate::game::ui::*;

/// How long quick work may take before the cover goes up, in seconds.
const QUICK: f64 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Loading, show);
}

type LoadError = Box<dyn Error + Send + Sync>;

/// It has the picture and never changes it, so nothing else is built behind its cover.
#[derive(Component)]
#[require(HasPicture)]
pub struct Loading {
    name: String,
    work: Task<Result<Destination, LoadError>>,
    error: Option<LoadError>,
    seconds_until_cover: f64,
}

impl ScreenParams for Loading {
    const SCREEN: Screen = Screen::Loading;
}

impl Loading {
    /// The work starts at once. `name` is shown meanwhile. In a browser the cover moves only as the work pauses.
    pub fn new<D, E>(name: &str, work: impl AsyncFnOnce() -> Result<D, E> + Send + 'static) -> Self
    where
        D: Into<Destination>,
        E: Error + Send + Sync + 'static,
    {
        Self::of_task(name, Task::pausing(async move || Ok(work().await?.into())))
    }

    /// Like [`new`](Self::new), for work that asks a server.
    pub fn over_network<D, E>(name: &str, work: impl AsyncFnOnce() -> Result<D, E> + Send + 'static) -> Self
    where
        D: Into<Destination>,
        E: Error + Send + Sync + 'static,
    {
        Self::of_task(name, Task::over_network(async move || Ok(work().await?.into())))
    }

    fn of_task(name: &str, work: Task<Result<Destination, LoadError>>) -> Self {
        Self { name: name.into(), work, error: None, seconds_until_cover: 0.0 }
    }

    /// For work that is usually done within a frame or two, when a cover would only be a flash.
    pub fn quick<D: Into<Destination>>(name: &str, work: impl AsyncFnOnce() -> D + Send + 'static) -> Self {
        Self { seconds_until_cover: QUICK, ..Self::new(name, async move || Ok::<_, Infallible>(work().await)) }
    }

    pub fn time_trial(slot: StageSlot, settings: &Settings) -> Self {
        let name = slot.entry().name.clone();
        let more_time = settings.more_time;
        Self::new(&name, async move || TimeTrial::load(slot, more_time).await)
    }

    /// The round that a party has come to.
    pub fn round(series: Series) -> Self {
        let name = series.fixture().entry.name.clone();
        Self::new(&name, async move || NewRound::load(series).await)
    }

    /// Rounds against bots on a stage that is loaded already, and may differ from its file.
    pub fn arena_trial(entry: Arc<StageEntry>, stage: Arc<Stage>, mode: Mode) -> Self {
        Self::round(trial(entry, stage, mode))
    }

    pub fn staged_match(staged: StagedMatch) -> Self {
        let name = staged.stage.name.clone();
        Self::new(&name, async move || MatchViewer::new(staged).await)
    }

    /// Plays one stage: an arena in its first mode against bots, and any other as a time trial.
    pub fn stage(entry: Arc<StageEntry>, settings: &Settings) -> Self {
        let name = entry.name.clone();
        let more_time = settings.more_time;
        Self::new(&name, async move || play(entry, more_time).await)
    }

    /// The same for a stage that is in no library. It is the first of `files`, of which others may be its kits.
    pub fn stage_among(files: Vec<PathBuf>, settings: &Settings) -> Self {
        let first = files.first().cloned().unwrap_or_default();
        let name = first.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let more_time = settings.more_time;
        Self::new(&name, async move || {
            let path =
                files.into_iter().find(|file| FileKind::of(&LocalFiles, file) == FileKind::Stage).unwrap_or(first);
            play(StageEntry::on_disk(&path), more_time).await
        })
    }

    /// The viewer, on a replay, a match or a report.
    pub fn replay_file(file: &Path, library: &Library) -> Self {
        Self::replay_with(file, Vec::new(), library)
    }

    /// The same, for a file that came together with these stages and packs.
    pub fn replay_with(file: &Path, companions: Vec<PathBuf>, library: &Library) -> Self {
        let file = file.to_owned();
        let library = library.clone();
        let open = async move || -> Result<Destination, LoadError> {
            Ok(match StagedRecording::find(&file, &companions, &library).await? {
                StagedRecording::Run(staged) => ReplayViewer::new_pausing(staged).await.into(),
                StagedRecording::Match(staged) => MatchViewer::new(staged).await?.into(),
            })
        };
        Self::of_task("Replay", Task::pausing(open))
    }

    /// A time trial against the replay in a file.
    pub fn race_against(file: &Path, library: &Library, settings: &Settings) -> Self {
        let file = file.to_owned();
        let library = library.clone();
        let more_time = settings.more_time;
        Self::new("Replay", async move || -> Result<_, FindReplayError> {
            let staged = StagedReplay::find(&file, &library).await?;
            Ok(TimeTrial::begin(staged.entry, staged.stage, more_time, Some(staged.replay)))
        })
    }
}

async fn play(entry: Arc<StageEntry>, more_time: bool) -> Result<Destination, RoundError> {
    let stage = entry.load_pausing().await?;
    Ok(match stage.party.modes.first() {
        Some(&mode) => NewRound::load(trial(entry, stage, mode)).await?.into(),
        None => TimeTrial::begin(entry, stage, more_time, None).into(),
    })
}

fn show(mut commands: Commands, mut menu: Current<Menu>, mut loading: Current<Loading>, clock: FrameClock) -> Element {
    if menu.take_cancel() {
        commands.close_screen();
    } else {
        match loading.work.poll() {
            Some(Ok(Ok(destination))) => commands.replace_screen(destination),
            Some(Ok(Err(error))) => loading.error = Some(error),
            Some(Err(panicked)) => loading.error = Some(panicked.into()),
            None => {}
        }
    }
    if let Some(error) = &loading.error {
        let heading = format!("{} cannot be opened", short(&loading.name, 40));
        let back = menu.button("Back", || commands.close_screen());
        let cause = with_known_paths(&error.to_string());
        let both = column().centred().gap(10.0).with(error_panel(&heading, &cause)).with(back);
        return layer().fill(SKY).pad(8.0, 0.0).centred().with(menu.scrolling(both));
    }
    loading.seconds_until_cover -= clock.seconds();
    if loading.seconds_until_cover > 0.0 { layer() } else { cover(&loading.name, &menu).with_all(back_button(&menu)) }
}

/// Hides the picture while it is made.
pub fn cover(name: &str, menu: &Menu) -> Element {
    let balls = [CORAL, SUN, MINT, WHITE].iter().enumerate().map(|(index, &colour)| {
        let hop = (menu.time * 5.0 - index as f32 * 0.6).sin().max(0.0);
        row().size(18.0, 18.0).round(9.0).fill(colour).edge(INK, 2.0, 0.0).shifted(0.0, -10.0 * hop)
    });
    let name = outlined(&short(name, 36), HEADING, WHITE);
    layer().fill(SKY).pad(8.0, 0.0).centred().gap(20.0).with(name).with(row().gap(8.0).with_all(balls))
}
