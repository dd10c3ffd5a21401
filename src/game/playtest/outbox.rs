//! The files that a tester sends: reports and the exported log.

use std::path::Path;

use bevy::prelude::*;
use tiltway::playtest::anonymise;

use super::evidence::SharedEvidence;
use super::inbox::spool_report;
use crate::game::online::Online;
use crate::game::platform::screenshot::attach_picture_pausing;
use crate::game::platform::{Replies, Storage, files, transfer};
use crate::game::screens::{PlaytestRequest, SaveReport};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save_report);
    app.add_observer(answer_request);
}

/// A path without the user's name in it, since what is on the screen may end up in a screenshot.
fn anonymous(path: &Path) -> String {
    anonymise(&path.to_string_lossy())
}

fn save_report(mut request: On<SaveReport>, evidence: Res<SharedEvidence>, online: Res<Online>, storage: Res<Storage>) {
    let inbox = online.account().inbox.clone();
    let evidence = evidence.snapshot();
    let note = request.note.clone();
    let picture = request.picture.take();
    let prepare = async move || {
        let mut report = evidence.into_report().await;
        report.details.note = note;
        if let Some(picture) = picture {
            attach_picture_pausing(picture, &mut report).await;
        }
        report
    };
    storage.queue_prepared(prepare, |report, storage, replies| {
        if let Some(server) = inbox
            && spool_report(&report, storage, replies).is_ok()
        {
            // The tester keeps a copy, but a browser would have to download it.
            if transfer::HAS_FOLDERS {
                _ = storage.write_report(&report);
            }
            replies.notify(format!("Thank you. The report is on its way to {}.", server.host()));
            return;
        }
        replies.notify(match storage.write_report(&report).and_then(|path| transfer::hand_over(&path)) {
            Ok(place) => format!("Thank you. The report to send is {place}"),
            Err(error) => format!("The report could not be saved in {}: {error}.", anonymous(&storage.outbox())),
        });
    });
}

fn answer_request(request: On<PlaytestRequest>, storage: Res<Storage>) {
    match *request {
        PlaytestRequest::ExportLog => storage.queue(export_log),
        PlaytestRequest::EraseLog => storage.queue(erase_log),
        PlaytestRequest::OpenOutbox => storage.queue(open_outbox),
    }
}

fn export_log(storage: &Storage, replies: &mut Replies) {
    replies.notify(match storage.read_log() {
        Err(error) => format!("The log cannot be exported: {error}."),
        Ok(entries) if entries.is_empty() => "The log is empty. Turn it on, and play a stage.".into(),
        Ok(entries) => match storage.export_log(&entries).and_then(|path| transfer::hand_over(&path)) {
            Ok(place) => format!("Thank you. The log to send is {place}"),
            Err(error) => format!("The log could not be exported to {}: {error}.", anonymous(&storage.outbox())),
        },
    });
}

fn erase_log(storage: &Storage, replies: &mut Replies) {
    storage.spool().discard_log();
    match storage.erase_log() {
        Ok(()) => replies.notify("The log is erased."),
        Err(error) => replies.notify(format!("The log could not be erased: {error}.")),
    }
}

fn open_outbox(storage: &Storage, replies: &mut Replies) {
    let outbox = storage.outbox();
    if let Err(error) = files::reveal(&outbox) {
        replies.notify(format!("{} cannot be opened: {error}.", anonymous(&outbox)));
    }
}
