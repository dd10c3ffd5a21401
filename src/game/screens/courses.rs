//! The list of arcade courses.

use std::sync::Arc;

use bevy::prelude::*;

use super::play::Arcade;
use super::select::{colour_of, refresh_library};
use super::{Screen, back_on_cancel, open};
use crate::game::library::{Library, Shelf};
use crate::game::saves::Saves;
use crate::game::settings::Settings;
use crate::game::ui::*;

pub struct Courses {
    courses: Vec<Arc<Shelf>>,
    list: List,
}

impl Courses {
    pub fn open(world: &mut World) {
        refresh_library(world);
        let shelves = world.resource::<Library>().shelves();
        let courses: Vec<_> =
            shelves.filter(|it| it.course.as_ref().is_some_and(|course| course.arcade)).cloned().collect();
        // Their fingerprints tell present records from old ones.
        let played = |shelf: &&Arc<Shelf>| world.resource::<Saves>().records().is_cleared(&shelf.key());
        let entries: Vec<_> = courses.iter().filter(played).flat_map(|shelf| shelf.stages.clone()).collect();
        std::thread::spawn(move || entries.iter().for_each(|entry| _ = entry.study()));
        open(world, Self { courses, list: List::default() });
    }
}

impl Screen for Courses {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let list = self.list.show(menu, self.courses.len(), "No courses were found.", |menu, index| {
            let shelf = &self.courses[index];
            let lock = world.resource::<Library>().lock(shelf, world.resource::<Saves>().records());
            let lock = lock.filter(|_| !world.resource::<Settings>().open_all_stages);
            let status = lock.as_ref().map_or_else(|| best(world, shelf), |lock| short(lock, 36));
            let dot = row().size(16.0, 16.0).round(8.0).edge(INK, 2.0, 0.0).fill(colour_of(shelf));
            let name = text(short(&shelf.name, 22), BODY, if lock.is_some() { SLATE } else { INK });
            let length = text(format!("{} stages", shelf.stages.len()), SMALL, SLATE);
            let start = || match &lock {
                Some(lock) => world.resource_mut::<Notices>().tell(format!("{lock} to open this course.")),
                None => open(world, Arcade::load(world, shelf.clone())),
            };
            menu.line(start).grow().with_all([dot, name, length, space(), text(status, SMALL, INK)])
        });
        menu.page("Arcade", CORAL, list, "Stage after stage, on a few lives.")
    }
}

fn best(world: &World, shelf: &Shelf) -> String {
    let (records, key) = (world.resource::<Saves>().records(), shelf.key());
    let Some(edition) = shelf.edition() else { return String::new() };
    let present = records.best(&key, edition, false).or(records.best(&key, edition, true));
    let Some(record) = present.or(records.old(&key, edition)) else { return String::new() };
    let remark =
        [(present.is_none(), " old"), (record.assisted, " assisted")].map(|(is, word)| if is { word } else { "" });
    format!("{} · {} points{}", clock(record.time), record.score, remark.concat())
}
