//! Looks for new stages and packs in the background.

use bevy::prelude::*;

use super::catalogue::Library;
use crate::game::FrameSystems;
use crate::game::platform::Task;
use crate::game::toast::Toast;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Rescanning>();
    app.add_observer(begin_rescan);
    app.add_systems(Update, finish_rescan.in_set(FrameSystems::Receive));
}

/// Asks for the player's stages folder to be read again. The [`Library`] changes some frames later.
#[derive(Event)]
pub struct RescanLibrary;

#[derive(Resource, Default)]
struct Rescanning(Option<Task<Library>>);

/// A scan that is under way is dropped, since it may have passed the file that is new.
fn begin_rescan(_: On<RescanLibrary>, library: Res<Library>, mut rescanning: ResMut<Rescanning>) {
    let mut library = library.clone();
    rescanning.0 = Some(Task::pausing(async move || {
        library.rescan().await;
        library
    }));
}

fn finish_rescan(mut commands: Commands, mut library: ResMut<Library>, mut rescanning: ResMut<Rescanning>) {
    let Some(Ok(rescanned)) = Task::take_result(&mut rescanning.0) else { return };
    *library = rescanned;
    for problem in library.problems().filter_map(|problems| problems.0.first()) {
        commands.trigger(Toast::new(format!("{}:{}: {}", problem.file.display(), problem.line, problem.message)));
    }
}
