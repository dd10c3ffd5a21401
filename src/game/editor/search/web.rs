//! A search runs in a worker, which is sent the stage's files and loads it again.

use std::sync::Arc;

use js_sys::{Function, Uint8Array};
use tiltway::solver::Progress;
use tiltway::stage::Stage;
use wasm_bindgen::prelude::*;

use super::kind::{Search, SpentPercent};
use super::messages;
use crate::game::editor::findings::Finding;
use crate::game::palette::CORAL;
use crate::game::platform::files::LocalFiles;
use crate::game::platform::worker;

const FAILED: &str = "The search stopped on a fault, or the browser had too little memory for it.";

/// Await it only in a task. `text` is what the stage was loaded from.
pub async fn run(search: Search, stage: Arc<Stage>, text: Vec<u8>, spent: &SpentPercent) -> Finding {
    let request = Uint8Array::from(messages::request(search, &stage, text, &LocalFiles).as_slice());
    let answer = worker::call("searchStage", vec![request.into()], |fraction| _ = spent.report(fraction)).await;
    let finding = answer.and_then(|answer| messages::read_answer(&answer));
    finding.unwrap_or_else(|| Finding::new(&stage, CORAL, FAILED.into()))
}

/// The worker's side. It is stopped from outside.
#[wasm_bindgen(js_name = searchStage)]
pub fn search_stage(request: &[u8], report_progress: &Function) -> Option<Vec<u8>> {
    let mut reported = 0.0;
    let mut on_progress = |progress: Progress| {
        // Each report is a message to the page.
        if (progress.spent - reported).abs() >= 0.01 {
            reported = progress.spent;
            _ = report_progress.call1(&JsValue::NULL, &reported.into());
        }
        true
    };
    messages::answer(request, &mut on_progress)
}
