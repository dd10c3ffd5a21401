use std::path::Path;

use super::*;
use crate::math::{DVec2, DVec3};
use crate::replay::{Marks, Replay};
use crate::sim::{Input, Outcome};
use crate::solver::Skill::{self, Expert, Novice};
use crate::source::Memory;

/// A road 4 m wide, with a goal 12 m along it.
fn road(name: &str, more: &str) -> Stage {
    let text = format!(
        "format = 1\nname = {name:?}\nstart.position = [0, 0.5, 0]\n\
         [[object]]\nid = 'road'\nposition = [0, -0.5, -8]\nshape.box = [4, 1, 20]\n\
         [[object]]\nposition = [0, 0, -12]\ngoal.model = 'pad'\n{more}"
    );
    Stage::load(&Memory([("road.toml".into(), text.into())].into()), Path::new("road.toml")).unwrap()
}

fn run(stage: &Stage, stick: DVec2, ticks: usize) -> Replay {
    Replay::of_inputs(stage, std::iter::repeat_n(Input::new(stick, 0.0), ticks), Marks::default())
}

fn attempt(stage: &Stage, stick: DVec2, ticks: usize) -> Attempt {
    Attempt::of(stage, &run(stage, stick, ticks)).unwrap()
}

/// One tester's attempts: `w` wins, `l` and `r` fall off that side, `p` is practice, and a digit is a rating.
fn log_of(stage: &Stage, skill: Skill, build: &str, letters: &str) -> Vec<Entry> {
    let deed = |letter: char| match letter {
        'w' => Activity::Attempt(attempt(stage, DVec2::Y, 1000)),
        'l' => Activity::Attempt(attempt(stage, DVec2::new(-0.3, 1.0) * 0.9 - DVec2::X * 0.2, 1000)),
        'r' => Activity::Attempt(attempt(stage, DVec2::X, 1000)),
        'p' => Activity::Attempt(Attempt {
            marks: Marks { practice: true, ..Marks::default() },
            ..attempt(stage, DVec2::Y, 1000)
        }),
        digit => Activity::Rating(digit as u8 - b'0'),
    };
    let tester = Tester::new(skill);
    letters.chars().map(|letter| Entry::new(&tester, build, stage, deed(letter))).collect()
}

fn exported(entries: &[Entry]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read(Log::export_into(entries, folder.path()).unwrap()).unwrap()
}

fn collected(files: impl IntoIterator<Item = Vec<u8>>) -> Collection {
    let mut collection = Collection::default();
    for bytes in files {
        collection.add("file", &bytes);
    }
    collection
}

fn report(stage: &Stage, note: &str) -> Report {
    let mut report = Report::new("build", Some(run(stage, DVec2::Y, 100)));
    report.details.note = note.into();
    report.set_screenshot(4, 2, vec![200; 24]);
    report
}

#[test]
fn a_fall_is_placed_at_the_edge_even_if_the_player_retries_in_the_air() {
    let stage = road("Road", "");
    for ticks in [1000, 100] {
        let fell = attempt(&stage, DVec2::X, ticks);
        let [fall] = &fell.falls[..] else { panic!("{fell:?}") };
        assert_eq!((fell.outcome, fall.object.as_deref()), (Some(Outcome::Fall), Some("road")));
        assert!(fall.position.distance(DVec3::new(2.0, 0.5, 0.0)) < 0.2, "{fall:?}");
    }
    let left = attempt(&stage, DVec2::X, 30);
    assert_eq!((left.outcome, left.falls.len()), (None, 0));
}

#[test]
fn every_return_to_a_checkpoint_is_a_fall_and_a_long_run_still_fits_its_limits() {
    let stage = road("Road", "[[object]]\nposition = [0.5, 0, 0]\ncheckpoint = {}");
    let long = attempt(&stage, DVec2::X, 7200);
    assert!(long.falls.len() > 20 && long.path.len() == long.falls.len() + 1 && long.is_sound(), "{long:?}");
    assert!(long.path[1..].iter().all(|line| line[0].distance(DVec3::new(0.5, 0.5, 0.0)) < 0.1));
}

#[test]
fn a_replay_of_another_stage_is_no_attempt() {
    let walled = road("Road", "[[object]]\nposition = [0, 0, -3]\nshape.box = [4, 4, 1]");
    assert_eq!(Attempt::of(&walled, &run(&road("Road", ""), DVec2::Y, 1000)), None);
}

#[test]
fn a_line_cut_short_by_a_crash_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let entries = log_of(&road("Road", ""), Novice, "a", "rw4");
    let path = folder.path().join("new/log.jsonl");
    let log = Log::at(&path);
    for entry in &entries[..2] {
        log.append(entry).unwrap();
    }
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..whole.len() - 20]).unwrap();
    log.append(&entries[2]).unwrap();
    assert_eq!(Log::import(&exported(&log.entries().unwrap())).unwrap(), [entries[0].clone(), entries[2].clone()]);
    log.erase().unwrap();
    assert_eq!(log.entries().unwrap(), []);
}

#[test]
fn the_figures_are_by_skill_and_build_with_the_worst_for_novices_first() {
    let [easy, hard, untried] = ["Easy", "Hard", "Another"].map(|name| road(name, ""));
    let collection = collected([
        exported(&log_of(&untried, Expert, "a", "rr")),
        exported(&[log_of(&easy, Novice, "a", "w"), log_of(&easy, Expert, "a", "rrrrrrrrrr")].concat()),
        exported(&log_of(&hard, Novice, "a", "rrl1p")),
        exported(&log_of(&hard, Novice, "b", "rw25")),
        exported(&log_of(&hard, Expert, "b", "w")),
    ]);
    let findings = Findings::of(&collection);
    assert_eq!(Vec::from_iter(findings.stages.iter().map(|found| &found.label.name)), ["Hard", "Easy", "Another"]);
    let found = findings.stage(&hard).unwrap();
    let all = &findings.stages[0].all;
    assert_eq!((all.testers, all.attempts, all.clears, found.practice), (3, 6, 2, 1));
    assert_eq!((all.first_clear, all.rating, all.ratings), (Some(1.5), Some(3.0), 2));
    assert_eq!(all.times.unwrap().median, run(&hard, DVec2::Y, 1000).header.time);
    assert_eq!(found.novices().unwrap().clear_rate, Some(0.2));
    let builds = found.by_build.iter().map(|group| (group.name, group.figures.clears, group.figures.gave_up.len()));
    assert_eq!(Vec::from_iter(builds), [("a", 0, 1), ("b", 2, 0)]);
    assert_eq!(Vec::from_iter(all.clusters.iter().map(|cluster| (cluster.falls, cluster.testers))), [(3, 2), (1, 1)]);
    assert_eq!(all.gave_up, [all.clusters[1].position]);
}

#[test]
fn what_is_sent_twice_counts_once_and_bad_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let stage = road("Road", "");
    let entries = log_of(&stage, Novice, "a", "rrw");
    let note = report(&stage, "Hm").to_bytes();
    let files = [
        ("early.playtest", exported(&entries[..2])),
        ("later/all.PLAYTEST", exported(&entries)),
        ("note.report", note.clone()),
        ("note (1).zip", note.clone()),
        ("._note.report", vec![0; 9]),
        ("x-cut.report", note[..note.len() / 2].to_vec()),
        ("y-newer.playtest", archive::pack([("log.jsonl", &br#"{"format":2}"#[..])])),
        ("z-huge.report", archive::pack([("report.json", &vec![b' '; 2 << 20][..])])),
    ];
    for (name, bytes) in &files {
        crate::home::write_atomically(&folder.path().join(name), bytes).unwrap();
    }
    let all = Collection::read(folder.path()).unwrap();
    assert_eq!((all.files, all.duplicates, all.notes.len(), &all.entries), (4, 3, 1, &entries));
    assert_eq!(all.skipped.len(), 3);
    for (skipped, (file, cause)) in all.skipped.iter().zip([("x-", "cut short"), ("y-", "newer"), ("z-", "limit")]) {
        assert!(skipped.file.starts_with(file) && skipped.cause.contains(cause), "{skipped:?}");
    }
}

#[test]
fn a_tester_s_zipped_folder_gives_what_its_files_do() {
    let stage = road("Road", "");
    let entries = log_of(&stage, Novice, "a", "rw");
    let note = report(&stage, "Hm").to_bytes();
    let all = collected([archive::pack([
        ("to-send/a.playtest", &exported(&entries)[..]),
        ("to-send/b.report", &note),
        ("to-send/c.report", &note[..50]),
        ("__MACOSX/to-send/._b.report", &[0; 9]),
    ])]);
    assert_eq!((all.files, &all.entries, &*all.notes[0].file), (2, &entries, "file/to-send/b.report"));
    assert_eq!(Vec::from_iter(all.skipped.iter().map(|skipped| &skipped.file)), ["file/to-send/c.report"]);
    let half = vec![0; 33 << 20];
    let large = collected([archive::pack([("a.report", &half[..]), ("b.report", &half)])]);
    assert!(matches!(&large.skipped[..], [only] if only.cause.contains("limit of 64 MB")), "{:?}", large.skipped);
}

#[test]
fn no_changed_byte_gives_other_contents() {
    let stage = road("Road", "");
    let entries = log_of(&stage, Novice, "a", "r3");
    let log = exported(&entries);
    let report = report(&stage, "Hm");
    let damaged =
        |bytes: Vec<u8>| (0..bytes.len()).map(move |at| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat());
    assert!(damaged(log).filter_map(|bytes| Log::import(&bytes).ok()).all(|read| read == entries));
    assert!(damaged(report.to_bytes()).filter_map(|bytes| Report::from_bytes(&bytes).ok()).all(|read| read == report));
}

#[test]
fn a_report_keeps_its_run_and_names_no_folder_of_the_users() {
    let stage = road("Road", "");
    let home = std::env::home_dir().unwrap().join("road.toml").display().to_string();
    let mut written = report(&stage, &format!("See {home}"));
    written.details.panic = Some(format!("{home:?}"));
    written.replay.as_mut().unwrap().header.stage_path = "/media/ada/road.toml".into();
    let Report { details, replay, screenshot, .. } = Report::from_bytes(&written.to_bytes()).unwrap();
    assert_eq!((details.note.replace('\\', "/"), details.tick), ("See ~/road.toml".into(), 100));
    assert!(details.panic.unwrap().starts_with("\"~") && screenshot == written.screenshot);
    assert_eq!(replay.as_ref().unwrap().header.stage_path, "road.toml");
    assert!(replay.unwrap().verify(&stage).is_ok());
}

#[test]
fn markup_from_any_file_stays_text_on_the_page() {
    let markup = "<x-y a=\"&amp;\">";
    let stage = road(markup, "");
    let mut entries = log_of(&stage, Novice, markup, "r");
    entries[0].stage.id = Some(markup.into());
    let Activity::Attempt(attempt) = &mut entries[0].deed else { unreachable!() };
    attempt.falls[0].object = Some(markup.into());
    let note = report(&stage, markup);
    let mut crash = Report::new(markup, None);
    let details = &mut crash.details;
    [details.system, details.adapter, details.settings] = [markup; 3].map(String::from);
    details.panic = Some(markup.into());
    let mut collection = collected([exported(&entries), crash.to_bytes()]);
    collection.add(markup, &note.to_bytes());
    collection.add(markup, &[]);
    let html = page(&Findings::of(&collection), |_| Some(&stage));
    let escaped = "&lt;x-y a=&quot;&amp;amp;&quot;&gt;";
    assert_eq!(html.matches(escaped).count(), 19, "each is shown wherever it belongs");
    let rest = html.replace(escaped, "");
    assert!(!rest.contains("<x-y") && !rest.contains("&amp;"));
}

#[test]
fn control_characters_from_a_file_are_replaced_on_the_page() {
    let collection = collected([report(&road("Road", ""), "a\u{1b}b\nc").to_bytes()]);
    let html = page(&Findings::of(&collection), |_| None);
    assert!(html.contains("<bdi>a\u{fffd}b\nc</bdi>"));
}

#[test]
fn simulated_players_are_not_shown_as_testers() {
    let stage = road("Road", "");
    let mut simulated = [log_of(&stage, Novice, "a", "rw"), log_of(&stage, Expert, "a", "w")].concat();
    for entry in &mut simulated {
        let Activity::Attempt(attempt) = &mut entry.deed else { unreachable!() };
        attempt.marks.simulated = true;
    }
    let collection = collected([exported(&simulated), exported(&log_of(&stage, Novice, "a", "w"))]);
    let html = page(&Findings::of(&collection), |_| None);
    assert!(html.contains("<dt>tester</dt><dd>1</dd></div><div><dt>simulated players</dt><dd>2</dd>"));
}
