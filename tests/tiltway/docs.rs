//! The docs are true: their examples load, the tutorial can be followed, and the reference is current.

use std::fs;
use std::path::{Path, PathBuf};

use tiltway::course::Course;
use tiltway::sound::Tune;
use tiltway::source::{Disk, Memory, Problems};
use tiltway::stage::edit::{Data, Document};
use tiltway::stage::world::World;
use tiltway::stage::{FileKind, Stage};

use crate::common::{Sandbox, files_in, repository};

const HEADER: [(&str, &str); 3] =
    [("format", "format = 1\n"), ("name", "name = 'Example'\n"), ("start", "start.position = [0, 0.5, -1]\n")];
const ROAD: &str = "\n[[object]]\nid = 'road'\nshape.track.path = [{ straight = 100 }]\n";

/// Each fenced block's language and text.
fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(language, text)| (language.trim().into(), text.into())).collect()
}

/// Compares a generated part of a page, or writes it if `TILTWAY_UPDATE_DOCS` is set.
pub fn assert_current(page: &str, from: &str, generated: &str) {
    let path = repository().join(page);
    let text = fs::read_to_string(&path).unwrap();
    let start = text.find(from).unwrap();
    let end =
        if start == 0 { text.len() } else { text[start..].find("\n\n").map_or(text.len(), |end| start + end + 1) };
    if std::env::var_os("TILTWAY_UPDATE_DOCS").is_some() {
        return fs::write(path, [&text[..start], generated, &text[end..]].concat()).unwrap();
    }
    assert!(
        text[start..end].lines().eq(generated.lines()),
        "{page} is stale: run with TILTWAY_UPDATE_DOCS=1\n{generated}"
    );
}

/// Loads an example as whatever it is. A fragment is given a header, and a track to stand on.
fn load(example: &str, files: &mut Memory) -> Result<(), Problems> {
    let path = Path::new("example.toml");
    let data = Document::from_bytes(example.as_bytes()).unwrap().data().clone();
    let lacking = HEADER.iter().filter(|(key, _)| data.get(key).is_none()).map(|(_, line)| *line).collect::<String>();
    let toast = || fs::read(repository().join("stages/1-breakfast/toast.glb")).unwrap();
    files.0.extend(example.split(['"', '\'']).filter(|name| name.ends_with(".glb")).map(|name| (name.into(), toast())));
    files.0.insert(path.into(), example.into());
    let stage = match FileKind::of(files, path) {
        FileKind::Course => {
            let course = data.get("course").unwrap();
            let named = course.list("stages").iter().chain(course.get("after")).filter_map(Data::as_text);
            files.0.extend(named.map(|name| (name.into(), Vec::new())));
            return Course::load(files, path).map(drop);
        }
        FileKind::World => {
            files.0.insert("paving.png".into(), fs::read(repository().join("tests/formats/floor-1.png")).unwrap());
            return World::load(files, path).map(drop);
        }
        FileKind::Score => return Tune::load_score(files, path).map(drop),
        FileKind::GoalModel => {
            files.0.insert("goal_db/example.toml".into(), example.into());
            HEADER.map(|(_, line)| line).concat() + "[[object]]\ngoal.model = 'example'"
        }
        _ if example.matches("\"road\"").count() > 0 && !example.replace(' ', "").contains("id=\"road\"") => {
            lacking + example + ROAD
        }
        _ => lacking + example,
    };
    files.0.insert(path.into(), stage.into());
    Stage::load(files, path).map(drop)
}

#[test]
fn every_example_loads() {
    let pages = files_in("docs", "md").into_iter().chain([repository().join("README.md")]);
    let mut count = 0;
    for page in pages {
        let mut files = Memory::default();
        let mut previous = String::new();
        for (_, example) in blocks(&page).into_iter().filter(|block| block.0 == "toml") {
            // One that begins with `# NAME.toml` is that file for the later ones.
            let name =
                example.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|name| name.ends_with(".toml"));
            files.0.extend(name.map(|name| (PathBuf::from(name), example.clone().into())));
            // One that does not stand alone carries on from the last.
            let continued = format!("{previous}\n{example}");
            previous = match load(&example, &mut files) {
                Ok(()) => example,
                Err(_) if load(&continued, &mut files).is_ok() => continued,
                Err(problems) => panic!("{}:\n{example}\n{problems}", page.display()),
            };
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn the_tutorial_can_be_followed_to_a_pack() {
    let home = Sandbox::new();
    let mut text = String::new();
    for (language, block) in blocks(&repository().join("docs/tutorial.md")) {
        if language == "toml" {
            text += &block;
            home.write("ferry.toml", &text);
        }
        let commands = block.lines().filter(|_| language == "sh").filter_map(|line| line.strip_prefix("tiltway "));
        for command in commands.filter(|command| !command.starts_with("play") && !command.starts_with("edit")) {
            let ran = home.run(command);
            assert!(ran.status == 0 && ran.stderr.is_empty(), "{command}: {ran:?}");
        }
    }
    let pack = tiltway::pack::Pack::read(&home.path("ferry.tiltpack")).unwrap();
    assert!(pack.paths().any(|path| path == Path::new("ferry.replay")));
}

#[test]
fn the_reference_is_current() {
    assert_current("docs/reference.md", "", &Sandbox::new().run("schema --markdown").stdout);
}

#[test]
fn the_schema_has_the_keys_ranges_and_defaults() {
    let schema = Sandbox::new().run("schema").json();
    assert_eq!(schema["required"], serde_json::json!(["format", "name", "start"]));
    let wind = &schema["properties"]["object"]["items"]["properties"]["wind"];
    assert_eq!(
        (&wind["additionalProperties"], &wind["properties"]["density"]["default"]),
        (&false.into(), &0.02.into())
    );
    assert_eq!(wind["properties"]["velocity"]["items"]["maximum"], 2000.0);
}

#[test]
fn new_writes_a_sound_stage_and_replaces_no_file() {
    let home = Sandbox::new();
    assert_eq!(home.run("new mine/long-drop").status, 0);
    home.run("new mine/long-drop.toml --name Other").assert_fails(1, "already");
    let stage = Stage::load(&Disk, &home.path("mine/long-drop.toml")).unwrap();
    assert_eq!((stage.name.as_str(), stage.warnings.0.len()), ("Long Drop", 0));
}
