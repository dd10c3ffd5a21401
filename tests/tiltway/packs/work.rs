//! A pack that would take long to open, or whose stages would take long to load, is refused.

use super::{assert_refused, member, read, zip_with};
use crate::common::Sandbox;

const HEAD: &str = "format = 1\nname = 'A'\nstart.position = [0, 0, 0]\n";
/// With its 20,000 copies, it is just inside a stage's limit of triangles.
const ROUND: &str = "object = [{ shape.cylinder = { radius = 1, height = 1, sides = 60 }, repeat.count = 20000 }]";

/// A pack of `count` stages that end in `text`, and these other files.
fn stages(count: usize, text: &str, others: &[(&str, &str)]) -> Vec<u8> {
    zip_with(|zip| {
        for number in 0..count {
            member(zip, &format!("{number}.toml"), &format!("{HEAD}{text}"));
        }
        for (name, text) in others {
            member(zip, name, text);
        }
    })
}

fn course(stage: &str, times: usize) -> String {
    format!("format = 1\ncourse = {{ name = 'C', stages = [{}] }}", format!("'{stage}',").repeat(times))
}

#[test]
fn many_stages_that_are_each_within_the_limits_are_refused() {
    assert!(read(&stages(10, ROUND, &[])).is_ok());
    assert_refused(&stages(11, ROUND, &[]), "limit of 50000000 triangles");
    assert_refused(&stages(11, "object = [{ repeat.count = 100000 }]", &[]), "limit of 1000000 objects");
}

#[test]
fn a_stage_counts_each_time_that_a_course_lists_it() {
    assert!(read(&stages(1, ROUND, &[("c.toml", &course("0.toml", 10))])).is_ok());
    assert_refused(&stages(1, ROUND, &[("c.toml", &course("0.toml", 11))]), "triangles");
    let disguised = format!("{HEAD}{ROUND}");
    assert_refused(&stages(0, "", &[("b.txt", &disguised), ("c.toml", &course("b.txt", 11))]), "triangles");
    let courses = zip_with(|zip| (0..11).for_each(|n| member(zip, &format!("{n}.toml"), &course("a.toml", 1000))));
    assert_refused(&courses, "limit of 10000 stages listed");
}

#[test]
fn a_shared_file_counts_for_each_stage_that_reads_it() {
    let kit = format!("format = 1\n[[part.p]]\n#{}", " ".repeat(1 << 20));
    assert_refused(&stages(33, "object = [{ use = 'kit.toml#p' }]", &[("kit.toml", &kit)]), "bytes of TOML");
    let mesh = ",".repeat(9_000_000);
    assert_refused(&stages(4, "object = [{ shape.mesh = 'm.gltf' }]", &[("m.gltf", &mesh)]), "JSON values");
}

#[test]
fn searching_a_large_folder_for_many_missing_files_is_refused() {
    let missing: String = (0..300).map(|n| format!("[[object]]\nshape.mesh = '{n}-is-not-there.glb'\n")).collect();
    assert!(read(&stages(1, &missing, &[])).is_ok());
    let crowded = zip_with(|zip| {
        (0..1000).for_each(|n| member(zip, &n.to_string(), ""));
        for name in ["b.toml", "c.toml", "d.toml"] {
            member(zip, name, &format!("{HEAD}{missing}"));
        }
    });
    assert_refused(&crowded, "names searched");
}

#[test]
fn a_stage_past_its_own_limit_leaves_the_others_playable() {
    let huge = ROUND.replace("sides = 60", "sides = 1024");
    assert!(read(&stages(1, &huge, &[])).is_ok());
}

#[test]
fn a_zip_that_is_slow_to_read_is_refused() {
    // Each of these end records sends the reader through the whole file, to look for a list of one member.
    let end = b"PK\x05\x06\0\0\0\0\x01\0\x01\0\x2e\0\0\0\0\0\0\0\0\0";
    assert_refused(&end.repeat(200_000), "limit of 8 MB");
    let mut overlapping = zip_with(|_| {});
    let record = overlapping.windows(4).rposition(|signature| signature == b"PK\x01\x02").unwrap();
    let length = overlapping.len() as u32;
    overlapping[record + 20..record + 24].copy_from_slice(&length.to_le_bytes());
    assert_refused(&overlapping, "claim more bytes");
    assert_refused(&zip_with(|zip| member(zip, &"a/".repeat(600), "")), "limit of 1024 bytes");
}

#[test]
fn packing_refuses_what_reading_would() {
    let home = Sandbox::new();
    home.write("a.toml", format!("{HEAD}#{}", " ".repeat(1 << 20)));
    home.write("c.toml", course("a.toml", 33));
    home.run("pack c.toml").assert_fails(1, "bytes of TOML");
}
