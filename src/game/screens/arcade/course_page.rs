//! One course: its terms, its high scores, and the way into a new game or a suspended one.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::save::{Edition, Record};

use super::initials::Initials;
use super::play::GameLoader;
use super::score_table::ScoreTable;
use super::words::{grouped, stage_reached};
use crate::game::library::StageList;
use crate::game::online::Online;
use crate::game::platform::Task;
use crate::game::play::arcade::{Game, GameEnded, GiveUpSuspendedGame, HighScores, Saved, SuspendedGames};
use crate::game::saves::Saves;
use crate::game::screens::cards::figure;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::online::BoardPage;
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::screens::stage_select::colour_of;
use crate::game::ui::*;

const MISSING: &str = "This course cannot be found. Its game will wait until it is back.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::CoursePage, show);
    app.add_observer(point_out_score);
}

#[derive(Component, Default)]
pub struct CoursePage {
    key: String,
    name: String,
    /// None if it has gone, and left a suspended game.
    course: Option<Arc<StageList>>,
    _loading: Option<Task<()>>,
    table: ScoreTable,
    /// When the game began whose score is waiting for initials.
    unsigned: Option<u64>,
    is_asking_to_end: bool,
}

impl ScreenParams for CoursePage {
    const SCREEN: Screen = Screen::CoursePage;
}

impl CoursePage {
    pub fn of(course: Arc<StageList>) -> Self {
        let loading = load_edition(&course);
        Self {
            key: course.key(),
            name: course.name.clone(),
            course: Some(course),
            _loading: Some(loading),
            ..default()
        }
    }

    pub fn of_missing_course(game: &Game) -> Self {
        Self { key: game.course_key.clone(), name: game.course_name.clone(), ..default() }
    }

    fn edition(&self) -> Option<Edition> {
        self.course.as_ref()?.edition()
    }

    /// The buttons for a suspended game.
    fn game_buttons(&mut self, commands: &mut Commands, menu: &mut Menu, game: &Game, loader: &GameLoader) -> Element {
        let mut buttons = Vec::new();
        if self.is_asking_to_end {
            buttons.push(menu.button("No, go back", || self.is_asking_to_end = false));
            buttons.push(menu.button("Yes, end it", || {
                self.is_asking_to_end = false;
                commands.trigger(GiveUpSuspendedGame { course_key: self.key.clone(), edition: self.edition() });
            }));
        } else {
            if let Some(course) = &self.course {
                buttons.push(menu.button("Resume", || commands.open_screen(loader.resume(course, game))));
            }
            buttons.push(menu.button("End the game", || self.is_asking_to_end = true));
            if self.is_asking_to_end {
                menu.focus = WidgetId::default();
            }
        }
        column().gap(4.0).with_all(buttons)
    }
}

/// Loads a course's stages. Their fingerprints tell a present score from an old one.
pub(super) fn load_edition(course: &StageList) -> Task<()> {
    let entries: Vec<_> = course.all_stages().cloned().collect();
    Task::pausing(async move || {
        for entry in entries {
            // A stage that fails to load says why when a game is begun.
            _ = entry.facts_or_load().await;
        }
    })
}

/// The page is beneath the game, and is the next thing that the player sees.
fn point_out_score(ended: On<GameEnded>, mut page: Single<&mut CoursePage>) {
    let GameEnded(result) = ended.event();
    let Some(place) = result.place else { return };
    page.table.point_out(result.score.began, place);
    page.unsigned = result.score.began.filter(|_| result.score.points > 0);
}

/// What is stored of the games that were played.
#[derive(SystemParam)]
struct KeptGames<'w> {
    saves: Res<'w, Saves>,
    high_scores: Res<'w, Saved<HighScores>>,
    suspended: Res<'w, Saved<SuspendedGames>>,
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<CoursePage>,
    loader: GameLoader,
    kept: KeptGames,
    online: Res<Online>,
) -> Element {
    let KeptGames { saves, high_scores, suspended } = kept;
    let colour = page.course.as_deref().map_or(SLATE, colour_of);
    let edition = page.edition();
    let records = saves.records().all(&page.key);
    let scores = high_scores.table(&page.key, records, edition);
    if let Some(began) = page.unsigned.take() {
        menu.focus = WidgetId::default();
        if let Some(index) = scores.iter().position(|score| score.began == Some(began)) {
            let latest = high_scores.latest_initials();
            commands.open_screen(Initials::new(&page.key, &scores[index], index + 1, colour, latest));
            return menu.page("", colour, row(), "");
        }
    }
    if page.is_asking_to_end && menu.take_cancel() {
        page.is_asking_to_end = false;
    }
    commands.close_screen_on_cancel(&mut menu);

    let mut side = panel().width(190.0);
    if let Some(game) = suspended.get(&page.key) {
        let question = if page.is_asking_to_end { "End this game?" } else { "Suspended game" };
        side = side.with(text(question, BODY, INK)).with_all(standing(game));
        side = side.with_all(page.course.is_none().then(|| paragraph(MISSING, SMALL, SLATE, Justify::Left)));
        side = side.with(space()).with(page.game_buttons(&mut commands, &mut menu, game, &loader));
    } else if let Some(course) = &page.course {
        let play = || commands.open_screen(loader.begin(course, suspended.next_beginning(&page.key)));
        side = side.with_all(terms(course)).with_all(best_time(records, edition));
        side = side.with(space()).with(menu.button("Play", play));
    } else {
        side = side.with(paragraph("This course cannot be found.", SMALL, SLATE, Justify::Left));
        side = side.with(space()).with(menu.button("Back", || commands.close_screen()));
    }
    if let Some(course) = page.course.as_ref().filter(|_| online.has_joined() && !page.is_asking_to_end) {
        side = side.with(menu.button("Board", || commands.open_screen(BoardPage::of_course(course))));
    }
    let table = page.table.show(&mut menu, &scores, edition);
    let both =
        if menu.layout.is_narrow { column().with(side.node(|node| node.width = Val::Auto)) } else { row().with(side) };
    let body = both.gap(6.0).align(AlignItems::Stretch).with(table);
    menu.page(&short(&page.name, 30), colour, body, "")
}

fn terms(list: &StageList) -> Vec<Element> {
    let Some(course) = &list.course else { return Vec::new() };
    let mut lines = Vec::new();
    if !course.about.is_empty() {
        lines.push(paragraph(short(&course.about, 70), SMALL, INK, Justify::Left));
    }
    if !course.author.is_empty() {
        lines.push(text(format!("by {}", short(&course.author, 18)), SMALL, SLATE));
    }
    lines.push(figure("Stages", list.stages.len().to_string()));
    lines.push(figure("Lives", course.lives.to_string()));
    lines.push(figure("Continues", course.continues.to_string()));
    lines
}

fn standing(game: &Game) -> [Element; 3] {
    let lives = counted(game.lives as usize, "life", "lives");
    let continues = counted(game.continues_left as usize, "continue", "continues");
    [stage_reached(game), format!("{} points", grouped(game.points)), format!("{lives}, {continues}")]
        .map(|line| text(line, SMALL, INK))
}

fn best_time(records: &[Record], edition: Option<Edition>) -> Option<Element> {
    let present = edition?;
    let standing = |record: &Record| (record.edition != present, record.assisted);
    let best = records.iter().min_by(|a, b| standing(a).cmp(&standing(b)).then(a.time.total_cmp(&b.time)))?;
    let label = match standing(best) {
        (true, _) => "Old best",
        (false, true) => "Assisted",
        (false, false) => "Best time",
    };
    Some(figure(label, clock(best.time)))
}
