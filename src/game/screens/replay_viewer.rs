//! The replay viewer's bar, dials and keys.

use bevy::prelude::*;

use super::hud::{mark_badges, speedometer, stick_dial};
use super::loading::{Loading, cover};
use super::navigation::{Navigation, ScreenParams};
use super::report::caption;
use super::screen::{AddScreen, Current, Screen};
use super::touch_buttons::back_button;
use super::transport_bar::TransportBar;
use crate::game::input::{Action, FLY, InputMethod, LOOK};
use crate::game::play::{ReadyPicture, ReplayViewer, TimeTrial, Transport};
use crate::game::toast::Toast;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::ReplayViewer, show);
}

impl ScreenParams for ReplayViewer {
    const SCREEN: Screen = Screen::ReplayViewer;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    viewer: Current<ReplayViewer>,
    mut transport: Current<Transport>,
    picture: Res<ReadyPicture>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    if !picture.is_of(&viewer.staged.stage) {
        return cover(&viewer.staged.stage.name, &menu).with_all(back_button(&menu));
    }
    if menu.action == Some(Action::TakeOver) {
        take_over(&mut commands, &viewer);
    }
    transport.held_at = menu.dragged;
    let top = layer().pad(8.0, 6.0).gap(3.0).with(heading(&viewer, &menu));
    let top = top.with_all(viewer.staged.report.as_deref().map(caption));
    top.with_all([space(), dials(&viewer, &menu), bar(&viewer, &transport, &menu)])
}

fn take_over(commands: &mut Commands, viewer: &ReplayViewer) {
    let playback = viewer.playhead.playback();
    if !playback.is_exact() {
        let reason = "The stage or the physics has changed since this run, so it cannot be taken over.";
        commands.trigger(Toast::new(reason));
    } else if playback.state().ending().is_some() {
        commands.trigger(Toast::new("The run is over here. Go back a little to take over."));
    } else {
        let staged = viewer.staged.clone();
        let tick = viewer.playhead.tick();
        commands
            .open_screen(Loading::quick(&viewer.staged.stage.name, async move || TimeTrial::take_over(staged, tick)));
    }
}

fn bar(viewer: &ReplayViewer, transport: &Transport, menu: &Menu) -> Element {
    let bar = TransportBar {
        transport,
        playhead: &viewer.playhead,
        time: viewer.playhead.playback().state().time(),
        length: viewer.staged.replay.header.time,
        own_keys: [(Action::Camera, "Camera"), (Action::TakeOver, "Take over")],
    };
    bar.show(menu)
}

fn heading(viewer: &ReplayViewer, menu: &Menu) -> Element {
    let header = &viewer.staged.replay.header;
    let old = (!viewer.playhead.playback().is_exact()).then(|| badge("From an earlier version", TANGERINE));
    let name = plate().with(text(format!("Replay · {}", short(&header.stage_name, 26)), SMALL, WHITE));
    let name = row().gap(4.0).wrapping().with(name).with_all(mark_badges(header.marks)).with_all(old);
    row().gap(4.0).with(name).with(space()).with(menu.prompt(Action::Cancel, "Back"))
}

fn dials(viewer: &ReplayViewer, menu: &Menu) -> Element {
    let keys = |cross| menu.names.cross(cross, 0).unwrap_or_default();
    let help = viewer.free_eye.map(|_| match menu.names.method {
        InputMethod::Pad { .. } => "Fly with one stick, and look with the other".into(),
        InputMethod::Touch { .. } => "Fly with your left thumb, and look with your right".into(),
        _ => format!("Fly with {}. Look with {}, or drag", keys(FLY), keys(LOOK)),
    });
    let help =
        row().grow().centred().with_all(help.map(|help| plate().with(paragraph(help, SMALL, WHITE, Justify::Center))));
    let stick = stick_dial(viewer.playhead.playback().input().stick().as_vec2());
    row().align(AlignItems::End).with_all([speedometer(viewer.playhead.playback().state()), help, stick])
}
