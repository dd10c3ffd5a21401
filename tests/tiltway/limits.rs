//! A stage that is past a limit is refused before it is built, with a message that says which.

mod work;

use std::io::Cursor;

use tiltway::replay::{Marks, Replay};

use crate::common::*;
use crate::stage_files::gltf;

fn text(rest: &str) -> String {
    format!("start.position = [0, 0.5, 0]\n{rest}")
}

#[track_caller]
fn assert_refused(rest: &str, limit: &str) {
    let message = try_stage(&text(rest)).map(drop).expect_err(limit).to_string();
    assert!(message.contains("limit") && message.contains(limit), "expected `{limit}`, but got:\n{message}");
}

#[test]
fn numbers_are_held_to_their_limits() {
    assert_refused("time_limit = 3601", "3600");
    assert_refused("start.velocity = [0, 1500, 1500]", "2000");
    assert_refused("object = [{ position = [0, 0, 100001] }]", "100000");
    assert_refused("object = [{ shape.box = [200, 1, 1], spin = [0, 1200, 0] }]", "2000 m/s");
    let dash = "keys = [{ time = 0, position = [0, 0, 0] }, { time = 0.01, position = [21, 0, 0] }]";
    assert_refused(&format!("object = [{{ shape.sphere = 1, animation = {{ {dash} }} }}]"), "2000 m/s");
    stage(&text(&format!(
        "time_limit = 3600\nobject = [{{ shape.sphere = 1, animation = {{ ease = 'step', {dash} }} }}]"
    )));
}

#[test]
fn a_file_is_held_to_sixteen_megabytes() {
    assert_refused(&format!("#{}", " ".repeat(16 << 20)), "16 MB");
}

#[test]
fn parents_go_a_thousand_deep() {
    let chain = |depth: usize| {
        let links = (0..depth).map(|k| format!("[[object]]\nid = '{}'\nparent = '{k}'\n", k + 1));
        format!("[[object]]\nid = '0'\n{}", links.collect::<String>())
    };
    assert_eq!(stage(&text(&chain(1000))).objects.len(), 1001);
    assert_refused(&chain(1001), "1000 deep");
}

#[test]
fn objects_are_counted_after_repeat_and_use() {
    assert_refused(
        "object = [{ id = 'a', repeat.count = 400 }, { parent = 'a', repeat.count = 250 }]",
        "100400 objects",
    );
    let doubling = (0..60).map(|k| format!("part.p{k} = [{{ use = 'p{0}' }}, {{ use = 'p{0}' }}]\n", k + 1));
    assert_refused(
        &format!("object = [{{ use = 'p0' }}]\npart.p60 = [{{}}]\n{}", doubling.collect::<String>()),
        "objects",
    );
}

#[test]
fn triangles_are_counted_for_every_copy_and_along_a_track() {
    let drum = "shape.cylinder = { radius = 1, height = 1, sides = 1000 }";
    assert_refused(&format!("object = [{{ {drum}, repeat.count = 1251 }}]"), "5000000 triangles");
    let coils = "{ turn = 36000, radius = 9 }, ".repeat(50);
    assert_refused(&format!("object = [{{ shape.track = {{ curl = 360, path = [{coils}] }} }}]"), "5000000 triangles");
}

#[test]
fn the_ball_is_held_to_the_speed_limit() {
    let state = after(&throw([0.0, 90_000.0, 0.0], STILL, "gravity = 10000", &[SLAB]), 1.0);
    assert_near(state.velocity().length(), 2000.0, 1e-6);
}

/// What is wrong with a stage that has an object for each of `names`, whose `key` names a file of these bytes.
fn refusal(key: &str, names: &[&str], bytes: &[u8], more: &[(&str, &[u8])]) -> Option<String> {
    let objects: String = names.iter().map(|name| format!("[[object]]\n{key} = '{name}'\n")).collect();
    let stage = format!("{HEADER}{}", text(&objects));
    let named = names.iter().map(|name| (name.split('#').next().unwrap(), bytes));
    let files: Vec<_> = [("stage.toml", stage.as_bytes())].into_iter().chain(named).chain(more.to_vec()).collect();
    load(&files).err().map(|problems| problems.to_string())
}

/// The start of a PNG, which is all that its size is read from.
fn picture(width: u32, height: u32) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    image::GrayImage::new(1, 1).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut png = png.into_inner();
    png[16..24].copy_from_slice(&[width.to_be_bytes(), height.to_be_bytes()].concat());
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    png
}

#[test]
fn textures_are_counted_over_all_of_a_stage_s_meshes() {
    let mesh = gltf(
        r#""images": [{"uri": "t.png"}], "textures": [{"source": 0}],
           "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],"#,
    );
    let with = |names: &[&str], side| refusal("shape.mesh", names, mesh.as_bytes(), &[("t.png", &picture(side, 8192))]);
    assert_eq!(with(&["a.gltf", "b.gltf", "a.gltf"], 8192), None);
    assert!(with(&["a.gltf"], 8193).unwrap().contains("limit of 8192 a side"));
    assert!(with(&["a.gltf", "b.gltf", "c.gltf"], 8192).unwrap().contains("limit of 134217728 pixels"));
}

#[test]
fn the_json_of_meshes_is_counted_before_it_is_parsed() {
    let mesh = gltf(&format!(r#""extras": [{}0],"#, "0,".repeat(5_000_000)));
    assert!(
        refusal("shape.mesh", &["a.gltf", "b.gltf"], mesh.as_bytes(), &[]).unwrap().contains("10000000 JSON values")
    );
}

#[test]
fn kits_are_held_to_sixteen_megabytes_together() {
    let kit = format!("format = 1\n[[part.p]]\n#{}", " ".repeat(9 << 20));
    let message = refusal("use", &["a.toml#p", "b.toml#p"], kit.as_bytes(), &[]).unwrap();
    assert!(message.contains("`b.toml`") && message.contains("limit of 16 MB") && !message.contains("`a.toml`"));
}

#[test]
fn a_replay_that_unpacks_past_its_limit_says_so() {
    let start = &Replay::of_inputs(&fair(), [], Marks::default()).to_bytes()[..16];
    let body = miniz_oxide::deflate::compress_to_vec(&vec![0; (64 << 20) + 1], 1);
    let mut checksum = crc32fast::Hasher::new_with_initial(start[15].into());
    checksum.update(&body);
    let error = Replay::from_bytes(&[start, &checksum.finalize().to_le_bytes(), &body].concat()).unwrap_err();
    assert!(error.to_string().contains("limit of 64 MB"), "{error}");
}
