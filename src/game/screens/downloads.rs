//! Downloading a replay, which is how it leaves a browser.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;

use crate::game::platform::Storage;
use crate::game::platform::transfer::HAS_FOLDERS;
use crate::game::saves::plain_name;
use crate::game::toast::Toast;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(download_replay);
}

#[derive(Event, Clone)]
pub enum DownloadReplay {
    Run(Arc<Replay>),
    File(PathBuf),
}

/// None where the player can find the replay in its folder.
pub fn download_chip(commands: &mut Commands, menu: &mut Menu, replay: DownloadReplay) -> Option<Element> {
    (!HAS_FOLDERS).then(|| menu.chip("Download", WHITE, || commands.trigger(replay)))
}

fn download_replay(request: On<DownloadReplay>, storage: Res<Storage>) {
    let request = request.event().clone();
    storage.queue(move |storage, replies| {
        let exported = match request {
            DownloadReplay::Run(replay) => {
                let header = &replay.header;
                let milliseconds = (header.time * 1000.0).round();
                let name = format!("{}-{milliseconds}ms.replay", plain_name(&header.stage_name));
                storage.export(&name, &replay.to_bytes())
            }
            DownloadReplay::File(file) => storage.export_copy(&file),
        };
        match exported {
            Ok(place) => replies.trigger(Toast::new(format!("The replay is {place}."))),
            Err(error) => replies.notify(format!("The replay was not downloaded: {error}.")),
        }
    });
}
