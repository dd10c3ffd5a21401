use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use super::*;

const EDITION: Edition = Edition { fingerprint: u64::MAX - 1, physics: 1 };

fn one(key: &str, time: f64) -> Records {
    let mut records = Records::default();
    records.offer(key, Record::new(EDITION, false, time, 0));
    records
}

fn scratch() -> (tempfile::TempDir, Store<Records>) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    (folder, store)
}

#[test]
fn only_a_faster_time_of_the_same_kind_replaces_a_record() {
    let mut records = one("a", 10.0);
    let edited = Edition { fingerprint: 2, ..EDITION };
    assert!(!records.offer("a", Record::new(EDITION, false, 11.0, 7)));
    assert!(records.offer("a", Record::new(EDITION, true, 5.0, 0)));
    assert!(records.offer("a", Record::new(edited, false, 20.0, 0)));
    assert_eq!(records.best("a", EDITION, false), Some(&Record::new(EDITION, false, 10.0, 7)));
    assert_eq!(records.old("a", edited).map(|record| (record.time, record.assisted)), Some((5.0, true)));
}

#[test]
fn a_file_of_format_1_opens_however_an_editor_saved_it() {
    let text = "{\"format\": 1,\r\n\"records\": {\"a\": [{\"edition\": {\"fingerprint\": 18446744073709551614, \
                \"physics\": 1}, \"assisted\": false, \"time\": 9.5, \"score\": 0}]}}";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let (_folder, store) = scratch();
        fs::write(store.path(), bytes).unwrap();
        let opened = store.open();
        let mut expected = one("a", 9.5);
        expected.migrate(1);
        assert_eq!((opened.document, opened.notice), (expected, None));
    }
}

#[test]
fn a_medal_goes_by_the_time_as_it_is_shown() {
    let times: MedalTimes = toml::from_str("author = 9\ngold = 10\nsilver = 20\nbronze = 30").unwrap();
    let won = [9.0004, 9.001, 20.0, 30.0, 30.001].map(|time| times.won_by(time));
    assert_eq!(won, [Some(Medal::Author), Some(Medal::Gold), Some(Medal::Silver), Some(Medal::Bronze), None]);
    assert_eq!(times.next_after(None), Some((Medal::Bronze, 30.0)));
    assert_eq!(times.next_after(Some(Medal::Gold)), Some((Medal::Author, 9.0)));
    assert_eq!(times.next_after(Some(Medal::Author)), None);
}

#[test]
fn saving_keeps_the_better_of_each_part_of_the_progress() {
    let (_folder, store) = scratch();
    for progress in [
        Progress { medal: Some(Medal::Gold), all_coins: false, attempts: 2 },
        Progress { medal: Some(Medal::Bronze), all_coins: true, attempts: 9 },
        Progress::default(),
    ] {
        let mut records = Records::default();
        records.award("a", progress);
        store.save(&records).unwrap();
    }
    let best = Progress { medal: Some(Medal::Gold), all_coins: true, attempts: 9 };
    assert_eq!(store.open().document.progress("a"), best);
}

#[test]
fn only_a_file_of_format_1_wins_medals_by_the_earlier_times() {
    const KEY: &str = "id:breakfast/saucer-rim";
    let (_folder, store) = scratch();
    store.save(&one(KEY, 12.0)).unwrap();
    assert_eq!(store.open().document.progress(KEY).medal, None);
    let present = fs::read_to_string(store.path()).unwrap();
    let format = format!("\"format\": {}", Records::FORMAT);
    fs::write(store.path(), present.replace(&format, "\"format\": 1")).unwrap();
    assert_eq!(store.open().document.progress(KEY).medal, Some(Medal::Gold));
    // A copy of the game that never read the old file migrates it too, as it saves.
    store.save(&Records::default()).unwrap();
    assert_eq!(store.open().document.progress(KEY).medal, Some(Medal::Gold));
}

#[test]
fn a_cut_file_is_kept_aside_and_the_backup_is_used() {
    let (folder, store) = scratch();
    store.save(&one("a", 9.5)).unwrap();
    let whole = fs::read(store.path()).unwrap();
    for length in (0..whole.len()).step_by(23) {
        fs::write(store.path(), &whole[..length]).unwrap();
        let opened = store.open();
        assert_eq!(opened.document, one("a", 9.5));
        assert!(opened.notice.unwrap().contains("damaged"));
        let mut files = fs::read_dir(folder.path()).unwrap();
        assert!(files.any(|file| fs::read(file.unwrap().path()).unwrap() == whole[..length]));
        assert_eq!(store.open().notice, None);
    }
}

#[test]
fn the_notice_of_a_damaged_file_names_the_cause_in_one_short_line() {
    let (_folder, store) = scratch();
    let notice_for = |text: &str| {
        fs::write(store.path(), text).unwrap();
        store.open().notice.unwrap()
    };
    let with_medal = |medal: &str| format!(r#"{{"format": 2, "progress": {{"a": {{"medal": "{medal}"}}}}}}"#);
    assert!(notice_for("{\n  \"format\": 2,\n}").contains("trailing comma at line 3"));
    assert!(notice_for(&with_medal("Gold")).contains("unknown variant `Gold`"));
    assert!(notice_for(&with_medal("\\u001b[2J")).contains("`\\u001b[2J`"));
    assert!(!notice_for(&with_medal(&"x".repeat(5000))).contains(&"x".repeat(200)));
}

#[test]
fn a_newer_file_is_never_overwritten() {
    let (_folder, store) = scratch();
    let newer = format!(r#"{{"format": {}, "times": []}}"#, Records::FORMAT + 1);
    fs::write(store.path(), &newer).unwrap();
    assert!(store.open().notice.unwrap().contains("newer"));
    assert!(matches!(store.save(&one("a", 1.0)), Err(SaveError::Newer(_))));
    assert_eq!(fs::read_to_string(store.path()).unwrap(), newer);
}

#[test]
fn a_folder_that_cannot_be_written_is_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Store::new(file.path().join("home")).save(&one("a", 1.0)).unwrap_err();
    assert!(error.to_string().contains("not saved"), "{error}");
}

#[test]
fn two_copies_keep_each_others_records() {
    let (_folder, store) = scratch();
    let keys = |copy: &'static str| (0..10).map(move |index| format!("{copy}{index}"));
    thread::scope(|scope| {
        for copy in ["a", "b"] {
            let store = &store;
            scope.spawn(move || {
                for key in keys(copy) {
                    store.save(&one(&key, 1.0)).unwrap();
                }
            });
        }
    });
    let records = store.open().document;
    assert!(keys("a").chain(keys("b")).all(|key| records.is_cleared(&key)));
}

/// The test runs itself as a child that saves without end, and kills it.
#[test]
fn being_killed_while_saving_loses_no_earlier_record() {
    const FOLDER: &str = "TILTWAY_TEST_SAVE_FOLDER";
    if let Some(folder) = env::var_os(FOLDER) {
        for index in 0..10_000 {
            let key = format!("{}-{index}", std::process::id());
            Store::new(&folder).save(&one(&key, 1.0)).unwrap();
            println!("saved {key}");
        }
        return;
    }
    let (folder, store) = scratch();
    let mut saved = Vec::new();
    let mut random = crate::math::Random::new(5);
    for _ in 0..25 {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["being_killed_while_saving", "--nocapture"]).env(FOLDER, folder.path());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut keys = lines.filter_map(|line| Some(line.split_once("saved ")?.1.to_owned()));
        saved.push(keys.next().unwrap());
        thread::sleep(Duration::from_secs_f64(random.between(0.0, 0.01)));
        child.kill().unwrap();
        child.wait().unwrap();
        saved.extend(keys);
        let opened = store.open();
        assert_eq!(opened.notice, None);
        assert!(saved.iter().all(|key| opened.document.is_cleared(key)));
    }
}
