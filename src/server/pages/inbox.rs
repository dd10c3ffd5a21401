//! The page that `tiltway report` makes, of what is in the inbox now.

use std::collections::BTreeSet;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use maud::html;

use super::layout::{page, with_policy};
use crate::online::Subject;
use crate::server::app::{App, AppState, ReportPage};
use crate::server::auth::InboxReader;
use crate::server::database::{InboxRow, MAX_INBOX_BYTES, MOST_INBOX_FILES};
use crate::server::error::Answer;
use crate::server::worker::{Job, NamedFile, StageFile};

/// The page is of the newest files that fit in this, and its maps come from packs that fit in it too.
const MAX_BYTES: u64 = 128 << 20;
const REFRESH_SECONDS: &str = "60";

pub async fn inbox(State(app): AppState, _: InboxReader) -> Answer<Response> {
    let mut rows = app.database.inbox().await?;
    let count = rows.len();
    let mut bytes = 0;
    rows.retain(|row| {
        bytes += row.file.bytes;
        bytes <= MAX_BYTES
    });
    let refresh = [(header::REFRESH, REFRESH_SECONDS)];
    if rows.is_empty() {
        let content = html! { section { h1 { "The inbox is empty" } p { "This page looks again in each minute." } } };
        return Ok((refresh, page("Inbox", content)).into_response());
    }
    let files: Vec<_> = rows.iter().map(|row| row.file.id.clone()).collect();
    let mut latest = app.report_page.lock().await;
    let current = match latest.take().filter(|written| written.files == files) {
        Some(written) => written,
        None => ReportPage { files, html: write(&app, &rows).await? },
    };
    let usage = html! {
        p {
            "The inbox has " (count) " of " (MOST_INBOX_FILES) " files, and " (bytes >> 20) " of " (MAX_INBOX_BYTES >> 20) " MB."
            @if rows.len() < count { " Only the newest " (rows.len()) " are on this page: fetch all with tiltway inbox." }
        }
    };
    let html = latest.insert(current).html.replacen("</header>", &format!("{}</header>", usage.into_string()), 1);
    Ok((refresh, with_policy(html)).into_response())
}

async fn write(app: &App, rows: &[InboxRow]) -> Answer<String> {
    let mut files = Vec::new();
    for InboxRow { file, .. } in rows.iter().rev() {
        let bytes = app.database.inbox_bytes(&file.id).await?;
        files.extend(bytes.map(|bytes| NamedFile { name: file.name(), bytes }));
    }
    let stages = published_stages(app, rows).await?;
    app.lanes.reports.ask(&Job::WriteReportPage { files, stages }).await
}

async fn published_stages(app: &App, rows: &[InboxRow]) -> Answer<Vec<StageFile>> {
    let fingerprints: BTreeSet<u64> = rows.iter().flat_map(|row| row.fingerprints.iter().copied()).collect();
    let mut stages = Vec::new();
    let mut bytes = 0;
    for fingerprint in fingerprints {
        let Some(listing) = app.find(&Subject::Fingerprint(fingerprint)).await? else { continue };
        let Some(pack) = &listing.pack else { continue };
        let pack_bytes = app.database.pack_file(&pack.id).await?;
        bytes += pack_bytes.len() as u64;
        if bytes > MAX_BYTES {
            break;
        }
        let mut stage = StageFile::of(&listing);
        stage.pack_bytes = Some(pack_bytes);
        stages.push(stage);
    }
    Ok(stages)
}
