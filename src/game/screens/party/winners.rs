//! The end of a party: its first three on a podium, beside everyone's points.

use bevy::prelude::*;
use tiltway::math::DVec3;

use super::ranking::{name_of, token};
use super::words::{place_name, victory};
use crate::game::input::Active;
use crate::game::play::SessionCue;
use crate::game::play::party::Series;
use crate::game::screens::loading::Loading;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::podium::{Figure, Framing, PLINTH_SPACING, Podium, PodiumCamera, add_filming};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;
use crate::game::view;

/// The top of each step, as in the podium's file.
const STEPS: [DVec3; 3] =
    [DVec3::new(0.0, 0.9, 0.0), DVec3::new(-PLINTH_SPACING, 0.6, 0.0), DVec3::new(PLINTH_SPACING, 0.3, 0.0)];
const TABLE_WIDTH: f32 = 200.0;
const UNITS_A_METRE: f32 = 84.0;
const CONFETTI: usize = 40;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Winners, show);
    app.add_observer(|_: On<Add, Winners>, mut commands: Commands| commands.trigger(SessionCue::NewRecord));
    add_filming(app, present_winners);
}

#[derive(Component)]
#[require(Podium = Podium::new(view::winners_podium()))]
pub struct Winners {
    series: Series,
}

impl Winners {
    /// The series has the points of its latest round.
    pub fn new(series: Series) -> Self {
        Self { series }
    }
}

impl ScreenParams for Winners {
    const SCREEN: Screen = Screen::Winners;
}

fn show(mut commands: Commands, mut menu: Current<Menu>, winners: Current<Winners>) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let series = &winners.series;
    let entrants = series.lineup.entrants();
    let line = |player: usize| {
        row().height(20.0).gap(5.0).with_all([
            text(place_name(series.place(player)), SMALL, SLATE).width(24.0),
            token(player, &entrants[player]),
            text(name_of(&entrants[player]), SMALL, INK),
            space(),
            text(series.points[player].to_string(), BODY, INK),
        ])
    };
    let rounds = text(format!("After {}", counted(series.round as usize + 1, "round", "rounds")), SMALL, SLATE);
    let table = panel().width(TABLE_WIDTH).gap(0.0).with(rounds).with_all(series.ranking().into_iter().map(line));
    let buttons = [
        menu.button("One more round", || commands.replace_screen(Loading::round(series.next()))),
        menu.button("Leave", || commands.close_screen()),
    ];
    let buttons = column().width(TABLE_WIDTH).gap(4.0).with_all(buttons);
    let first = (0..entrants.len()).filter(|&player| series.place(player) == 0);
    let (words, colour) = victory(first.map(|player| (player, entrants[player].name.as_str())));
    let heading = outlined(&words, HEADING, colour);

    let page = layer().pad(12.0, 6.0).with(confetti(&menu));
    let parts = if menu.layout.is_for_fingers { [buttons, table] } else { [table, buttons] };
    let side = menu.scrolling(column().gap(5.0).with_all(parts));
    if menu.layout.is_narrow {
        let room_for_podium =
            row().height(menu.layout.safe_area.height() / 2.0 - 40.0).node(|node| node.flex_shrink = 0.0);
        return page.align(AlignItems::Center).with_all([heading, room_for_podium, side]);
    }
    let over_podium = layer().pad(0.0, 20.0).align(AlignItems::Center).shifted(-TABLE_WIDTH / 2.0, 0.0).with(heading);
    page.align(AlignItems::End).justify(JustifyContent::Center).with(over_podium).with(side)
}

/// Scraps that fall for ever. Under reduced motion the menu's time stands at 0, and there are none.
fn confetti(menu: &Menu) -> Element {
    let room = menu.layout.safe_area.size();
    let scrap = |index: usize| {
        // Multiples of these two are spread evenly between 0 and 1.
        let scatter = (Vec2::new(0.754_877_7, 0.569_840_3) * index as f32).fract();
        let fallen = (scatter.y + menu.time * (0.12 + 0.02 * (index % 5) as f32)).fract();
        let sway = 10.0 * (menu.time * 2.0 + index as f32).sin();
        let scrap = row().size(9.0, 5.0).fill(PARTY_COLOURS[index % PARTY_COLOURS.len()]).at(0.0, 0.0);
        scrap.shifted(scatter.x * room.x + sway, fallen * room.y).turned(sway * 9.0)
    };
    layer().with_all((0..CONFETTI).filter(|_| menu.time > 0.0).map(scrap))
}

/// The podium stands clear of the table: over it in a narrow layout, and at its left in any other.
fn present_winners(
    mut commands: Commands,
    winners: Single<(Entity, &Winners, &mut Podium), With<Active>>,
    camera: PodiumCamera,
) {
    let (entity, Winners { series }, mut podium) = winners.into_inner();
    let target = if camera.layout.is_narrow {
        DVec3::Y * -0.3
    } else {
        DVec3::new(f64::from(TABLE_WIDTH / 2.0 / UNITS_A_METRE), 1.0, 0.0)
    };
    let figures = series.ranking().into_iter().zip(STEPS).map(|(player, foot)| Figure {
        character: series.lineup.contestants[player].character,
        colour: Some(PARTY_COLOURS[player]),
        foot,
        is_hopping: series.place(player) == 0,
    });
    commands.entity(entity).insert(camera.film(&mut podium, Framing { target, units_a_metre: UNITS_A_METRE }, figures));
}
