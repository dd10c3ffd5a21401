//! A search has its task's thread, and shares the stage with the editor.

use std::sync::Arc;

use tiltway::stage::Stage;

use super::kind::{Search, SpentPercent};
use crate::game::editor::findings::Finding;
use crate::game::platform::files::LocalFiles;

/// Await it only in a task.
pub async fn run(search: Search, stage: Arc<Stage>, _text: Vec<u8>, spent: &SpentPercent) -> Finding {
    search.run(&LocalFiles, &stage, &mut |progress| spent.report(progress.spent))
}
