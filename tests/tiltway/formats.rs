//! A file of each version of each format is kept in tests/formats. None may ever be changed.

use std::path::{Path, PathBuf};

use tiltway::pack::Pack;
use tiltway::playtest::{Collection, Findings, Log, Report};
use tiltway::save::{Records, Store};
use tiltway::stage::Stage;

use crate::common::repository;

fn kept(name: &str) -> PathBuf {
    repository().join("tests/formats").join(name)
}

#[test]
fn a_report_of_format_one_still_opens() {
    let Report { details, replay, screenshot, .. } = Report::read(&kept("note-1.report")).unwrap();
    let header = replay.unwrap().header;
    assert_eq!(
        (&*details.note, &*header.stage_name, details.tick),
        ("Kept <b>as</b> typed", "Format One", header.ticks)
    );
    assert!(screenshot.unwrap().starts_with(b"\x89PNG") && details.adapter.contains("llvmpipe"));
}

#[test]
fn a_log_of_format_one_still_opens_exported_or_not() {
    let collection = Collection::read(&kept("")).unwrap();
    assert_eq!((collection.files, &collection.skipped[..]), (2, &[][..]));
    assert_eq!(Log::at(kept("log-1.jsonl")).entries().unwrap(), collection.entries);
    let findings = Findings::of(&collection);
    let all = &findings.stages[0].all;
    assert_eq!((all.attempts, all.clears, all.falls.len(), all.rating), (2, 1, 1, Some(4.0)));
}

#[test]
fn records_of_format_one_still_open() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Records>::new(home.path());
    std::fs::copy(kept("records-1.json"), store.path()).unwrap();
    let opened = store.open();
    assert_eq!((opened.notice, opened.document.all("id:formats/one")[0].score), (None, 3));
}

#[test]
fn a_pack_of_format_one_still_opens() {
    let pack = Pack::read(&kept("pack-1.tiltpack")).unwrap();
    assert_eq!(Stage::load(&pack, Path::new("stage-1.toml")).unwrap().name, "Format One");
}
