//! What happens as the player leaves the page.

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::last_job::LastJob;
use super::page::ask_before_leaving;
use super::storage::Storage;
use crate::game::FrameSystems;

#[wasm_bindgen(raw_module = "./leaving.js")]
extern "C" {
    #[wasm_bindgen(js_name = whenHidden)]
    fn when_hidden(act: JsValue);
}

pub(super) fn plugin(app: &mut App) {
    let last_job = LastJob::default();
    app.insert_resource(last_job.clone());
    let storage = app.world().resource::<Storage>().clone();
    when_hidden(Closure::<dyn Fn()>::new(move || last_job.queue(&storage)).into_js_value());
    app.add_systems(Last, guard_last_job.in_set(FrameSystems::End));
}

/// A page that is closed while it is shown may be gone before the job is stored.
fn guard_last_job(last_job: Res<LastJob>) {
    ask_before_leaving("last job", last_job.is_set());
}
