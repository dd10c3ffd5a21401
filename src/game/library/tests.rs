use std::path::Path;
use std::sync::Arc;

use tiltway::pausing::run_through;
use tiltway::save::{Medal, Progress, Record, Records, SaveDocument};
use tiltway::source::{Memory, Problems};

use super::*;
use crate::game::platform::Storage;

fn library() -> Library {
    let stage = |name: &str| format!("format = 1\nname = '{name}'\nstart.position = [0, 0, 0]");
    let course = |name: &str, rest: &str| format!("format = 1\n[course]\nname = '{name}'\n{rest}");
    let mut files: Vec<_> =
        "abcde".chars().map(|name| (format!("one/{name}.toml"), stage(&name.to_string()))).collect();
    files.extend([
        (
            "one/course.toml".into(),
            course("One", "locked = true\nstages = ['e.toml', 'd.toml', 'c.toml', 'b.toml', 'a.toml']"),
        ),
        ("one/kit.toml".into(), "format = 1\n[[part.raft]]".into()),
        ("two/f.toml".into(), stage("f")),
        ("two/course.toml".into(), course("Two", "after = '../one/course.toml'\nstages = ['f.toml']")),
        ("tour.toml".into(), course("Tour", "stages = ['two/f.toml', 'one/a.toml']")),
        ("LOOSE.TOML".into(), format!("\u{feff}{}", stage("Loose"))),
        ("typo.toml".into(), "name = ".into()),
        ("wrong.toml".into(), course("Wrong", "stages = ['missing.toml']")),
    ]);
    let files = Memory(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect());
    let mut library = Library::default();
    library.add(StageSource {
        name: "Mine".into(),
        files: Arc::new(files),
        root: default(),
        is_on_disk: false,
        is_built_in: false,
    });
    library
}

#[test]
fn folders_become_pages_and_a_broken_course_is_named() {
    let library = library();
    let names = |list: &StageList| list.stages.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(" ");
    let found: Vec<_> =
        library.lists().map(|list| format!("{} {}: {}", list.name, list.is_page, names(list))).collect();
    assert_eq!(found, ["Mine true: Loose typo", "One true: e d c b a", "Two true: f", "Tour false: f a"]);
    assert!(library.problems().map(Problems::to_string).collect::<String>().contains("missing.toml"));
}

#[test]
fn each_clear_opens_a_stage_and_half_a_world_opens_the_next() {
    let library = library();
    let mut records = Records::default();
    let lists: Vec<_> = library.lists().collect();
    let one = lists[1];
    let two = lists[2];
    for (clears, open, next_is_open) in [(0, 3, false), (1, 4, false), (2, 5, false), (3, 5, true)] {
        for entry in &one.stages[..clears] {
            records.offer(&entry.key, Record::default());
        }
        assert_eq!((0..5).filter(|&index| library.stage_lock(one, index, &records).is_none()).count(), open);
        assert_eq!(library.stage_lock(two, 0, &records).is_none(), next_is_open);
    }
}

#[test]
fn a_course_that_was_held_through_a_rescan_keeps_its_lock() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.toml", "name = 'A'\nstart.position = [0, 0, 0]"),
        ("one.toml", "course = { name = 'One', stages = ['a.toml'] }"),
        ("two.toml", "course = { name = 'Two', stages = ['a.toml'], after = 'one.toml' }"),
    ];
    for (name, text) in files {
        std::fs::write(folder.path().join(name), format!("format = 1\n{text}")).unwrap();
    }
    let mut library = Library::default();
    library.add(StageSource::on_disk("Mine", folder.path().into()));
    let held = library.lists().find(|list| list.name == "Two").unwrap().clone();
    run_through(library.rescan());
    assert_eq!(library.lock(&held, &Records::default()).as_deref(), Some("Clear 1 more in One"));
}

/// The game's own stages.
fn built_in() -> Library {
    Library::standard(&Storage::at(tempfile::tempdir().unwrap().path()))
}

#[test]
fn master_opens_with_the_last_gold_of_the_eight_worlds() {
    let library = built_in();
    let named = |name: &str| library.lists().find(|list| list.name == name).unwrap();
    let master = named("Master");
    let mut records = Records::default();
    let award = |records: &mut Records, key: &str, medal| {
        let mut won = Progress::default();
        won.medal = Some(medal);
        records.offer(key, Record::default());
        records.award(key, won);
    };
    assert_eq!(library.lock(master, &records).as_deref(), Some("Win 80 more golds on earlier stages"));
    let (last, others) = named("Grand Tour").stages.split_last().unwrap();
    for (entry, medal) in others.iter().zip([Medal::Gold, Medal::Author].into_iter().cycle()) {
        award(&mut records, &entry.key, medal);
    }
    award(&mut records, &last.key, Medal::Silver);
    assert_eq!(library.stage_lock(master, 0, &records).as_deref(), Some("Win 1 more gold on earlier stages"));
    let before = records.clone();
    award(&mut records, &last.key, Medal::Gold);
    assert_eq!(library.stage_lock(master, 0, &records), None);
    assert!(library.rewards(&before, &records).contains(&Reward::World("Master".into())));
}

#[test]
fn whatever_records_of_format_two_had_opened_is_still_open() {
    #[derive(serde::Deserialize)]
    struct Order {
        worlds: Vec<Vec<String>>,
    }
    let order: Order = toml::from_str(include_str!("../../save/format_2_order.toml")).unwrap();
    let library = built_in();
    let is_open = |key: &String, records: &Records| {
        let mut pages = library.lists().filter(|list| list.is_page);
        let place = pages.find_map(|list| Some((list, list.stages.iter().position(|entry| entry.key == *key)?)));
        let (list, index) = place.unwrap();
        library.stage_lock(list, index, records).is_none()
    };
    let mut earlier = Records::default();
    for (number, world) in order.worlds.iter().enumerate() {
        for cleared in 0..world.len() {
            let mut records = earlier.clone();
            records.migrate(2);
            assert!(world.iter().take(cleared + 3).all(|key| is_open(key, &records)), "{number}, {cleared}");
            if let Some(next) = order.worlds.get(number + 1) {
                assert_eq!(is_open(&next[0], &records), cleared >= 5, "{number}, {cleared}");
            }
            earlier.offer(&world[cleared], Record::default());
        }
    }
}

#[test]
fn a_replay_of_a_rebuilt_stage_is_played_on_the_version_that_it_was_made_on() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/retired/saucer-rim.replay");
    let staged = run_through(StagedReplay::find(&file, &built_in())).unwrap();
    assert!(staged.replay.verify(&staged.stage).is_ok());
}
