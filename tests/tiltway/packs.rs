//! Packs: all that a stage needs goes in, and nothing reaches out.

mod by_hand;
mod work;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use tiltway::math::DVec2;
use tiltway::pack::Pack;
use tiltway::replay::{Marks, Replay};
use tiltway::sim::Input;
use tiltway::source::Disk;
use tiltway::stage::Stage;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::{Sandbox, repository};

const STAGE: &str = r#"format = 1
name = "Toast Run"
start.position = [0, 0.5, 5]
object = [{ use = '..\kits\kit.toml#slice' }, { position = [0, 0, -3], goal.model = "hoop" }]"#;

/// A course of one stage that needs a kit from another folder, a mesh and a goal model. Gives the pack made of it.
pub fn make_pack(home: &Sandbox) -> std::path::PathBuf {
    let toast = fs::read(repository().join("stages/1-breakfast/toast.glb")).unwrap();
    let files: [(&str, &[u8]); 7] = [
        ("tour/course.toml", b"format = 1\ncourse = { name = 'Tour', stages = ['toast.toml'] }"),
        ("tour/toast.toml", STAGE.as_bytes()),
        ("tour/toast.JPG", b"a picture"),
        ("tour/notes.txt", b"private"),
        ("tour/goal_db/hoop.toml", b"format = 1\ntrigger.opening = { width = 4, height = 3 }"),
        ("kits/kit.toml", b"format = 1\n[[part.slice]]\nshape.mesh = 'toast.glb'"),
        ("kits/toast.glb", &toast),
    ];
    for (name, bytes) in files {
        home.write(name, bytes);
    }
    let stage = Stage::load(&Disk, &home.path("tour/toast.toml")).unwrap();
    let proof = Replay::of_inputs(&stage, std::iter::repeat(Input::new(DVec2::Y, 0.0)), Marks::default());
    proof.write(&home.path("tour/toast.replay")).unwrap();
    assert_eq!(home.run("pack tour --json").json()["stages"], 1);
    home.path("tour.tiltpack")
}

fn zip_with(more: impl FnOnce(&mut ZipWriter<Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    member(&mut zip, "tiltway-pack.json", r#"{"format": 1}"#);
    member(&mut zip, "a.toml", "format = 1\nname = 'A'\nstart.position = [0, 0, 0]");
    more(&mut zip);
    zip.finish().unwrap().into_inner()
}

fn member(zip: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, text: &str) {
    zip.start_file(name, SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
}

fn read(bytes: &[u8]) -> Result<Pack, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Pack::read(file.path()).map_err(|problems| problems.to_string())
}

fn assert_refused(bytes: &[u8], cause: &str) {
    let message = read(bytes).err().unwrap_or_else(|| panic!("it was not refused for `{cause}`"));
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_pack_made_in_one_home_plays_in_an_empty_one() {
    let [maker, friend] = [Sandbox::new(), Sandbox::new()];
    let (pack, _) = Pack::install(&make_pack(&maker), &friend.path("home/stages")).unwrap();
    drop(maker);
    let paths: Vec<_> = pack.paths().map(|path| path.to_string_lossy().replace('\\', "/")).collect();
    let expected = "kits/kit.toml kits/toast.glb tour/course.toml tour/goal_db/hoop.toml tour/toast.JPG tour/toast.replay tour/toast.toml";
    assert_eq!((paths.join(" ").as_str(), pack.name.as_str()), (expected, "Tour"));
    let stage = Stage::load(&pack, Path::new("tour/toast.toml")).unwrap();
    let proof = Replay::read_from(&pack, Path::new("tour/toast.replay")).unwrap();
    assert_eq!((proof.verify(&stage).unwrap().ending().unwrap().warp, proof.header.stage_path.as_str()), (1, ""));
    assert_eq!(friend.run("check home/stages/tour.tiltpack --json").json()["ok"], true);
}

#[test]
fn installing_replaces_no_other_pack() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.tiltpack");
    let stages = folder.path().join("stages");
    let install = |bytes: Vec<u8>| fs::write(&file, bytes).map(|()| Pack::install(&file, &stages).unwrap().1).unwrap();
    let paths = [zip_with(|_| {}), zip_with(|_| {}), zip_with(|zip| member(zip, "b", "b"))].map(install);
    assert_eq!(paths, ["a.tiltpack", "a.tiltpack", "a-2.tiltpack"].map(|name| stages.join(name)));
}

#[test]
fn paths_that_lead_out_and_links_are_refused() {
    assert!(read(&zip_with(|zip| member(zip, "fine/..name..", ""))).is_ok());
    for name in ["../out.toml", "in/../../out.toml", "in\\..\\..\\out.toml"] {
        assert_refused(&zip_with(|zip| member(zip, name, "")), "`..`");
    }
    for name in ["/out.toml", "\\out.toml", "C:\\out.toml", "C:out.toml"] {
        assert_refused(&zip_with(|zip| member(zip, name, "")), "absolute");
    }
    assert_refused(&zip_with(|zip| zip.add_symlink("b.toml", "a.toml", SimpleFileOptions::default()).unwrap()), "link");
}

#[test]
fn a_stage_in_a_pack_cannot_name_a_file_outside_it() {
    let folder = Sandbox::new();
    let mesh = repository().join("stages/1-breakfast/toast.glb");
    let text =
        format!("format = 1\nname = 'B'\nstart.position = [0, 1, 0]\n[[object]]\nshape.mesh = '{}'", mesh.display());
    let pack = read(&zip_with(|zip| member(zip, "b.toml", &text))).unwrap();
    assert!(Stage::load(&pack, Path::new("b.toml")).unwrap_err().to_string().contains("there is no file"));
    folder.write("b.toml", text);
    folder.run("pack b.toml").assert_fails(1, "relative paths");
}

#[test]
fn a_cut_damaged_or_newer_pack_is_refused() {
    let whole = zip_with(|_| {});
    for length in 0..whole.len() {
        assert_refused(&whole[..length], "cut short");
    }
    let mut damaged = whole.clone();
    damaged[whole.windows(6).position(|name| name == b"a.toml").unwrap() + 12] ^= 1;
    assert_refused(&damaged, "damaged");
    let mut newer = ZipWriter::new(Cursor::new(Vec::new()));
    member(&mut newer, "tiltway-pack.json", r#"{"format": 2}"#);
    assert_refused(&newer.finish().unwrap().into_inner(), "format 2");
}

#[test]
fn sizes_past_the_limit_or_falsely_claimed_are_refused() {
    let claiming = |size: u32| {
        let mut bytes = zip_with(|zip| member(zip, "big", &"0".repeat(100_000)));
        let record = bytes.windows(4).rposition(|signature| signature == b"PK\x01\x02").unwrap();
        bytes[record + 24..record + 28].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert!(read(&claiming(100_000)).is_ok());
    assert_refused(&claiming(257 << 20), "limit of 256 MB");
    assert_refused(&claiming(10), "damaged");
    let folders = |zip: &mut ZipWriter<_>| {
        for n in 0..9999 {
            zip.add_directory(n.to_string(), SimpleFileOptions::default()).unwrap();
        }
    };
    assert_refused(&zip_with(folders), "limit of 10000");
}
