//! A search has a thread of its own, and shares the stage with the editor.

use super::kind::{Search, SpentPercent};
use crate::game::editor::findings::Finding;
use crate::game::editor::preview::Preview;
use crate::game::platform::Task;

pub fn start(search: Search, preview: &Preview, spent: SpentPercent) -> Task<Option<Finding>> {
    let stage = preview.stage.clone();
    Task::spawn(move || Some(search.run(&stage, &mut |progress| spent.report(progress.spent))))
}
