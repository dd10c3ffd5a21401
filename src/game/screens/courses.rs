//! The list of arcade courses.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::save::Records;

use super::arcade;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use super::stage_select::colour_of;
use crate::game::library::{RescanLibrary, StageList, Unlocks};
use crate::game::platform::Task;
use crate::game::play::Tally;
use crate::game::toast::Toast;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Courses, show);
    app.add_observer(|_: On<Add, Courses>, mut commands: Commands| commands.trigger(RescanLibrary));
}

#[derive(Component, Default)]
pub struct Courses {
    list: PagedList,
    /// Loads the stages of the courses that have a record. Their fingerprints tell a present record from an old one.
    loading: Option<Task<()>>,
}

impl ScreenParams for Courses {
    const SCREEN: Screen = Screen::Courses;
}

fn show(mut commands: Commands, mut menu: Current<Menu>, mut screen: Current<Courses>, unlocks: Unlocks) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let records = unlocks.saves.records();
    let is_arcade = |list: &&Arc<StageList>| list.course.as_ref().is_some_and(|course| course.arcade);
    let courses: Vec<_> = unlocks.library.lists().filter(is_arcade).collect();
    if screen.loading.is_none() || unlocks.library.is_changed() {
        screen.loading = Some(load_played_courses(&courses, records));
    }
    let list = screen.list.show(&mut menu, courses.len(), "No courses were found.", |menu, index| {
        let course = courses[index];
        let lock = unlocks.course_lock(course);
        let status = match &lock {
            Some(lock) => short(lock, 36),
            None => best_game(course, records).unwrap_or_default(),
        };
        let dot = row().size(16.0, 16.0).round(8.0).edge(INK, 2.0, 0.0).fill(colour_of(course));
        let name = text(short(&course.name, 22), BODY, if lock.is_some() { SLATE } else { INK });
        let length = text(format!("{} stages", course.stages.len()), SMALL, SLATE);
        let start = || match &lock {
            Some(lock) => commands.trigger(Toast::new(format!("{lock} to open this course."))),
            None => commands.open_screen(arcade::load(course.clone(), Tally::of(course), &unlocks.settings)),
        };
        menu.line(start).grow().with_all([dot, name, length, space(), text(status, SMALL, INK)])
    });
    menu.page("Arcade", CORAL, list, "Stage after stage, on a few lives.")
}

fn load_played_courses(courses: &[&Arc<StageList>], records: &Records) -> Task<()> {
    let played = courses.iter().filter(|course| records.is_cleared(&course.key()));
    let entries: Vec<_> = played.flat_map(|course| course.stages.clone()).collect();
    Task::spawn(move || {
        for entry in entries {
            // A stage that fails to load says why when its course is chosen.
            _ = entry.facts_or_load();
        }
    })
}

fn best_game(course: &StageList, records: &Records) -> Option<String> {
    let key = course.key();
    let edition = course.edition()?;
    let present = records.best(&key, edition, false).or(records.best(&key, edition, true));
    let record = present.or(records.old(&key, edition))?;
    let old = if present.is_none() { " old" } else { "" };
    let assisted = if record.assisted { " assisted" } else { "" };
    Some(format!("{} · {} points{old}{assisted}", clock(record.time), record.score))
}
