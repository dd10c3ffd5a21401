//! A world goes into its stage's pack.

use std::path::Path;

use tiltway::pack::Pack;
use tiltway::stage::Stage;

use super::{PICTURE, SCORE, STAGE, TONES, WORLD};
use crate::common::Sandbox;

fn packed_stage(world: &[u8], others: &[(&str, &[u8])]) -> Stage {
    let home = Sandbox::new();
    for (name, bytes) in [&[("s.toml", STAGE.as_bytes()), ("dusk.toml", world)], others].concat() {
        home.write(name, bytes);
    }
    assert_eq!(home.run("pack s.toml --json").json()["files"].as_array().unwrap().len(), 2 + others.len());
    Stage::load(&Pack::read(&home.path("s.tiltpack")).unwrap(), Path::new("s.toml")).unwrap()
}

#[test]
fn packs_whose_files_have_the_same_names_keep_their_own_worlds() {
    let mut grey = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(1, 1, [51; 3].into()).write_to(&mut grey, image::ImageFormat::Png).unwrap();
    let faster = String::from_utf8_lossy(SCORE).replace("120", "130");
    let first = packed_stage(WORLD, &[("score-1.toml", SCORE), ("floor-1.png", PICTURE)]);
    let other_tune = packed_stage(WORLD, &[("score-1.toml", faster.as_bytes()), ("floor-1.png", PICTURE)]);
    let other_floor = packed_stage(WORLD, &[("score-1.toml", SCORE), ("floor-1.png", grey.get_ref())]);
    assert_ne!(first.world().music, other_tune.world().music);
    assert_eq!(first.world().picture_digest, other_tune.world().picture_digest);
    assert_eq!(first.world().music, other_floor.world().music);
    assert_ne!(first.world().picture_digest, other_floor.world().picture_digest);
    assert_eq!(other_floor.world().floor_texture.as_ref().unwrap().picture.rgba, [51, 51, 51, 255]);
}

#[test]
fn an_ogg_file_is_packed_as_it_is() {
    let stage = packed_stage(b"format = 1\nmusic = 'sound/a.ogg'", &[("sound/a.ogg", TONES)]);
    assert_eq!(stage.world().music.bytes(), TONES);
}

#[test]
fn a_world_counts_towards_the_limits_of_a_pack_for_each_stage_that_names_it() {
    let home = Sandbox::new();
    home.write("s.toml", STAGE);
    let listing = |count| format!("format = 1\ncourse = {{ name = 'C', stages = {:?} }}", vec!["s.toml"; count]);
    home.write("course.toml", listing(300));
    home.write("dusk.toml", "format = 1\nbase = 'polar'\nobject = [{ repeat.count = 4000 }]");
    home.run("pack course.toml").assert_fails(1, "objects");

    let mut large = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(2048, 2048).write_to(&mut large, image::ImageFormat::Png).unwrap();
    home.write("f.png", large.get_ref());
    home.write("dusk.toml", "format = 1\nfloor.texture = 'f.png'");
    home.run("pack course.toml").assert_fails(1, "music and pictures");
}
