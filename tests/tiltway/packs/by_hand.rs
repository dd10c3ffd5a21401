//! Packs as Finder, Explorer and other zip tools write them.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use tiltway::course::Course;
use tiltway::pack::Pack;
use tiltway::source::Files;
use tiltway::stage::{FileKind, Stage};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{assert_refused, member, read, zip_with};
use crate::common::{Sandbox, repository};

const MANIFEST: &str = r#"{"format": 1, "name": "Café"}"#;
const PLAIN: &str = "format = 1\nname = 'A'\nstart.position = [0, 0, 0]";
const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";
/// Offsets in a member's record in the zip's directory.
const FLAGS: usize = 8;
const METHOD: usize = 10;

type Members = Vec<(String, Vec<u8>)>;

/// A course, a stage, a kit, a mesh and a goal model. The files are called `name`, and call each other `typed`.
fn tour(name: &str, typed: &str) -> Members {
    let stage = format!("{PLAIN}\nobject = [{{ use = 'kits/{typed}.toml#slice' }}, {{ goal.model = '{typed}' }}]");
    vec![
        ("tiltway-pack.json".into(), MANIFEST.into()),
        (
            "course.toml".into(),
            format!("format = 1\ncourse = {{ name = 'T', stages = ['{typed}/{typed}.toml'] }}").into(),
        ),
        (format!("{name}/{name}.toml"), stage.into()),
        (format!("{name}/kits/{name}.toml"), format!("format = 1\n[[part.slice]]\nshape.mesh = '{typed}.glb'").into()),
        (format!("{name}/kits/{name}.glb"), fs::read(repository().join("stages/1-breakfast/toast.glb")).unwrap()),
        (format!("{name}/goal_db/{name}.toml"), "format = 1\ntrigger.opening = { width = 4, height = 3 }".into()),
    ]
}

fn clean() -> Members {
    tour(COMPOSED, COMPOSED)
}

fn renamed(members: Members, rename: impl Fn(&str) -> String) -> Members {
    members.into_iter().map(|(name, bytes)| (rename(&name), bytes)).collect()
}

fn with(mut members: Members, names: &[&str]) -> Members {
    members
        .extend(names.iter().map(|&name| (name.into(), if name.ends_with('/') { vec![] } else { vec![0, 5, 22, 7] })));
    members
}

fn zip_as(members: &Members, options: SimpleFileOptions) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip(members: &Members) -> Vec<u8> {
    zip_as(members, SimpleFileOptions::default())
}

fn places(bytes: &[u8], wanted: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&at| bytes[at..].starts_with(wanted)).collect()
}

/// Sets a field of every record in the zip's directory.
fn with_field(mut bytes: Vec<u8>, offset: usize, value: u16) -> Vec<u8> {
    for record in places(&bytes, b"PK\x01\x02") {
        bytes[record + offset..][..2].copy_from_slice(&value.to_le_bytes());
    }
    bytes
}

#[track_caller]
fn assert_same_as_clean(bytes: &[u8]) {
    let contents = |pack: Pack| {
        let stages: Vec<_> = pack.paths_of(FileKind::Stage).collect();
        // The menus would list a stage twice if its course knew it by another path.
        assert_eq!(Course::load(&pack, Path::new("course.toml")).unwrap().stages, stages);
        let fingerprint = Stage::load(&pack, stages[0]).unwrap().fingerprint();
        (pack.paths().map(Path::to_owned).collect::<Vec<_>>(), fingerprint, pack.name)
    };
    assert_eq!(contents(read(bytes).unwrap()), contents(read(&zip(&clean())).unwrap()));
}

#[test]
fn a_folder_zipped_by_finder_opens() {
    let members = renamed(tour(DECOMPOSED, COMPOSED), |name| format!("My Tour/{name}"));
    let extras = ["My Tour/", "My Tour/.DS_Store", "__MACOSX/", "__MACOSX/._My Tour", "__MACOSX/My Tour/._course.toml"];
    let bytes = with_field(zip(&with(members, &extras)), FLAGS, 0);
    assert_same_as_clean(&bytes);
    let home = Sandbox::new();
    home.write("finder.tiltpack", bytes);
    assert_eq!(home.run("check finder.tiltpack --json").json()["ok"], true);
}

#[test]
fn system_files_and_folder_entries_are_left_out() {
    let extras =
        ["/", "./", "empty/", "._course.toml", "a/Thumbs.db", "Desktop.ini", "Icon\r", "course.toml:Zone.Identifier"];
    assert_same_as_clean(&zip(&with(clean(), &extras)));
    assert_refused(&zip(&with(clean(), &["__MACOSX/../../out"])), "`..`");
}

#[test]
fn paths_may_have_enclosing_folders_backslashes_and_dots() {
    for prefix in ["./", "tour/", "./a/b/c/d/e/", "tour//"] {
        assert_same_as_clean(&zip(&renamed(clean(), |name| format!("{prefix}{name}"))));
        assert_same_as_clean(&zip(&renamed(clean(), |name| format!("{prefix}{name}").replace('/', "\\"))));
    }
}

#[test]
fn a_file_beside_the_enclosing_folder_is_kept() {
    let pack = read(&zip(&with(renamed(clean(), |name| format!("tour/{name}")), &["README.txt"]))).unwrap();
    assert_eq!((pack.name.as_str(), pack.list(Path::new(""))), ("Café", vec!["README.txt".into(), "tour".into()]));
    assert!(Stage::load(&pack, Path::new("tour/café/café.toml")).is_ok());
}

#[test]
fn accents_match_however_they_are_spelled() {
    for (name, typed) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED), (DECOMPOSED, DECOMPOSED)] {
        assert_same_as_clean(&zip(&tour(name, typed)));
    }
}

#[test]
fn names_in_code_page_437_are_read() {
    let mut bytes = zip(&tour("caf#", COMPOSED));
    for at in places(&bytes, b"caf#") {
        bytes[at + 3] = 0x82;
    }
    assert_same_as_clean(&bytes);
}

#[test]
fn stages_with_decomposed_names_can_be_packed() {
    let home = Sandbox::new();
    for (name, bytes) in tour(DECOMPOSED, DECOMPOSED) {
        home.write(&format!("tour/{name}"), bytes);
    }
    home.run("pack tour --name Café --json").json();
    assert_same_as_clean(&fs::read(home.path("tour.tiltpack")).unwrap());
    home.write("._a.toml", PLAIN);
    home.run("pack ._a.toml").assert_fails(1, "system files");
}

#[test]
fn the_manifest_may_have_a_byte_order_mark_or_be_utf_16() {
    let marked = format!("\u{feff}{MANIFEST}\r\n");
    let utf_16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let mut members = clean();
    for bytes in [marked.clone().into_bytes(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
        members[0] = ("Tiltway-Pack.JSON".into(), bytes);
        assert_same_as_clean(&zip(&members));
    }
    members[0].1 = b"{\"format\": 1, \"name\": \"Caf\xe9\"}".into();
    assert_refused(&zip(&members), "not UTF-8");
    assert_refused(&zip(&members[1..].to_vec()), "no tiltway-pack.json");
}

#[test]
fn stored_zip64_and_streamed_members_are_read() {
    let options = SimpleFileOptions::default();
    assert_same_as_clean(&zip_as(&clean(), options.compression_method(CompressionMethod::Stored)));
    assert_same_as_clean(&zip_as(&clean(), options.large_file(true)));
    let mut stream = ZipWriter::new_stream(Vec::new());
    for (name, bytes) in clean() {
        stream.start_file(name, options).unwrap();
        stream.write_all(&bytes).unwrap();
    }
    assert_same_as_clean(&stream.finish().unwrap().into_inner());
}

#[test]
fn another_compression_or_a_password_is_named() {
    for (number, method) in [(9, "Deflate64"), (12, "BZip2"), (14, "LZMA"), (93, "Zstandard"), (77, "an unknown")] {
        let cause = format!("`tiltway-pack.json` in it is compressed with {method}");
        assert_refused(&with_field(zip(&clean()), METHOD, number), &cause);
    }
    assert_refused(&with_field(zip(&clean()), FLAGS, 1), "no password");
}

#[test]
fn what_is_ambiguous_is_refused() {
    assert!(read(&zip_with(|zip| member(zip, "./a.toml", PLAIN))).is_ok());
    assert_refused(&zip_with(|zip| member(zip, "./a.toml", "other")), "both called `a.toml`");
    assert_refused(&zip(&with(clean(), &[&format!("{DECOMPOSED}/{DECOMPOSED}.toml")])), "both called");
    let two = ["a", "b"].map(|folder| renamed(clean(), |name| format!("{folder}/{name}"))).concat();
    assert_refused(&zip(&two), "both `a/tiltway-pack.json` and `b/tiltway-pack.json`");
}

#[test]
fn a_folder_lists_each_name_once() {
    let pack = read(&zip(&with(clean(), &["x/a/1", "x/a/2", "x/a b", "x/a.b/c", "x/b", "x y/z"]))).unwrap();
    assert_eq!(pack.list(Path::new("./x/a/..")), ["a", "a b", "a.b", "b"]);
    assert_eq!(pack.list(Path::new(DECOMPOSED)), ["café.toml", "goal_db", "kits"]);
    for folder in ["x/b", "y", "..", "/"] {
        assert!(pack.list(Path::new(folder)).is_empty(), "{folder}");
    }
}
