//! Moving between screens.
//!
//! Opening a screen spawns an entity that holds its parameters and its menu. The entity stays while other screens
//! cover it, so going back finds a paused run or a list just as it was left. Closing the screen despawns it.

use bevy::prelude::*;

use super::screen::Screen;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::platform::CAN_QUIT;
use crate::game::play::party::NewRound;
use crate::game::play::{HasPicture, NewSession, Shown};
use crate::game::ui::Menu;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>();
    app.init_resource::<OpenScreens>();
    app.add_message::<ScreenChange>();
    let navigate = (change_screens, mark_shown).chain().run_if(on_message::<ScreenChange>);
    app.add_systems(PreUpdate, navigate.in_set(FrameSystems::Navigate));
    app.add_systems(Last, close_all.run_if(on_message::<AppExit>).in_set(FrameSystems::Close));
}

/// The component that a screen is opened with. It holds all that the screen remembers.
pub trait ScreenParams: Component {
    const SCREEN: Screen;
}

/// Any screen with its parameters.
pub struct Destination {
    screen: Screen,
    spawn: Box<dyn FnOnce(&mut Commands) -> Entity + Send + Sync>,
}

impl Destination {
    fn new(screen: Screen, params: impl Bundle) -> Self {
        Self { screen, spawn: Box::new(|commands| commands.spawn((params, Menu::default())).id()) }
    }
}

impl<P: ScreenParams> From<P> for Destination {
    fn from(params: P) -> Self {
        Self::new(P::SCREEN, params)
    }
}

impl<M: ScreenParams> From<NewSession<M>> for Destination {
    fn from(session: NewSession<M>) -> Self {
        Self::new(M::SCREEN, session.into_bundle())
    }
}

impl From<NewRound> for Destination {
    fn from(round: NewRound) -> Self {
        Self::new(Screen::PartyRound, round)
    }
}

/// Each of these takes effect at the start of the next frame.
pub trait Navigation {
    /// Covers the screen that is up.
    fn open_screen(&mut self, destination: impl Into<Destination>);

    /// Goes back to the screen beneath. Closing the last one quits the game, or in a browser does nothing.
    fn close_screen(&mut self);

    fn replace_screen(&mut self, destination: impl Into<Destination>) {
        self.close_screen();
        self.open_screen(destination);
    }

    /// Closes the screen if the player asked to go back.
    fn close_screen_on_cancel(&mut self, menu: &mut Menu) {
        if menu.take_cancel() {
            self.close_screen();
        }
    }
}

impl Navigation for Commands<'_, '_> {
    fn open_screen(&mut self, destination: impl Into<Destination>) {
        self.write_message(ScreenChange::Open(destination.into()));
    }

    fn close_screen(&mut self) {
        self.write_message(ScreenChange::Close);
    }
}

#[derive(Message)]
enum ScreenChange {
    Open(Destination),
    Close,
}

/// From the first that was opened to the one that is up.
#[derive(Resource, Default)]
struct OpenScreens(Vec<OpenScreen>);

#[derive(Clone, Copy)]
struct OpenScreen {
    screen: Screen,
    entity: Entity,
}

/// Makes the changes that were asked for, then gives the state and the input to the screen on top.
fn change_screens(
    mut commands: Commands,
    mut changes: ResMut<Messages<ScreenChange>>,
    mut open: ResMut<OpenScreens>,
    mut next_state: ResMut<NextState<Screen>>,
) {
    if let Some(top) = open.0.last() {
        commands.entity(top.entity).remove::<Active>();
    }
    for change in changes.drain() {
        match change {
            ScreenChange::Open(destination) => {
                let entity = (destination.spawn)(&mut commands);
                open.0.push(OpenScreen { screen: destination.screen, entity });
            }
            ScreenChange::Close if !CAN_QUIT && open.0.len() == 1 => {}
            ScreenChange::Close => {
                if let Some(closed) = open.0.pop() {
                    commands.entity(closed.entity).despawn();
                }
            }
        }
    }
    // tools/monkey.py follows this line.
    debug!("screens: {:?}", Vec::from_iter(open.0.iter().map(|open| open.screen)));
    match open.0.last() {
        Some(top) => {
            commands.entity(top.entity).insert(Active);
            next_state.set(top.screen);
        }
        None => {
            commands.write_message(AppExit::Success);
        }
    }
}

/// The picture belongs to the topmost screen that has one, so a menu stands over what was there before it.
fn mark_shown(mut commands: Commands, open: Res<OpenScreens>, pictures: Query<(), With<HasPicture>>) {
    for open in &open.0 {
        commands.entity(open.entity).remove::<Shown>();
    }
    if let Some(shown) = open.0.iter().rfind(|open| pictures.contains(open.entity)) {
        commands.entity(shown.entity).insert(Shown);
    }
}

/// A screen keeps its unfinished work as it is despawned, so quitting despawns them all.
fn close_all(mut commands: Commands, mut open: ResMut<OpenScreens>) {
    for open in open.0.drain(..).rev() {
        commands.entity(open.entity).despawn();
    }
}
