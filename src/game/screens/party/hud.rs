//! What is shown over each view of a match, whether it is played or watched.

use bevy::prelude::*;

use super::call_outs::{feed, headline};
use super::dials::{standing, timer};
use super::markers::Lenses;
use super::ranking::{RankingStyle, ranking};
use crate::game::play::Seat;
use crate::game::play::party::MatchScene;
use crate::game::screens::hud::seat_area;
use crate::game::ui::*;

/// A view that is narrower than this has its clock at the side, and one that is narrower than the next has no names.
const ROOM_FOR_CLOCK: f32 = 300.0;
const ROOM_FOR_NAMES: f32 = 560.0;
/// A view that is lower than this has a short ranking.
const ROOM_FOR_EIGHT: f32 = 330.0;
const SHORT_RANKING: usize = 4;
/// The seats that leave a quarter of the window free.
const THREE: usize = 3;

/// What the round or the viewer adds to one view.
#[derive(Default)]
pub struct SeatExtras {
    /// It stands under the player's score.
    pub note: Option<Element>,
    /// It stands over the ranking.
    pub corner: Option<Element>,
    /// It takes the place of the player's own news.
    pub banner: Option<Element>,
    /// It stands at the bottom.
    pub footer: Vec<Element>,
}

pub fn hud(scene: &MatchScene, lenses: &Lenses, layout: Layout, extras: impl Fn(Seat, usize) -> SeatExtras) -> Element {
    let mut seats = layer().with(lenses.markers(scene));
    for (seat, own) in scene.seats() {
        let size = seat.area().size() * layout.safe_area.size();
        let area = seat_area(seat).with_all(view(scene, own, size, extras(seat, own)));
        seats = seats.with(if seat.count > 1 { area.edge(INK, 1.5, 0.0) } else { area });
    }
    if scene.viewed.len() == THREE {
        let everyone = ranking(scene, None, RankingStyle { most_lines: scene.entrants.len(), is_wide: true });
        seats = seats.with(seat_area(Seat { index: THREE, count: THREE }).fill(INK).centred().with(everyone));
    }
    seats
}

/// The layers of a view of this size.
fn view(scene: &MatchScene, own: usize, size: Vec2, extras: SeatExtras) -> [Element; 4] {
    let margin = if scene.viewed.len() > 1 { 5.0 } else { 8.0 };
    let side = |align| layer().pad(margin, margin).gap(3.0).align(align);
    let is_low = size.y < ROOM_FOR_EIGHT;

    let mut left = side(AlignItems::Start).with_all(standing(scene, own)).with_all(extras.note);
    let mut middle = side(AlignItems::Center);
    if size.x < ROOM_FOR_CLOCK {
        left = left.with(timer(scene.game()));
    } else {
        middle = middle.with(timer(scene.game())).with_all(feed(scene, own).take(if is_low { 1 } else { 2 }));
    }
    middle = middle.with(space()).with_all(extras.footer);

    let has_ranking = scene.entrants.len() > 1 && scene.viewed.len() != THREE;
    let most_lines = if is_low { SHORT_RANKING } else { scene.entrants.len() };
    let style = RankingStyle { most_lines, is_wide: size.x >= ROOM_FOR_NAMES };
    let right = side(AlignItems::End).with_all(extras.corner);
    let right = right.with_all(has_ranking.then(|| ranking(scene, Some(own), style)));

    // The banner stands above the ball, so that it never hides it.
    let banner = extras.banner.or_else(|| headline(scene, own));
    let lift = if is_low { 6.0 } else { 50.0 };
    [left, middle, right, layer().centred().shifted(0.0, -lift).with_all(banner)]
}
