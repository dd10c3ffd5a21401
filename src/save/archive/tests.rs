use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::save::{Edition, Record, Records};

const GOOD_MANIFEST: (&str, &str) = (MANIFEST, r#"{"format": 1}"#);

fn home_with(files: &[(&str, &str)]) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        disk::write_atomically(&home.path().join(name), text.as_bytes()).unwrap();
    }
    home
}

fn contents(home: &TempDir) -> Vec<String> {
    let names = list(home.path(), "", DEEPEST).into_iter().map(|(name, _)| name);
    names.map(|name| format!("{name}={}", fs::read_to_string(home.path().join(&name)).unwrap())).collect()
}

fn with_record(replay: &str) -> SaveArchive {
    let mut records = Records::default();
    let edition = Edition { fingerprint: u64::MAX, physics: 2 };
    records.offer("id:a", Record { replay: Some(replay.into()), ..Record::new(edition, false, 12.345, 6) });
    let mut archive = SaveArchive::default();
    archive.put(&records).unwrap();
    archive
}

fn exported(home: &TempDir) -> Vec<u8> {
    let mut archive = with_record("1-a.replay");
    assert_eq!(archive.gather(home.path()).unwrap(), 0);
    archive.to_bytes().unwrap()
}

fn zip_of(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn refusal(bytes: &[u8]) -> String {
    SaveArchive::from_bytes(bytes).and_then(|archive| archive.document::<Records>()).unwrap_err().to_string()
}

#[test]
fn replays_and_stages_travel_and_nothing_else_does() {
    let from = home_with(&[
        ("replays/1-a.replay", "run"),
        ("stages/world/a.toml", "stage"),
        ("stages/.git/config", "hidden"),
        ("playtest.jsonl", "log"),
    ]);
    let to = home_with(&[]);
    let mut archive = SaveArchive::from_bytes(&exported(&from)).unwrap();
    assert_eq!(archive.unpack_into(to.path()).unwrap(), Unpacked { replays: 1, stage_files: 1, renamed: 0 });
    assert_eq!(contents(&to), ["replays/1-a.replay=run", "stages/world/a.toml=stage"]);
    assert_eq!(archive.document::<Records>().unwrap(), with_record("1-a.replay").document().unwrap());
}

#[test]
fn a_different_file_is_never_replaced_and_a_second_import_adds_nothing() {
    let from = home_with(&[("replays/1-a.replay", "new"), ("stages/a.toml", "new"), ("stages/a-2.toml", "other")]);
    let to = home_with(&[("replays/1-a.replay", "old"), ("stages/a.toml", "old")]);
    for expected in [Unpacked { replays: 1, stage_files: 2, renamed: 2 }, Unpacked::default()] {
        let mut archive = SaveArchive::from_bytes(&exported(&from)).unwrap();
        assert_eq!(archive.unpack_into(to.path()).unwrap(), expected);
        assert_eq!(Vec::from_iter(archive.document::<Records>().unwrap().replays()), ["1-a-2.replay"]);
        let replays = ["replays/1-a-2.replay=new", "replays/1-a.replay=old"];
        let stages = ["stages/a-2.toml=other", "stages/a-3.toml=new", "stages/a.toml=old"];
        assert_eq!(contents(&to), [&replays[..], &stages[..]].concat());
    }
}

#[test]
fn past_the_limits_only_the_oldest_replays_that_hold_no_record_are_left_out() {
    let names = ["stages/a.toml", "replays/1-a.replay", "replays/3-a.replay", "replays/2-a.replay"];
    let home = home_with(&names.map(|name| (name, "x")));
    for (most_files, most_bytes) in [(3, 100), (100, 3)] {
        let mut archive = with_record("1-a.replay");
        assert_eq!(archive.gather_within(home.path(), most_files, most_bytes).unwrap(), 1);
        assert_eq!(Vec::from_iter(archive.files.iter().map(|file| file.name.as_str())), names[..3]);
    }
    let too_much = with_record("1-a.replay").gather_within(home.path(), 1, 100);
    assert!(matches!(too_much, Err(SaveArchiveError::TooMuchToExport)));
}

#[test]
fn no_path_leads_outside_the_replays_and_the_stages() {
    for name in ["../a", "/a", "stages/../a", "stages/..\\..\\a", "stages//a"] {
        assert!(refusal(&zip_of(&[GOOD_MANIFEST, (name, "")])).contains("not a path within"), "{name}");
    }
    for name in ["../a.replay", "/a.replay", "\\\\a.replay", ".."] {
        assert!(refusal(&with_record(name).to_bytes().unwrap()).contains("not a path within"), "{name}");
    }
    let home = home_with(&[]);
    let odd = zip_of(&[GOOD_MANIFEST, ("playtest.jsonl", "a"), ("stages/C:why?.toml", "b"), ("stages/.. /c", "c")]);
    let unpacked = SaveArchive::from_bytes(&odd).unwrap().unpack_into(home.path()).unwrap();
    assert_eq!((unpacked.stage_files, contents(&home)), (1, vec!["stages/C_why_.toml=b".into()]));
}

#[test]
fn an_import_writes_no_hidden_file_and_only_replays_among_the_replays() {
    let hidden = ["stages/.git/config", "stages/a/.envrc", "replays/.a.replay"];
    let misplaced = ["replays/a.exe", "replays/a/b.replay", "replays/a.replay/b"];
    let mut members = vec![GOOD_MANIFEST, ("replays/b.replay", "run")];
    members.extend(hidden.into_iter().chain(misplaced).map(|name| (name, "x")));
    let home = home_with(&[]);
    SaveArchive::from_bytes(&zip_of(&members)).unwrap().unpack_into(home.path()).unwrap();
    assert_eq!(disk::walk(home.path(), DEEPEST), ["replays", "replays/b.replay"].map(|name| home.path().join(name)));
}

#[test]
fn only_a_few_files_may_come_to_one_name() {
    let names: Vec<_> = ('\u{1}'..).take(MAX_NAMESAKES).map(|control| format!("stages/é{control}.toml")).collect();
    let mut members = vec![GOOD_MANIFEST];
    members.extend(names.iter().map(|name| (name.as_str(), name.as_str())));
    let unpacked = SaveArchive::from_bytes(&zip_of(&members)).unwrap().unpack_into(home_with(&[]).path()).unwrap();
    assert_eq!(unpacked, Unpacked { replays: 0, stage_files: MAX_NAMESAKES, renamed: MAX_NAMESAKES - 1 });

    members.push(("stages/E\u{301}?.toml", ""));
    assert!(refusal(&zip_of(&members)).contains("would be called"));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_of_stages_travels_even_with_a_link_back_in_it() {
    use std::os::unix::fs::symlink;

    let from = home_with(&[("stages/a.toml", "here")]);
    let elsewhere = home_with(&[("b.toml", "there")]);
    symlink(elsewhere.path(), from.path().join("stages/linked")).unwrap();
    symlink(from.path().join("stages"), elsewhere.path().join("back")).unwrap();
    let to = home_with(&[]);
    SaveArchive::from_bytes(&exported(&from)).unwrap().unpack_into(to.path()).unwrap();
    assert_eq!(contents(&to), ["stages/a.toml=here", "stages/linked/b.toml=there"]);
}

#[test]
fn a_file_that_cannot_be_imported_says_why() {
    let whole = exported(&home_with(&[("stages/a.toml", "the stage")]));
    assert!(refusal(&whole[..whole.len() / 2]).contains("cut short"));
    assert!(refusal(&zip_of(&[("a.toml", "")])).contains("not an export"));
    assert!(refusal(&zip_of(&[(MANIFEST, r#"{"format": 2}"#)])).contains("newer"));
    assert!(refusal(&zip_of(&[GOOD_MANIFEST, ("records.json", r#"{"format": 99}"#)])).contains("newer"));
    assert!(refusal(&zip_of(&[GOOD_MANIFEST, ("records.json", r#"{"format": 2}"#)])).contains("`records.json`"));

    let mut flipped = whole.clone();
    flipped[whole.windows(9).position(|bytes| bytes == b"the stage").unwrap()] ^= 1;
    assert!(refusal(&flipped).contains("`stages/a.toml` in the file is damaged"));

    // The last entry of the zip's directory has its unpacked size 24 bytes in.
    let mut huge = whole.clone();
    let size = whole.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    huge[size..size + 4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert!(refusal(&huge).contains("past the limit"));
}
