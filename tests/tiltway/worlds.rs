//! A world of one's own: what it takes from its base, its mistakes, and its way into a pack.

mod music;
mod packed;

use std::path::Path;

use tiltway::math::Random;
use tiltway::pausing::run_through;
use tiltway::sound::Tune;
use tiltway::source::{Disk, Memory, Problems};
use tiltway::stage::Stage;
use tiltway::stage::world::{BUILT_IN, World, built_in_scenery};

use crate::common::*;

const STAGE: &str = "format = 1\nname = 'Test'\nlook.world = 'dusk.toml'\nstart.position = [0, 0.5, 0]\n\
                     object = [{ position = [0, -0.5, 0], shape.box = [4, 1, 20] }, { position = [0, 0, -5], goal = {} }]";
const WORLD: &[u8] = include_bytes!("../formats/world-1.toml");
const SCORE: &[u8] = include_bytes!("../formats/score-1.toml");
/// Two rows of two pixels: red over blue.
const PICTURE: &[u8] = include_bytes!("../formats/floor-1.png");
/// Two seconds at 22,050 Hz, of 440 Hz on the left and 660 Hz on the right.
const TONES: &[u8] = include_bytes!("../formats/tones-1.ogg");

/// Loads [`STAGE`] with a world whose keys begin on line 3.
fn in_world(keys: &str, others: &[(&str, &[u8])]) -> Result<Stage, Problems> {
    let world = format!("format = 1\nbase = 'harbour'\n{keys}");
    load(&[&[("s.toml", STAGE.as_bytes()), ("dusk.toml", world.as_bytes())], others].concat())
}

#[track_caller]
fn assert_says(loaded: Result<Stage, Problems>, place: &str, words: &str) {
    let problems = loaded.map(drop).expect_err(words);
    let text = problems.to_string();
    assert!(problems.0.len() == 1 && text.starts_with(place) && text.contains(words), "{text}");
}

#[test]
fn a_world_changes_only_what_it_names() {
    let stage = in_world("sky.colour = '#ff0000'\nhaze.distance = 300", &[]).unwrap();
    let world = stage.world();
    let harbour = World::built_in("harbour");
    assert_eq!((world.sky.colour, world.haze.distance), ([1.0, 0.0, 0.0], 300.0));
    assert_eq!((world.sky.sun, world.haze.colour), (harbour.sky.sun, harbour.haze.colour));
    assert_eq!((&world.floor, &world.ball, &world.music), (&harbour.floor, &harbour.ball, &harbour.music));
    assert_eq!(world.built_in_scenery, Some("harbour"));

    let stage = in_world("ball.character = 'Frost'\nscenery = 'none'\nmusic = 'atlas'", &[]).unwrap();
    assert_eq!(stage.world().ball, World::built_in("polar").ball);
    assert_eq!(stage.world().built_in_scenery, None);
    assert_eq!(Some(&stage.world().music), Tune::built_in("atlas").as_ref());
}

#[test]
fn a_world_has_numbers_and_parameters_of_its_own() {
    let keys = "numbers.far = 150\nhaze.distance = 'far * 2'\nparameters.ball.size = 1\n\
                part.ball = [{ shape.sphere = 'size' }]\nobject = [{ use = 'ball', with.size = 'far / 50' }]";
    let stage = in_world(keys, &[]).unwrap();
    assert_eq!(stage.world().haze.distance, 300.0);
    let ball = &stage.world().own_scenery.as_ref().unwrap().objects[1];
    assert!(matches!(ball.shape, Some(tiltway::stage::Shape::Sphere(3.0))));
    assert_says(in_world("haze.distance = '1 / 0'", &[]), "dusk.toml:3:", "zero");
}

#[test]
fn a_built_in_world_is_a_world_file_like_any_other() {
    for (index, name) in BUILT_IN.into_iter().enumerate() {
        let built_in = World::built_in(name);
        let file = World::load(&Disk, &repository().join(format!("assets/worlds/{name}.toml"))).unwrap();
        let settings = |world: &World| {
            let World { sky, light, haze, ground, floor, ball, grade, stand, .. } = world;
            format!("{sky:?} {light:?} {haze:?} {ground:?} {floor:?} {ball:?} {grade:?} {stand:?}")
        };
        assert_eq!((settings(&file), &file.music), (settings(built_in), &built_in.music));
        assert_eq!((file.ball.character, Some(file.music)), (index, Tune::built_in(name)));
        assert_eq!((file.built_in_scenery, file.warnings.to_string()), (None, String::new()));
        let scenery = run_through(built_in_scenery(name));
        let objects = scenery.objects.len();
        for object in (0..objects).filter(|&object| scenery.objects[object].shape.is_some()) {
            assert!(scenery.looks_of(object).any(|look| look.has("colour")), "{name} has a shape in its floor's paint");
        }
        assert!(objects > 20 && objects == file.own_scenery.unwrap().objects.len(), "{name}");
    }
}

#[test]
fn a_world_never_affects_play() {
    let plain = load(&[("s.toml", STAGE.replace("dusk.toml", "polar").as_bytes())]).unwrap();
    let walled = in_world("[[object]]\nshape.box = [9, 9, 9]\nspin = [0, 9, 0]", &[]).unwrap();
    assert_eq!((walled.fingerprint(), walled.digest()), (plain.fingerprint(), plain.digest()));
    assert_eq!((walled.objects.len(), walled.extent()), (plain.objects.len(), plain.extent()));
    assert!(walled.world().own_scenery.as_ref().unwrap().objects[0].moves);
}

#[test]
fn every_file_of_a_world_is_a_source_of_its_stage() {
    let kit = b"format = 1\n[[part.rock]]\nshape.sphere = 1";
    let keys = "music = 'a/tune.toml'\nfloor.texture = 'floor.png'\n[[object]]\nuse = 'kit.toml#rock'";
    let stage = in_world(keys, &[("a/tune.toml", SCORE), ("floor.png", PICTURE), ("kit.toml", kit)]).unwrap();
    assert_eq!(stage.sources, ["s.toml", "dusk.toml", "floor.png", "a/tune.toml", "kit.toml"].map(Path::new));
}

#[test]
fn a_texture_is_tinted_only_by_a_colour_beside_it() {
    let plain = in_world("floor.texture = 'f.png'", &[("f.png", PICTURE)]).unwrap();
    let texture = plain.world().floor_texture.as_ref().unwrap();
    assert_eq!((texture.tint, plain.world().floor.colour), ([1.0; 3], [0.5, 0.0, 0.5]));
    assert_eq!(texture.picture.rgba[..4], [0, 0, 255, 255], "the bottom row is first");
    let tinted = in_world("floor = { texture = 'f.png', colour = '#ff0000' }", &[("f.png", PICTURE)]).unwrap();
    assert_eq!(tinted.world().floor.colour, [0.5, 0.0, 0.0]);
}

#[test]
fn a_mistake_is_shown_at_its_line_in_its_own_file() {
    let mut wide = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(2049, 1).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    let files = [("floor.png", PICTURE), ("cut.png", &PICTURE[..45]), ("wide.png", wide.get_ref()), ("a.ogg", TONES)];
    for (keys, words) in [
        ("musik = 'polar'", "did you mean `music`?"),
        ("music = 'polr'", "did you mean `polar`?"),
        ("music = 'b.ogg'", "did you mean `a.ogg`?"),
        ("sky.color = '#ffffff'", "did you mean `colour`?"),
        ("ground.pattern = 'flows'", "did you mean `floes`?"),
        ("light.from = [0, 0, 0]", "points nowhere"),
        ("stand.foot = []", "1 to 32 points"),
        ("floor.texture = 'flor.png'", "did you mean `floor.png`?"),
        ("floor.texture = 'a.ogg'", "not a PNG, JPEG or WebP"),
        ("floor.texture = 'cut.png'", "damaged or cut short"),
        ("floor.texture = 'wide.png'", "2049 by 1 pixels, past the limit"),
        ("object = [{ use = 'tower' }]", "there is no part `tower`"),
        ("object = [{ repeat.count = 100000 }, {}]", "past the limit"),
    ] {
        assert_says(in_world(keys, &files), "dusk.toml:3:", words);
    }
    let score = String::from_utf8_lossy(SCORE).replace("\"hat\"", "\"hut\"");
    assert_says(in_world("music = 't.toml'", &[("t.toml", score.as_bytes())]), "t.toml:19:", "did you mean `hat`?");
    let newer = b"format = 2\nbase = 'harbour'";
    assert_says(load(&[("s.toml", STAGE.as_bytes()), ("dusk.toml", newer)]), "dusk.toml:1:", "unknown format 2");
}

#[test]
fn a_wrong_name_for_a_world_is_shown_in_the_stage() {
    for (name, meant) in [("harbor", "`harbour`"), ("dusk", "`dusk.toml`"), ("dsuk.toml", "`dusk.toml`")] {
        let stage = STAGE.replace("dusk.toml", name);
        assert_says(load(&[("s.toml", stage.as_bytes()), ("dusk.toml", WORLD)]), "s.toml:3:", meant);
    }
    assert_says(load(&[("dusk.toml", WORLD)]), "dusk.toml:1:", "this is a world, and not a stage");
}

#[test]
fn a_mechanic_in_a_world_is_a_warning() {
    let stage = in_world("[[object]]\nshape.sphere = 1\nbumper = {}", &[]).unwrap();
    assert!(stage.warnings.to_string().starts_with("dusk.toml:5:10: warning: `bumper` has no effect in a world"));
    assert_eq!(stage.warnings.0.len(), 1);
}

#[test]
fn a_file_that_is_not_plainly_a_world_or_its_music_is_never_quoted() {
    for private in [
        "hunter2 is the password",
        "base = 'hunter2'\nsky = 'hunter2'",
        "tempo = 'hunter2'\nform = 'hunter2'",
        "format = 1\nbase = 'hunter2'\na = 'hunter2'\nb = 1\nc = 2",
        "format = 1\nname = 'hunter2'\nstart.position = [0, 0, 0]\nobject = [{ id = 'hunter2' }]\npart = {}",
        "OggS hunter2 hunter2 hunter2 hunter2",
    ] {
        let private = private.as_bytes();
        for loaded in [
            load(&[("s.toml", STAGE.as_bytes()), ("dusk.toml", private)]),
            in_world("music = 'p.toml'", &[("p.toml", private)]),
            in_world("music = 'p.ogg'", &[("p.ogg", private)]),
            in_world("floor.texture = 'p'", &[("p", private)]),
        ] {
            let problems = loaded.map(drop).unwrap_err();
            assert!(!format!("{problems} {problems:?}").contains("hunter2"), "{problems}");
        }
    }
}

#[test]
fn a_mangled_world_or_score_is_refused_or_loads_and_never_panics() {
    let values =
        ["0", "0.5", "1", "-1", "1e-300", "1e300", "16", "400", "inf", "\"\"", "\"%\"", "\"none\"", "[]", "{}"];
    let mut random = Random::new(15);
    let mut counts = [0, 0];
    for round in 0..400 {
        let mut texts = [WORLD, SCORE].map(|bytes| String::from_utf8(bytes.into()).unwrap());
        let text = &mut texts[round % 2];
        let starts: Vec<_> = text.match_indices(" = ").map(|(at, _)| at + 3).collect();
        let start = starts[random.below(starts.len())];
        let end = start + text[start..].find([',', ' ', ']', '\n']).unwrap();
        text.replace_range(start..end, values[random.below(values.len())]);
        let [world, score] = texts.map(Vec::from);
        let files = [("w.toml", world), ("score-1.toml", score), ("floor-1.png", PICTURE.into())];
        let loaded = World::load(&Memory(files.map(|(name, bytes)| (name.into(), bytes)).into()), Path::new("w.toml"));
        counts[usize::from(loaded.is_ok())] += 1;
        for samples in loaded.iter().filter(|_| round % 2 == 1).filter_map(|world| world.music.render()) {
            assert!(samples.as_flattened().iter().all(|sample| sample.abs() < 0.45), "round {round}");
        }
    }
    assert!(counts[0] > 100 && counts[1] > 20, "{counts:?}");
}

#[test]
fn new_writes_a_world_whose_comments_hold_the_values_of_its_base() {
    let home = Sandbox::new();
    assert_eq!(home.run("new dusk --world --base amber").status, 0);
    home.run("new dusk --world").assert_fails(1, "already");
    assert_eq!(home.run("check dusk.toml").stdout, "dusk.toml: ok, a world\n");
    let text = std::fs::read_to_string(home.path("dusk.toml")).unwrap();
    let is_key = |line: &&str| line.split(' ').nth(1) == Some("=") && !line.starts_with("texture");
    let lines: Vec<_> = text.lines().map(|line| line.strip_prefix("# ").filter(is_key).unwrap_or(line)).collect();
    home.write("dusk.toml", lines.join("\n").replace("base = \"amber\"", "base = \"polar\""));
    let world = World::load(&Disk, &home.path("dusk.toml")).unwrap();
    let amber = World::built_in("amber");
    assert_eq!((&world.sky, &world.floor, &world.stand), (&amber.sky, &amber.floor, &amber.stand));
    assert_eq!((&world.music, world.built_in_scenery), (&amber.music, None));
}

#[test]
fn check_of_a_folder_reads_each_world_and_score_once() {
    let home = Sandbox::new();
    for (name, bytes) in [("a/dusk.toml", WORLD), ("a/score-1.toml", SCORE), ("a/floor-1.png", PICTURE)] {
        home.write(name, bytes);
    }
    assert_eq!(home.run("check a").stdout, "a/dusk.toml: ok, a world\n");
    assert_eq!(home.run("check a/score-1.toml").stdout, "a/score-1.toml: ok, a score\n");
    home.write("a/s.toml", STAGE);
    assert_eq!(home.run("check ./a --json").stdout.lines().count(), 1);
    home.write("a/spare.toml", "format = 1\nbase = 'polar'");
    assert_eq!(home.run("check ./a --json").stdout.lines().count(), 1);
    home.write("a/spare.toml", "format = 1\nbase = 'pollar'");
    home.run("check a").assert_fails(1, "spare.toml:2:8: error: `base` cannot be `pollar`");
    assert_eq!(home.run("schema world").json()["required"], serde_json::json!(["format"]));
    assert_eq!(home.run("schema score").json()["properties"]["tempo"]["maximum"], 400.0);
}
