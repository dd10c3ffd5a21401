//! A list of any length, a page at a time.

use std::ops::Range;

use bevy::prelude::*;

use super::element::{Element, column, paragraph, row, text};
use super::menu::{Menu, MouseTarget};
use super::parts::{block, panel};
use super::theme::{BODY, SMALL};
use super::widgets::arrow;
use crate::game::palette::{CREAM, INK, SLATE, SUN};

const PAGE: usize = 6;

#[derive(Default)]
pub struct PagedList {
    page: usize,
}

impl PagedList {
    /// The indices that are on the page.
    pub fn shown(&self, count: usize) -> Range<usize> {
        count.min(self.page * PAGE)..count.min((self.page + 1) * PAGE)
    }

    /// `line` makes one row of widgets for an index.
    pub fn show(
        &mut self,
        menu: &mut Menu,
        count: usize,
        if_empty: &str,
        mut line: impl FnMut(&mut Menu, usize) -> Element,
    ) -> Element {
        // The list may have shrunk since the last frame.
        self.page = self.page.min(count.saturating_sub(1) / PAGE);
        let lines = self.shown(count).map(|index| row().with(menu.row(|menu| line(menu, index))));
        let empty = (count == 0).then(|| paragraph(if_empty, BODY, SLATE, Justify::Center));
        let sheet = panel().width(590.0).with_all(lines).with_all(empty);
        let pages = count.div_ceil(PAGE);
        if pages < 2 {
            return sheet;
        }
        column().gap(4.0).with(sheet.height(219.0)).with(menu.page_turner(&mut self.page, pages))
    }
}

impl Menu {
    /// The page's number, with the way to the others.
    pub fn page_turner(&mut self, page: &mut usize, pages: usize) -> Element {
        let has_page_keys = !self.are_page_keys_taken;
        let pager = self.pager(page, pages);
        let number =
            block(if pager.is_focused { SUN } else { CREAM }).pad(10.0, 2.0).target(MouseTarget::Widget(pager.id));
        let words = text(format!("Page {} of {pages}", *page + 1), SMALL, INK);
        if has_page_keys {
            self.between_page_keys(number.with(words))
        } else {
            row().centred().with(number.pad(0.0, 0.0).with_all([arrow(&pager, -1), words, arrow(&pager, 1)]))
        }
    }
}
