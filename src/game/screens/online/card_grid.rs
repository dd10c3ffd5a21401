//! Cards with pictures from a server, a page at a time.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::game::platform::Task;
use crate::game::platform::network::Client;
use crate::game::screens::thumbnails::decode;
use crate::game::ui::*;
use crate::online::api::Difficulty;

const COLUMNS: usize = 4;
const NARROW_COLUMNS: usize = 2;
const WIDTH: f32 = 148.0;
const HEIGHT: f32 = 122.0;
const GAP: f32 = 6.0;

pub struct CardFace<'a> {
    pub name: &'a str,
    pub detail: String,
    /// Its path on the server.
    pub picture: Option<&'a str>,
    pub difficulty: Option<Difficulty>,
}

#[derive(Default)]
pub struct CardGrid {
    pub page: usize,
    /// By path. One that could not be had is None.
    pictures: BTreeMap<String, Option<Handle<Image>>>,
    /// One is fetched at a time, so that a slow server is not asked for many.
    fetching: Option<(String, Task<Option<Image>>)>,
}

impl CardGrid {
    /// Takes in a picture that has come.
    pub fn poll(&mut self, images: &mut Assets<Image>) {
        let Some((path, task)) = &mut self.fetching else { return };
        let Some(result) = task.poll() else { return };
        self.pictures.insert(path.clone(), result.ok().flatten().map(|image| images.add(image)));
        self.fetching = None;
    }

    pub fn page_count(cards: usize, rows: usize) -> usize {
        cards.div_ceil(rows * COLUMNS)
    }

    /// It also gives the index of the card that was chosen in this frame.
    pub fn show(
        &mut self,
        menu: &mut Menu,
        client: &Client,
        faces: &[CardFace],
        rows: usize,
    ) -> (Element, Option<usize>) {
        let columns = if menu.layout.is_narrow { NARROW_COLUMNS } else { COLUMNS };
        let on_a_page = rows * COLUMNS;
        let first = self.page * on_a_page;
        let end = faces.len().min(first + on_a_page);
        let span = |count: usize, each: f32| count as f32 * (each + GAP) - GAP;
        let mut grid = column().size(span(columns, WIDTH), span(on_a_page / columns, HEIGHT)).gap(GAP);
        let mut chosen = None;
        for start in (first..end).step_by(columns) {
            grid = grid.with(menu.row(|menu| {
                let mut cards = row().gap(GAP);
                for (index, face) in (start..end).zip(&faces[start..]).take(columns) {
                    let picture = face.picture.and_then(|path| self.picture(client, path));
                    cards = cards
                        .with(menu.choosable(|| chosen = Some(index), |is_focused| card(face, picture, is_focused)));
                }
                cards
            }));
        }
        let pages = Self::page_count(faces.len(), rows);
        let pager = (pages > 1).then(|| menu.page_turner(&mut self.page, pages));
        (column().gap(4.0).with(grid).with_all(pager), chosen)
    }

    fn picture(&mut self, client: &Client, path: &str) -> Option<Handle<Image>> {
        if !self.pictures.contains_key(path) && self.fetching.is_none() {
            let client = client.clone();
            let wanted = path.to_owned();
            let task = Task::over_network(async move || decode(client.picture(&wanted).await.ok()?));
            self.fetching = Some((path.into(), task));
        }
        self.pictures.get(path)?.clone()
    }
}

fn card(face: &CardFace, picture: Option<Handle<Image>>, is_focused: bool) -> Element {
    let art = picture.map_or_else(|| row().fill(SAND), image).size(WIDTH - 10.0, 77.0).round(6.0);
    let difficulty = face.difficulty.map(|difficulty| badge(difficulty.word(), WHITE).at(2.0, 2.0));
    let line =
        |words: &str, colour| row().size(WIDTH - 10.0, 17.0).pad(2.0, 0.0).clipped().with(text(words, SMALL, colour));
    let card = column().size(WIDTH, HEIGHT).pad(3.0, 3.0).round(10.0).edge(INK, 2.0, 2.0);
    let card = card.fill(if is_focused { SUN } else { CREAM }).scaled(if is_focused { 1.04 } else { 1.0 });
    card.with(row().with(art).with_all(difficulty))
        .with(line(&short(face.name, 19), INK))
        .with(line(&short(&face.detail, 21), SLATE))
}
