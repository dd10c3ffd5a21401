//! The list of arcade courses.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::save::Edition;

use super::course_page::{CoursePage, load_edition};
use super::words::{grouped, how_far, stage_reached};
use crate::game::library::{Library, RescanLibrary, StageList, Unlocks};
use crate::game::platform::Task;
use crate::game::play::arcade::{Game, HighScore, HighScores, Saved, SuspendedGames};
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::screens::stage_select::colour_of;
use crate::game::toast::Toast;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Courses, show);
    app.add_observer(|_: On<Add, Courses>, mut commands: Commands| commands.trigger(RescanLibrary));
}

#[derive(Component, Default)]
pub struct Courses {
    list: PagedList,
    /// The courses whose editions have been asked for. A rescan may put a new list in the place of one.
    loading: Vec<(Arc<StageList>, Task<()>)>,
}

impl ScreenParams for Courses {
    const SCREEN: Screen = Screen::Courses;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut screen: Current<Courses>,
    unlocks: Unlocks,
    high_scores: Res<Saved<HighScores>>,
    suspended: Res<Saved<SuspendedGames>>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let courses = arcade_courses(&unlocks.library);
    let has_no_course = |game: &&Game| courses.iter().all(|course| course.key() != game.course_key);
    let stranded: Vec<_> = suspended.all().filter(has_no_course).collect();
    let count = courses.len() + stranded.len();
    let Courses { list, loading } = &mut **screen;
    let list = list.show(&mut menu, count, "No courses were found.", |menu, index| {
        let Some(&course) = courses.get(index) else {
            return stranded_line(&mut commands, menu, stranded[index - courses.len()]);
        };
        let key = course.key();
        let game = suspended.get(&key);
        // A game that has begun may always go on.
        let lock = unlocks.course_lock(course).filter(|_| game.is_none());
        let status = match (&lock, game) {
            (Some(lock), _) => text(short(lock, 36), SMALL, INK),
            (None, Some(game)) => badge(&format!("Suspended · {}", stage_reached(game)), MINT),
            (None, None) => {
                let edition = course.edition();
                let table = high_scores.table(&key, unlocks.saves.records().all(&key), edition);
                let is_asked_for = loading.iter().any(|(asked, _)| Arc::ptr_eq(asked, course));
                if !table.is_empty() && edition.is_none() && !is_asked_for {
                    loading.push((course.clone(), load_edition(course)));
                }
                highest(&table, edition)
            }
        };
        let name = text(short(&course.name, 22), BODY, if lock.is_some() { SLATE } else { INK });
        let length = text(counted(course.stages.len(), "stage", "stages"), SMALL, SLATE);
        let open = || match &lock {
            Some(lock) => commands.trigger(Toast::new(format!("{lock} to open this course."))),
            None => commands.open_screen(CoursePage::of(course.clone())),
        };
        menu.line(open).grow().with_all([dot(colour_of(course)), name, length, space(), status])
    });
    menu.page("Arcade", CORAL, list, "Stage after stage, on a few lives.")
}

/// Those that are made for the arcade alone come before the worlds.
fn arcade_courses(library: &Library) -> Vec<&Arc<StageList>> {
    let is_offered = |list: &&Arc<StageList>| list.course.as_ref().is_some_and(|course| course.arcade);
    let mut courses: Vec<_> = library.lists().filter(is_offered).collect();
    courses.sort_by_key(|course| course.is_page);
    courses
}

/// A suspended game whose course has gone.
fn stranded_line(commands: &mut Commands, menu: &mut Menu, game: &Game) -> Element {
    let name = text(short(&game.course_name, 22), BODY, SLATE);
    let line = menu.line(|| commands.open_screen(CoursePage::of_missing_course(game)));
    line.grow().with_all([dot(SAND), name, space(), badge("Suspended · course missing", SAND)])
}

/// `edition` is the course's, if that is known yet.
fn highest(table: &[HighScore], edition: Option<Edition>) -> Element {
    let Some(score) = table.first() else { return row() };
    let mark = match (score.is_old(edition), score.assisted) {
        (true, _) => " · old",
        (false, true) => " · assisted",
        (false, false) => "",
    };
    text(format!("{} points · {}{mark}", grouped(score.points), how_far(score)), SMALL, INK)
}

fn dot(colour: Color) -> Element {
    row().size(16.0, 16.0).round(8.0).edge(INK, 2.0, 0.0).fill(colour)
}
