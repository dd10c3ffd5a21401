//! The viewer of a match: the display of each view, and the bar.

use bevy::prelude::*;

use super::dials::charge;
use super::hud::{SeatExtras, hud};
use super::markers::Lenses;
use super::words::mode_name;
use crate::game::input::Action;
use crate::game::play::party::MatchViewer;
use crate::game::play::{ReadyPicture, Transport};
use crate::game::screens::loading::cover;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::screens::touch_buttons::back_button;
use crate::game::screens::transport_bar::TransportBar;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::MatchViewer, show);
}

impl ScreenParams for MatchViewer {
    const SCREEN: Screen = Screen::MatchViewer;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    viewer: Current<MatchViewer>,
    mut transport: Current<Transport>,
    lenses: Lenses,
    picture: Res<ReadyPicture>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let scene = viewer.scene();
    // A new view is made in mid-match too, and that needs no cover.
    if viewer.playhead.tick() == 0 && !picture.is_of(scene.stage) {
        return cover(&scene.stage.name, &menu).with_all(back_button(&menu));
    }
    transport.held_at = menu.dragged;
    let header = &viewer.replay().header;
    let bar = TransportBar {
        transport: &transport,
        playhead: &viewer.playhead,
        time: scene.game().time().min(header.time),
        length: header.time,
        own_keys: [(Action::NextBall, "Next ball"), (Action::SplitViews, "Views")],
    };
    let name = format!("{} · {}", mode_name(header.setup.mode), short(&header.stage_name, 22));
    let name = row().with_all([plate().with(text(name, SMALL, WHITE)), space(), menu.prompt(Action::Cancel, "Back")]);
    let bottom = layer().pad(8.0, 6.0).gap(3.0).justify(JustifyContent::End).with(name).with(bar.show(&menu));
    let extras = |_, own| SeatExtras { note: charge(scene.game(), own), ..default() };
    layer().with(hud(&scene, &lenses, menu.layout, extras)).with(bottom)
}
