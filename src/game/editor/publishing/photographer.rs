//! The screen that takes pictures of stages. It draws each in the window as a player sees it, and captures that.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::picture_file::{self, Existing, Failure, PictureCamera, Scene};
use crate::game::FrameSystems;
use crate::game::editor::state::Editor;
use crate::game::input::{Action, Active};
use crate::game::platform::{Shared, Task};
use crate::game::play::{HasPicture, ReadyPicture, RunFrame, Shown};
use crate::game::screens::{AddScreen, Navigation, Screen, ScreenParams};
use crate::game::ui::*;

/// The words on the screen are gone for this many frames before a picture is taken.
const CLEAR_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    app.add_screen(Screen::Photographer, show);
    app.add_systems(OnExit(Screen::Photographer), |canvases: Canvases| set_words(canvases, Visibility::Inherited));
    // Only one entity is `Shown`, so this and a mode's never both run in one frame.
    app.add_systems(Update, present.in_set(FrameSystems::Present).ambiguous_with(FrameSystems::Present));
}

#[derive(Component)]
#[require(HasPicture)]
pub struct Photographer {
    stages: Vec<PathBuf>,
    camera: PictureCamera,
    existing: Existing,
    /// The index of the stage in hand.
    index: usize,
    step: Step,
    scene: Option<Scene>,
    taken: usize,
    /// A sentence for each stage that has no new picture.
    failures: Vec<String>,
}

enum Step {
    Next,
    Loading(Task<Result<Option<Scene>, Failure>>),
    Drawing,
    Clearing { frames_left: u32 },
    Capturing(Shared<Option<Image>>),
    Writing(Task<Result<(), Failure>>),
}

/// The roots of all that is drawn over the picture.
type Canvases<'w, 's> = Query<'w, 's, &'static mut Visibility, With<Canvas>>;

impl ScreenParams for Photographer {
    const SCREEN: Screen = Screen::Photographer;
}

impl Photographer {
    pub fn new(stages: Vec<PathBuf>, camera: PictureCamera, existing: Existing) -> Self {
        Self { stages, camera, existing, index: 0, step: Step::Next, scene: None, taken: 0, failures: Vec::new() }
    }

    /// Goes on to the next step, if the present one is done.
    fn advance(&mut self, commands: &mut Commands, ready: &ReadyPicture) {
        let Some(path) = self.stages.get(self.index).cloned() else { return };
        match &mut self.step {
            Step::Next => {
                let Self { camera, existing, .. } = *self;
                let task = Task::pausing(async move || picture_file::set_up(&path, camera, existing).await);
                self.step = Step::Loading(task);
            }
            Step::Loading(task) => match task.poll().map(|loaded| loaded?) {
                Some(Ok(Some(scene))) => {
                    self.scene = Some(scene);
                    self.step = Step::Drawing;
                }
                Some(other) => self.finish_stage(other.err()),
                None => {}
            },
            Step::Drawing => {
                if self.scene.as_ref().is_some_and(|scene| ready.is_of(&scene.stage)) {
                    self.step = Step::Clearing { frames_left: CLEAR_FRAMES };
                }
            }
            Step::Clearing { frames_left: 0 } => self.step = Step::Capturing(capture(commands)),
            Step::Clearing { frames_left } => *frames_left -= 1,
            Step::Capturing(slot) => {
                let Some(window) = slot.lock().take() else { return };
                let write = move || picture_file::write(&path, &window.try_into_dynamic()?.into_rgb8());
                self.step = Step::Writing(Task::spawn(write));
            }
            Step::Writing(task) => {
                if let Some(written) = task.poll().map(|written| written?) {
                    self.taken += usize::from(written.is_ok());
                    self.finish_stage(written.err());
                }
            }
        }
    }

    fn finish_stage(&mut self, failure: Option<Failure>) {
        let name = self.stages[self.index].file_name().unwrap_or_default().display();
        self.failures.extend(failure.map(|failure| format!(" {name}: {failure}.")));
        self.index += 1;
        self.step = Step::Next;
    }

    fn summary(&self) -> String {
        match &self.stages[..] {
            [only] if self.taken == 1 => format!("Wrote {}.", only.with_extension("jpg").display()),
            _ => format!("Pictures taken: {}.{}", self.taken, short(&self.failures.concat(), 400)),
        }
    }
}

fn capture(commands: &mut Commands) -> Shared<Option<Image>> {
    let slot = Shared::new(None);
    let destination = slot.clone();
    let keep = move |taken: On<ScreenshotCaptured>| *destination.lock() = Some(taken.image.clone());
    commands.spawn(Screenshot::primary_window()).observe(keep);
    slot
}

fn set_words(mut canvases: Canvases, wanted: Visibility) {
    for mut visibility in &mut canvases {
        visibility.set_if_neq(wanted);
    }
}

fn show(
    mut commands: Commands,
    screen: Single<(&mut Photographer, &mut Menu), With<Active>>,
    mut editors: Query<&mut Editor>,
    canvases: Canvases,
    ready: Res<ReadyPicture>,
) -> Element {
    let (mut photographer, mut menu) = screen.into_inner();
    photographer.advance(&mut commands, &ready);
    let count = photographer.stages.len();
    if menu.take_cancel() || photographer.index == count {
        for mut editor in &mut editors {
            editor.status = photographer.summary();
        }
        commands.close_screen();
    }
    let is_clear = matches!(photographer.step, Step::Clearing { .. } | Step::Capturing(_));
    set_words(canvases, if is_clear { Visibility::Hidden } else { Visibility::Inherited });
    let words = format!("Taking picture {} of {count}", (photographer.index + 1).min(count));
    let foot = row().gap(6.0).with(plate().with(text(words, BODY, WHITE))).with(menu.prompt(Action::Cancel, "Stop"));
    layer().pad(8.0, 6.0).align(AlignItems::Center).justify(JustifyContent::End).with(foot)
}

fn present(mut commands: Commands, photographer: Single<(Entity, &Photographer), With<Shown>>) {
    let (entity, photographer) = *photographer;
    if let Some(Scene { stage, state, eye, orthographic_height }) = &photographer.scene {
        let frame = RunFrame { orthographic_height: *orthographic_height, ..RunFrame::still(stage, state, *eye) };
        commands.entity(entity).insert(frame);
    }
}
