//! A file of each version of each format is kept in tests/formats. None may ever be changed.

use std::path::{Path, PathBuf};

use tiltway::course::Course;
use tiltway::math::DVec2;
use tiltway::pack::Pack;
use tiltway::playtest::{Collection, Findings, Log, Report};
use tiltway::save::{Medal, Records, SaveArchive, Store};
use tiltway::sim::Outcome;
use tiltway::source::Disk;
use tiltway::stage::Stage;
use tiltway::stage::world::World;

use crate::common::{Sandbox, hold, outcome, repository};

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
fn a_report_verifies_against_the_stage_beside_it() {
    let folder = Sandbox::new();
    let report = Report::read(&kept("note-1.report")).unwrap();
    folder.write("sent/a.report", std::fs::read(kept("note-1.report")).unwrap());
    folder.run("verify sent/a.report").assert_fails(1, "\"Format One\", was not found");
    let name = report.replay.unwrap().header.stage_path;
    folder.write(&format!("sent/{name}"), std::fs::read(kept("stage-1.toml")).unwrap());
    assert_eq!(folder.run("verify sent/a.report --json").json()["ticks"], report.details.tick);
}

#[test]
fn a_course_a_kit_and_a_goal_model_of_format_one_still_open() {
    let course = Course::load(&Disk, &kept("course-1.toml")).unwrap();
    assert_eq!((&*course.name, course.lives), ("Course One", 5));
    let stage = Stage::load(&Disk, &course.stages[1]).unwrap();
    assert_eq!(hold(&stage, DVec2::Y, 5.0).last().and_then(outcome), Some(Outcome::Goal));
}

#[test]
fn a_stage_of_format_one_with_numbers_tiles_and_joining_still_plays_the_same() {
    let stage = Stage::load(&Disk, &kept("stage-1-joined.toml")).unwrap();
    assert_eq!(stage.digest(), "647533ed76e2bc60dca8d68e2b9f7a19ce82057507033194959ea24396ebbe22");
    assert_eq!(hold(&stage, DVec2::Y, 5.0).last().and_then(outcome), Some(Outcome::Goal));
}

#[test]
fn a_world_and_a_score_of_format_one_still_open() {
    let world = World::load(&Disk, &kept("world-1.toml")).unwrap();
    assert_eq!((&*world.sky.pattern, world.haze.distance, world.floor.size), ("stars", 400.0, 3.0));
    assert_eq!((world.built_in_scenery, world.own_scenery.unwrap().objects.len()), (Some("polar"), 6));
    assert_eq!(world.music.render().unwrap().len(), 4 * tiltway::sound::SAMPLE_RATE as usize);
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
fn records_of_format_one_keep_the_medals_that_their_times_had_won() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Records>::new(home.path());
    std::fs::copy(kept("records-1-campaign.json"), store.path()).unwrap();
    let migrated = store.open().document;
    for (key, medal) in [
        ("id:breakfast/saucer-rim", Some(Medal::Gold)),
        ("id:breakfast/pass-the-butter", Some(Medal::Silver)),
        ("id:breakfast/jelly-moulds", Some(Medal::Bronze)),
        ("id:breakfast/crumb-trail", None),
        ("id:atlas/pocket-moon", Some(Medal::Gold)),
    ] {
        assert_eq!((migrated.progress(key).medal, migrated.is_cleared(key)), (medal, true), "{key}");
    }
    store.save(&migrated).unwrap();
    assert_eq!(store.open().document, migrated);
}

#[test]
fn records_of_format_two_still_open() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Records>::new(home.path());
    std::fs::copy(kept("records-2.json"), store.path()).unwrap();
    let opened = store.open();
    let progress = opened.document.progress("id:formats/one");
    assert_eq!((opened.notice, opened.document.all("id:formats/one")[0].score), (None, 3));
    assert_eq!((progress.medal, progress.all_coins, progress.attempts), (Some(Medal::Author), true, 12));
}

#[test]
fn records_of_format_three_still_open() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Records>::new(home.path());
    std::fs::copy(kept("records-3.json"), store.path()).unwrap();
    let opened = store.open();
    assert_eq!((opened.notice, opened.document.all("id:formats/one")[0].score), (None, 3));
    assert!(opened.document.is_kept_open("id:breakfast/saucer-rim"));
    assert!(!opened.document.is_kept_open("id:breakfast/crumb-trail"));
}

#[test]
fn a_pack_of_format_one_still_opens() {
    let pack = Pack::read(&kept("pack-1.tiltpack")).unwrap();
    assert_eq!(Stage::load(&pack, Path::new("stage-1.toml")).unwrap().name, "Format One");
}

#[test]
fn exported_saves_of_format_one_still_open() {
    let home = tempfile::tempdir().unwrap();
    let mut archive = SaveArchive::read(&kept("saves-1.tiltsaves")).unwrap();
    let unpacked = archive.unpack_into(home.path()).unwrap();
    assert_eq!((unpacked.replays, unpacked.stage_files), (1, 1));
    let records = archive.document::<Records>().unwrap();
    let replay = home.path().join("replays").join(records.replays().next().unwrap());
    assert_eq!(std::fs::read(replay).unwrap(), std::fs::read(kept("replay-1.replay")).unwrap());
    assert!(Pack::read(&home.path().join("stages/one.tiltpack")).is_ok());
}
