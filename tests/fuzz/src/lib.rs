//! Each function gives any bytes to one reader, and then uses what was read as the game would. None may panic.

mod wrap;

use std::path::Path;
use std::sync::LazyLock;

use tiltway::course::Course;
use tiltway::map::Map;
use tiltway::math::{DVec2, DVec3};
use tiltway::pack::Pack;
use tiltway::playtest::{Collection, Findings, Report, page};
use tiltway::replay::{Marks, Playback, Replay, read_script};
use tiltway::save::{Edition, Records, Store};
use tiltway::sim::Input;
use tiltway::source::{Files, Memory};
use tiltway::stage::world::World;
use tiltway::stage::{FileKind, Shape, Stage};

/// The stage of the replay, the report and the log in tests/formats.
static ROAD: LazyLock<Stage> = LazyLock::new(|| {
    let files = Memory([("road.toml".into(), include_bytes!("../../formats/stage-1.toml").into())].into());
    Stage::load(&files, Path::new("road.toml")).expect("the kept stage loads")
});

/// A stage, and after a zero byte the kit that it may use. It is read as a course and as a script too.
pub fn stage(bytes: &[u8]) {
    let (text, kit) = wrap::halves(bytes);
    let files = Memory([("stage.toml".into(), text.into()), ("kit.toml".into(), kit.into())].into());
    let path = Path::new("stage.toml");
    play(&files, path);
    _ = Course::load(&files, path).map_err(|problems| problems.to_string());
    _ = read_script(&files, path).map_err(|problems| problems.to_string());
}

/// A `.glb`, or the JSON of a `.gltf` and after a zero byte its buffer.
pub fn gltf(bytes: &[u8]) {
    let stage = "format = 1\nname = ''\nstart.position = [0, 1, 0]\nobject = [{ shape.mesh = 'mesh.glb' }]";
    let mesh = if bytes.starts_with(b"glTF") { bytes.into() } else { wrap::glb(bytes) };
    play(&Memory([("stage.toml".into(), stage.into()), ("mesh.glb".into(), mesh)].into()), Path::new("stage.toml"));
}

/// A world, and after a zero byte its floor's picture.
pub fn world(bytes: &[u8]) {
    let (text, picture) = wrap::halves(bytes);
    let stage = b"format = 1\nname = ''\nstart.position = [0, 1, 0]\nlook.world = 'world.toml'";
    let score = include_bytes!("../../formats/score-1.toml");
    let files = [("stage.toml", &stage[..]), ("world.toml", text), ("floor-1.png", picture), ("score-1.toml", score)];
    play(&Memory(files.map(|(name, bytes)| (name.into(), bytes.into())).into()), Path::new("stage.toml"));
}

/// A score, or an Ogg Vorbis file.
pub fn music(bytes: &[u8]) {
    let is_ogg = bytes.starts_with(b"OggS");
    let (name, bytes) = if is_ogg { ("tune.ogg", wrap::ogg(bytes)) } else { ("tune.toml", bytes.into()) };
    let text = format!("format = 1\nmusic = '{name}'");
    let files = Memory([("world.toml".into(), text.into()), (name.into(), bytes)].into());
    let Ok(world) = World::load(&files, Path::new("world.toml")).map_err(|problems| problems.to_string()) else {
        return;
    };
    // The fuzzer's hook ends the program at any panic, even one of the Vorbis decoder's, which the game catches.
    let hook = std::panic::take_hook();
    let samples = world.music.render().unwrap_or_default();
    std::panic::set_hook(hook);
    assert!(samples.as_flattened().iter().all(|sample| sample.abs() < 0.45), "the music is too loud");
}

pub fn replay(bytes: &[u8]) {
    match Replay::from_bytes(&wrap::replay(bytes)) {
        Ok(replay) => watch(&replay),
        Err(error) => _ = error.to_string(),
    }
}

pub fn pack(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("there is room for a file");
    std::fs::write(&file, wrap::zip(bytes)).expect("there is room for a file");
    let Ok(pack) = Pack::read(file.path()).map_err(|problems| problems.to_string()) else { return };
    assert!(pack.paths().all(|path| path.is_relative() && path.iter().all(|part| part != "..")));
    for path in pack.paths_of(FileKind::Stage) {
        play(&pack, path);
    }
    for path in pack.paths_of(FileKind::Course) {
        _ = Course::load(&pack, path);
    }
}

/// A report or an exported log, all the way to the page.
pub fn report(bytes: &[u8]) {
    let bytes = wrap::zip(bytes);
    let mut collection = Collection::default();
    collection.add("file", &bytes);
    let findings = Findings::of(&collection);
    // Drawing a stage takes a thousand times as long as all the rest, so few inputs get a picture.
    let is_drawn = crc32fast::hash(&bytes).is_multiple_of(500);
    let html = page(&findings, |_| is_drawn.then_some(&*ROAD));
    assert!(!html.contains("<script"), "text has become markup");
    for replay in Report::from_bytes(&bytes).into_iter().flat_map(|report| report.replay) {
        watch(&replay);
    }
}

/// The records, and after a zero byte their backup.
pub fn save(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let (records, backup) = wrap::halves(bytes);
    for (name, bytes) in [("records.json", records), ("records.backup.json", backup)] {
        std::fs::write(folder.path().join(name), bytes).expect("there is room for a file");
    }
    let store = Store::<Records>::new(folder.path());
    let records = store.open().document;
    _ = (records.old("id:road", Edition::default()), records.replays().count());
    if let Ok(saved) = store.save(&records) {
        let again = store.open();
        assert!(again.notice.is_none(), "what was saved does not open: {:?}", again.notice);
        assert_eq!(again.document.replays().count(), saved.document.replays().count());
    }
}

fn play(files: &dyn Files, path: &Path) {
    let Ok(stage) = Stage::load(files, path).map_err(|problems| problems.to_string()) else { return };
    for object in &stage.objects {
        if let Some(Shape::Model(model)) = &object.shape {
            model.submeshes();
        }
    }
    Map::of(&stage, 16);
    let replay = Replay::of_inputs(&stage, [Input::new(DVec2::Y, 0.0); 30], Marks::default());
    let state = replay.verify(&stage).expect("a run verifies on its own stage");
    assert!(state.position().is_finite() && state.velocity().is_finite(), "{state:?}");
}

fn watch(replay: &Replay) {
    let mut playback = Playback::new(&ROAD, replay);
    for tick in [replay.header.ticks.min(1000) + 10, 1] {
        playback.seek(&ROAD, tick);
    }
    assert!(playback.chase().eye(0.5).position.is_finite() && replay.position_at(replay.header.time / 3.0).is_finite());
    replay.time_near(DVec3::ZERO, 1.0);
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).ok().as_ref(), Some(replay));
}
