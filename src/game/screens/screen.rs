//! The state that says which screen is up, and how a screen joins the app.

use bevy::prelude::*;

use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::ui::{Canvas, Element, Layout};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Loading,
    Title,
    StageSelect,
    Characters,
    Courses,
    CoursePage,
    Initials,
    Lobby,
    PartySetup,
    ArenaSelect,
    Replays,
    EditorChooser,
    TimeTrial,
    Arcade,
    Race,
    PartyRound,
    Winners,
    ReplayViewer,
    MatchViewer,
    Editor,
    Photographer,
    Settings,
    Bindings,
    Credits,
    Files,
    Playtesting,
    Report,
    Online,
    Invitation,
    Prompt,
    Account,
    Friends,
    Board,
    Entry,
    Catalogue,
    Pack,
}

/// A component of the screen that is up: its parameters, or its [`Menu`](crate::game::ui::Menu).
pub type Current<'w, 's, T> = Single<'w, 's, &'static mut T, With<Active>>;

/// The root of the nodes of the screen that is up.
#[derive(Component)]
#[require(Canvas)]
struct ScreenCanvas;

pub trait AddScreen {
    /// Runs `show` in each frame in which `screen` is up, and shows what it returns.
    fn add_screen<M>(&mut self, screen: Screen, show: impl IntoSystem<(), Element, M>) -> &mut Self;
}

impl AddScreen for App {
    fn add_screen<M>(&mut self, screen: Screen, show: impl IntoSystem<(), Element, M>) -> &mut Self {
        self.add_systems(OnEnter(screen), move |mut commands: Commands| {
            commands.spawn((ScreenCanvas, DespawnOnExit(screen)));
        });
        let show = show.pipe(put_on_canvas).run_if(in_state(screen)).in_set(FrameSystems::ShowScreen);
        // Only one screen is up at a time, so there is no order among these to get wrong.
        self.add_systems(Update, show.ambiguous_with(FrameSystems::ShowScreen))
    }
}

fn put_on_canvas(In(element): In<Element>, mut canvas: Single<&mut Canvas, With<ScreenCanvas>>, layout: Res<Layout>) {
    canvas.show(layout.fit(element));
}
