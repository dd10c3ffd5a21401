//! Choosing a party's game: its mode, its balls, its bots and its rounds.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::party::{MOST_PLAYERS, Mode, Skill};

use super::arena_select::ArenaSelect;
use super::cast::{Guest, PartyPlan};
use super::words::{mode_colour, mode_name, mode_rules};
use crate::game::library::{Library, StageEntry};
use crate::game::platform::clock::unix_microseconds;
use crate::game::play::Racer;
use crate::game::play::party::Fixture;
use crate::game::screens::loading::Loading;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::screens::stage_select::StageSelect;
use crate::game::toast::Toast;
use crate::game::ui::*;

const WIDTH: f32 = 440.0;
const FEWEST_BALLS: usize = 2;
const SKILLS: [(Skill, &str); 3] = [(Skill::Novice, "Novice"), (Skill::Regular, "Regular"), (Skill::Expert, "Expert")];
const ROUNDS: [(u32, &str); 6] = [(1, "1"), (2, "2"), (3, "3"), (5, "5"), (7, "7"), (10, "10")];
const CUP_ROUNDS: [(u32, &str); 3] = [(4, "4"), (8, "8"), (12, "12")];
const CUP_RULES: &str = "Race, Sumo, Hunt and Target in turn, on every arena. The most points take the cup.";
/// The tabs, the three choices, and then the buttons that go on.
const FIRST_BUTTON: WidgetId = WidgetId { row: 4, column: 0 };

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::PartySetup, show);
}

#[derive(Component)]
pub struct PartySetup {
    guests: Vec<Guest>,
    /// An index into the modes. The one past them is the cup.
    tab: usize,
    balls: usize,
    skill: Skill,
    rounds: u32,
    cup_rounds: u32,
    suggested: Option<Arc<StageEntry>>,
    has_been_shown: bool,
}

impl ScreenParams for PartySetup {
    const SCREEN: Screen = Screen::PartySetup;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut setup: Current<PartySetup>,
    library: Res<Library>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    if !setup.has_been_shown {
        setup.has_been_shown = true;
        menu.focus = FIRST_BUTTON;
    }
    let names: Vec<_> = Mode::ALL.into_iter().map(mode_name).chain(["Cup"]).collect();
    let tabs = menu.tabs(&mut setup.tab, &names);
    let mode = setup.mode();
    let rules = paragraph(mode.map_or(CUP_RULES, mode_rules), SMALL, INK, Justify::Center);
    let rules = column().node(|node| node.min_height = px(38)).justify(JustifyContent::Center).with(rules);
    let sheet = panel().width(WIDTH).with(rules).with_all(setup.choices(&mut menu));
    let buttons = menu.row(|menu| match mode {
        Some(mode) => setup.mode_buttons(&mut commands, menu, mode, &library),
        None => vec![menu.button("Start the cup", || setup.start_cup(&mut commands, &library))],
    });
    let buttons = row().gap(6.0).centred().wrapping().with_all(buttons);
    let body = column().gap(5.0).align(AlignItems::Center).with_all([tabs, sheet, buttons]);
    menu.page("Choose a game", mode.map_or(GRAPE, mode_colour), body, "")
}

impl PartySetup {
    /// It opens at the first mode of the `suggested` arena.
    pub fn new(guests: Vec<Guest>, suggested: Option<Arc<StageEntry>>) -> Self {
        let first_mode = suggested.as_ref().and_then(|arena| arena.modes.first());
        Self {
            tab: Mode::ALL.iter().position(|mode| Some(mode) == first_mode).unwrap_or(0),
            balls: MOST_PLAYERS,
            skill: Skill::Novice,
            rounds: 3,
            cup_rounds: 4,
            guests,
            suggested,
            has_been_shown: false,
        }
    }

    /// None for the cup.
    fn mode(&self) -> Option<Mode> {
        Mode::ALL.get(self.tab).copied()
    }

    fn choices(&mut self, menu: &mut Menu) -> [Element; 3] {
        let humans = self.guests.len();
        let counts = humans.max(FEWEST_BALLS)..=MOST_PLAYERS;
        let label = |balls: usize| format!("{balls}, with {}", counted(balls - humans, "bot", "bots"));
        let labels: Vec<_> = counts.clone().map(label).collect();
        let counts: Vec<_> = counts.zip(labels.iter().map(String::as_str)).collect();
        [
            menu.choice("Balls", &mut self.balls, &counts),
            menu.choice("Bots' skill", &mut self.skill, &SKILLS),
            match self.mode() {
                Some(_) => menu.choice("Rounds", &mut self.rounds, &ROUNDS),
                None => menu.choice("Rounds", &mut self.cup_rounds, &CUP_ROUNDS),
            },
        ]
    }

    fn plan(&self, rounds: u32) -> PartyPlan {
        PartyPlan::new(&self.guests, self.balls, self.skill, Some(rounds))
    }

    fn mode_buttons(&self, commands: &mut Commands, menu: &mut Menu, mode: Mode, library: &Library) -> Vec<Element> {
        let arenas = |plan| ArenaSelect::new(plan, mode, library, self.suggested.as_deref());
        let mut buttons = vec![menu.button("Choose an arena", || commands.open_screen(arenas(self.plan(self.rounds))))];
        if mode == Mode::Race {
            let stages = || StageSelect::for_party(self.plan(self.rounds));
            buttons.push(menu.button("Any stage", || commands.open_screen(stages())));
            buttons.push(menu.button("No contact", || self.race_without_contact(commands)));
        }
        if mode == Mode::Hunt && self.guests.len() == 1 {
            let alone = || PartyPlan::new(&self.guests, 1, self.skill, None);
            buttons.push(menu.button("Hunt alone", || commands.open_screen(arenas(alone()))));
        }
        buttons
    }

    fn race_without_contact(&self, commands: &mut Commands) {
        if self.guests.len() < FEWEST_BALLS {
            commands.trigger(Toast::new("A race with no contact has no bots, so it needs a second player."));
            return;
        }
        let racers = self.guests.iter().map(|guest| Racer { device: guest.device, wins: 0 }).collect();
        commands.open_screen(StageSelect::for_race(racers));
    }

    fn start_cup(&self, commands: &mut Commands, library: &Library) {
        match self.plan(self.cup_rounds).in_turn(cup_fixtures(library, unix_microseconds() as u16)) {
            Some(series) => commands.open_screen(Loading::round(series)),
            None => commands.trigger(Toast::new("There are no arenas.")),
        }
    }
}

/// The modes in turn, each going round its arenas from the one that `draw` picks. A mode with no arena is left out.
fn cup_fixtures(library: &Library, draw: u16) -> Vec<Fixture> {
    let arenas = Mode::ALL.map(|mode| Vec::from_iter(library.arenas_for(mode)));
    let turns = arenas.iter().map(Vec::len).max().unwrap_or(0);
    let mut fixtures = Vec::new();
    for turn in 0..turns {
        for (mode, arenas) in Mode::ALL.into_iter().zip(&arenas) {
            if let Some(index) = (usize::from(draw) + turn).checked_rem(arenas.len()) {
                fixtures.push(Fixture { mode, entry: arenas[index].clone() });
            }
        }
    }
    fixtures
}
