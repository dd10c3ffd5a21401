//! Plays a stage that a server lists. A published one is downloaded first.

use bevy::prelude::*;

use super::request::Request;
use crate::game::online::install;
use crate::game::platform::Storage;
use crate::game::platform::network::Client;
use crate::game::platform::transfer::FilesArrived;
use crate::game::screens::arrivals::PackAdded;
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::online::api::Listing;

/// Leaving its screen drops it, so no stage opens unasked later.
#[derive(Default)]
pub struct Launcher(Request<PackAdded>);

impl Launcher {
    /// The stage opens as a link's does, with its page of the stage select beneath it.
    pub fn chip(
        &mut self,
        commands: &mut Commands,
        menu: &mut Menu,
        stage: &Listing,
        client: &Client,
        storage: &Storage,
    ) -> Element {
        match self.0.take() {
            Some(Ok(added)) => commands.trigger(added),
            Some(Err(failure)) => commands.trigger(Toast::new(failure)),
            None => {}
        }
        let label = if self.0.is_waiting() { "Fetching…" } else { "Play" };
        menu.chip(label, MINT, || self.launch(commands, stage, client, storage))
    }

    /// Its chip must be on show, since that opens the stage once the pack has come.
    pub fn launch(&mut self, commands: &mut Commands, stage: &Listing, client: &Client, storage: &Storage) {
        let stage_id = (!stage.link_name.is_empty()).then(|| stage.link_name.clone());
        match stage.pack.clone() {
            None => commands.trigger(FilesArrived { paths: Vec::new(), stage_id }),
            Some(_) if self.0.is_waiting() => {}
            Some(pack) => {
                let client = client.clone();
                let storage = storage.clone();
                self.0 = Request::new(async move || {
                    install(&client, &storage, &pack).await.map(|path| PackAdded { path, stage_id })
                });
            }
        }
    }
}
