use std::sync::Arc;

use tiltway::pausing::run_through;
use tiltway::save::{Record, Records};
use tiltway::source::{Memory, Problems};

use super::*;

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
