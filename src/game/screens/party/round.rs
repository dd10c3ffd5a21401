//! A round being played: its opening card, its display and its pause menu.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::party::Mode;
use tiltway::save::Edition;

use super::dials::{button_line, charge, touch_button};
use super::hud::{SeatExtras, hud};
use super::markers::Lenses;
use super::results::results;
use super::words::{mode_colour, mode_name, mode_rules, round_name};
use crate::game::input::{Action, Device};
use crate::game::platform::transfer::with_known_paths;
use crate::game::play::party::{PartyRound, best_hunt};
use crate::game::play::{Phase, ReadyPicture, Seat, Session};
use crate::game::saves::Saves;
use crate::game::screens::cards::pause_card;
use crate::game::screens::hud::{countdown_banner, go_banner, name_card, seat_area};
use crate::game::screens::loading::{Loading, cover};
use crate::game::screens::navigation::Navigation;
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::screens::touch_buttons::{pause_button, top_right};
use crate::game::settings::Settings;
use crate::game::ui::*;

/// The button for a thumb stands above the minimap in an upright window, and beside it in any other.
const ROOM_FOR_MINIMAP: f32 = 100.0;
/// The seconds for which the last goal or landing is called out before the end of the round is.
const LAST_CALL_OUT: f64 = 1.2;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::PartyRound, show);
}

#[derive(SystemParam)]
struct RoundHud<'w, 's> {
    lenses: Lenses<'w, 's>,
    picture: Res<'w, ReadyPicture>,
    saves: Res<'w, Saves>,
    settings: Res<'w, Settings>,
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut session: Current<Session>,
    round: Current<PartyRound>,
    hud: RoundHud,
) -> Element {
    let begin_again = |commands: &mut Commands| commands.replace_screen(Loading::round(round.series.clone()));
    // With others in the round, one stray key would end it for all of them.
    if round.series.is_solo() && menu.action == Some(Action::Retry) {
        begin_again(&mut commands);
    }
    let mut shown = layer();
    if session.has_results {
        shown = shown.with(results(&mut commands, &mut menu, &round));
    } else if session.is_paused {
        let card = pause_card(&mut commands, &mut menu, &mut session, &hud.settings, "Leave", |commands, menu| {
            vec![menu.button("Start the round again", || begin_again(commands))]
        });
        // The pause menu needs all the room of a layout for fingers.
        shown = shown.with_all((!menu.layout.is_for_fingers).then(|| hud.show(&round, &session, &menu)));
        shown = shown.with(card.show_over_seats(&menu, round.series.lineup.humans().count()));
    } else {
        shown = shown.with(hud.show(&round, &session, &menu));
    }
    let problem = round.problem.as_ref().map(|problem| with_known_paths(&problem.to_string()));
    let problem = problem.map(|problem| error_panel("The last good stage is still in play", &problem));
    shown.with(layer().pad(0.0, 8.0).align(AlignItems::Center).with_all(problem))
}

impl RoundHud<'_, '_> {
    fn show(&self, round: &PartyRound, session: &Session, menu: &Menu) -> Element {
        let lineup = &round.series.lineup;
        let is_on_touch = |player: usize| lineup.driver(player).device() == Some(Device::Touch);
        let has_thumb = |own: usize| is_on_touch(own) || (lineup.has_lone_human() && menu.is_touched());
        let is_touched = menu.is_touched() || lineup.humans().any(is_on_touch);
        let pause = || (is_touched && !session.is_paused).then(|| pause_button(menu).size(FINGER, FINGER));
        // A new view is made in mid-round too, and that needs no cover.
        let is_unmade = round.game().tick() == 0 && !self.picture.is_of(&session.stage);
        if session.phase == Phase::Preparing || is_unmade {
            return cover(&session.stage.name, menu).with_all(pause().map(top_right));
        }
        if matches!(session.phase, Phase::FlyOver { .. }) {
            return name_card(session, menu, &self.settings, Some(briefing(round))).with_all(pause().map(top_right));
        }
        let scene = round.scene();
        let extras = |seat: Seat, own: usize| {
            let is_top_right = seat.index + 1 == seat.count.min(2);
            let has_line = !has_thumb(own) && round.ending.is_none();
            let line = button_line(round.game(), own, lineup.driver(own).device(), menu);
            SeatExtras {
                note: self.record(round, session),
                corner: pause().filter(|_| is_top_right),
                banner: announcement(round, session, seat),
                footer: charge(round.game(), own).into_iter().chain(line.filter(|_| has_line)).collect(),
            }
        };
        let thumbs = scene.seats().filter(|&(_, own)| has_thumb(own) && !session.is_paused).map(|(seat, own)| {
            let corner = seat_area(seat).align(AlignItems::End).justify(JustifyContent::End);
            let corner = if menu.layout.is_narrow {
                corner.pad(12.0, ROOM_FOR_MINIMAP)
            } else {
                corner.pad(ROOM_FOR_MINIMAP, 12.0)
            };
            corner.with_all(touch_button(round.game(), own, menu))
        });
        hud(&scene, &self.lenses, menu.layout, extras).with_all(thumbs)
    }

    /// The score that Hunt for one is up against.
    fn record(&self, round: &PartyRound, session: &Session) -> Option<Element> {
        if !round.series.is_solo() {
            return None;
        }
        let best = best_hunt(round.entry(), Edition::of(&session.stage), round.is_assisted(), self.saves.records())?;
        Some(plate().pad(7.0, 1.0).with(text(format!("Best {best}"), SMALL, WHITE)))
    }
}

/// The round's number, its mode and how that is played.
fn briefing(round: &PartyRound) -> Element {
    let mode = round.series.fixture().mode;
    let number = (!round.series.is_solo()).then(|| text(round_name(&round.series), SMALL, SLATE));
    let heading = row().gap(8.0).centred().with(badge(mode_name(mode), mode_colour(mode))).with_all(number);
    panel().width(330.0).with(heading).with(paragraph(mode_rules(mode), SMALL, INK, Justify::Center))
}

/// The countdown, "Go!", or the end of the round.
fn announcement(round: &PartyRound, session: &Session, seat: Seat) -> Option<Element> {
    if session.is_paused {
        return None;
    }
    let Some(ending) = &round.ending else {
        return countdown_banner(session).or_else(|| go_banner(round.game().time()));
    };
    let (words, colour) = match round.series.fixture().mode {
        _ if round.game().passed_limit().is_some() => ("Stage too heavy", CORAL),
        Mode::Sumo | Mode::Hunt => ("Time up", TANGERINE),
        Mode::Race | Mode::Target if ending.aftermath < LAST_CALL_OUT => return None,
        Mode::Race | Mode::Target => ("Finish!", MINT),
    };
    Some(springing(words, if seat.count > 1 { HEADING } else { BANNER }, colour, ending.aftermath))
}
