use tiltway::save::Record;
use tiltway::source::Memory;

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
    library.add(Source { name: "Mine".into(), files: Arc::new(files), root: default(), is_on_disk: false });
    library
}

#[test]
fn folders_become_pages_and_a_broken_course_is_named() {
    let library = library();
    let list = |shelf: &Shelf| shelf.stages.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(" ");
    let found: Vec<_> =
        library.shelves().map(|shelf| format!("{} {}: {}", shelf.name, shelf.is_page, list(shelf))).collect();
    assert_eq!(found, ["Mine true: Loose typo", "One true: e d c b a", "Two true: f", "Tour false: f a"]);
    assert!(library.problems().map(Problems::to_string).collect::<String>().contains("missing.toml"));
}

#[test]
fn each_clear_opens_a_stage_and_half_a_world_opens_the_next() {
    let (library, mut records) = (library(), Records::default());
    let shelves: Vec<_> = library.shelves().collect();
    let (one, two) = (shelves[1], shelves[2]);
    for (clears, open, next_is_open) in [(0, 3, false), (1, 4, false), (2, 5, false), (3, 5, true)] {
        one.stages[..clears].iter().for_each(|entry| _ = records.offer(&entry.key, Record::default()));
        assert_eq!((0..5).filter(|&index| library.stage_lock(one, index, &records).is_none()).count(), open);
        assert_eq!(library.stage_lock(two, 0, &records).is_none(), next_is_open);
    }
}
