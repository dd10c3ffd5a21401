//! A course's table of high scores, a page at a time.

use bevy::prelude::*;
use tiltway::save::{Edition, Medal};

use super::words::{grouped, how_far};
use crate::game::play::arcade::{GameEnding, HighScore};
use crate::game::ui::*;

const LINES_A_PAGE: usize = 10;
const LINE_HEIGHT: f32 = 19.0;

/// The heading, the width and the side of each column.
const COLUMNS: [(&str, f32, JustifyContent); 6] = [
    ("", 19.0, JustifyContent::Center),
    ("Name", 40.0, JustifyContent::Start),
    ("Points", 60.0, JustifyContent::End),
    ("Stage", 72.0, JustifyContent::Start),
    ("Cont.", 34.0, JustifyContent::Center),
    ("Time", 62.0, JustifyContent::End),
];

#[derive(Default)]
pub struct ScoreTable {
    page: usize,
    /// When the game began whose line stands out.
    pointed_out: Option<u64>,
}

impl ScoreTable {
    /// `place` is that of the game's score, from 1.
    pub fn point_out(&mut self, began: Option<u64>, place: usize) {
        self.pointed_out = began;
        self.page = (place - 1) / LINES_A_PAGE;
    }

    /// `edition` is the course's, if that is known yet.
    pub fn show(&mut self, menu: &mut Menu, scores: &[HighScore], edition: Option<Edition>) -> Element {
        let pages = scores.len().div_ceil(LINES_A_PAGE);
        self.page = self.page.min(pages.saturating_sub(1));
        let pager = (pages > 1).then(|| self.pager(menu, pages));
        let heading = row().height(22.0).with(text("High scores", BODY, INK)).with(space()).with_all(pager);
        let places = (self.page * LINES_A_PAGE..).take(LINES_A_PAGE);
        let lines = places.map(|index| match scores.get(index) {
            Some(score) => self.score_line(index, score, edition),
            None => line(index, [text((index + 1).to_string(), SMALL, SLATE), text("–", SMALL, SLATE)]),
        });
        let headings = line(1, COLUMNS.map(|(heading, ..)| text(heading, SMALL, SLATE)));
        let gap = if menu.layout.is_narrow { 4.0 } else { 9.0 };
        let lines = [headings].into_iter().chain(lines).map(|line| line.gap(gap));
        panel().width(428.0).gap(0.0).with(heading).with_all(lines)
    }

    fn pager(&mut self, menu: &mut Menu, pages: usize) -> Element {
        let pager = menu.pager(&mut self.page, pages);
        let number = badge(&format!("{} of {pages}", self.page + 1), if pager.is_focused { SUN } else { WHITE });
        menu.between_page_keys(number.target(MouseTarget::Widget(pager.id)))
    }

    fn score_line(&self, index: usize, score: &HighScore, edition: Option<Edition>) -> Element {
        let is_old = score.is_old(edition);
        let ink = if is_old { SLATE } else { INK };
        let cell = |words: String| text(words, SMALL, ink);
        let place = match [Medal::Gold, Medal::Silver, Medal::Bronze].get(index) {
            Some(&placed) if !is_old => medal(placed),
            _ => cell((index + 1).to_string()),
        };
        let initials = if score.initials.is_empty() { "–".into() } else { short(&score.initials, 3) };
        let continues = if score.continues == 0 { String::new() } else { score.continues.to_string() };
        // A record's time and its score may be from two games.
        let time = if score.began.is_some() { clock(score.time) } else { String::new() };
        let mut how_far = cell(how_far(score));
        if score.ending == GameEnding::Cleared && !is_old {
            how_far = row().fill(MINT).round(6.0).pad(4.0, 0.0).shifted(-4.0, 0.0).with(how_far);
        }
        let cells = [place, cell(initials), cell(grouped(score.points)), how_far, cell(continues), cell(time)];
        let mark = if is_old { Some(badge("Old", SAND)) } else { score.assisted.then(|| badge("Assist", SKY)) };
        let line = line(index, cells).with_all(mark);
        if score.began.is_some() && score.began == self.pointed_out { line.fill(SUN) } else { line }
    }
}

/// Every other line is lighter.
fn line(index: usize, cells: impl IntoIterator<Item = Element>) -> Element {
    let cells =
        cells.into_iter().zip(COLUMNS).map(|(cell, (_, width, side))| row().width(width).justify(side).with(cell));
    let line = row().height(LINE_HEIGHT).pad(3.0, 0.0).round(6.0).with_all(cells);
    if index.is_multiple_of(2) { line.fill(WHITE) } else { line }
}
