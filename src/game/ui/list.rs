//! A list of any length, a page at a time.

use bevy::prelude::*;

use super::{BODY, CREAM, Element, INK, Menu, SAND, SLATE, SMALL, SUN, Target, WHITE};
use super::{block, column, panel, paragraph, row, text};

const PAGE: usize = 6;

#[derive(Default)]
pub struct List {
    page: usize,
}

impl List {
    /// `line` makes one row of widgets for an index.
    pub fn show(
        &mut self,
        menu: &mut Menu,
        count: usize,
        if_empty: &str,
        mut line: impl FnMut(&mut Menu, usize) -> Element,
    ) -> Element {
        let shown = self.page * PAGE..count.min((self.page + 1) * PAGE);
        let lines = shown.map(|index| row().with(menu.row(|menu| line(menu, index))));
        let empty = (count == 0).then(|| paragraph(if_empty, BODY, SLATE, Justify::Center));
        let sheet = panel().width(590.0).with_all(lines).with_all(empty);
        let pages = count.div_ceil(PAGE);
        if pages < 2 {
            return sheet;
        }
        let pager = menu.pager(&mut self.page, pages);
        let number =
            block(if pager.is_focused { SUN } else { CREAM }).pad(10.0, 2.0).target(Target::Widget(pager.place));
        let number = number.with(text(format!("Page {} of {pages}", self.page + 1), SMALL, INK));
        column().gap(4.0).with(sheet.height(219.0)).with(menu.between_page_keys(number))
    }
}

impl Menu {
    /// A flat button, to be filled.
    pub fn line(&mut self, chosen: impl FnOnce()) -> Element {
        self.choosable(chosen, line)
    }
}

pub(super) fn line(is_focused: bool) -> Element {
    let (fill, edge) = if is_focused { (SUN, INK) } else { (WHITE, SAND) };
    row().height(29.0).pad(8.0, 0.0).gap(8.0).round(9.0).fill(fill).edge(edge, 2.0, 0.0)
}
