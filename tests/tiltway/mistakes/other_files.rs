//! A stage or a course can name any file on the computer, but no message quotes one that is not Tiltway's.

use super::{assert_says, text};
use crate::common::*;
use crate::stage_files::gltf;

const PRIVATE_FILES: [&str; 8] = [
    "hunter2 is the password\n",
    "hunter2 = 'hunter2'\n",
    "[hunter2]\nkey = 1\n",
    "format = 1\nname = 'hunter2'\npassword = 'hunter2'\n",
    "hunter2\0\u{1}",
    "\"hunter2\"",
    "{ \"asset\": \"hunter2\" }",
    "{ \"nodes\": \"hunter2\" }",
];

fn stage_with(keys: &str) -> String {
    HEADER.to_owned() + &text(keys)
}

#[track_caller]
fn assert_keeps_secret(files: &[(&str, &[u8])]) {
    let problems = load(files).map(drop).unwrap_err();
    assert!(!format!("{problems} {problems:?}").contains("hunter2"), "{problems}");
}

#[test]
fn a_file_of_another_kind_is_never_quoted() {
    let uses = [
        ("use = '/home/private#a'", "/home/private"),
        ("use = '../private.toml#a'", "private.toml"),
        ("shape.mesh = '../private.glb'", "private.glb"),
        ("goal.model = 'private'", "sent/goal_db/private.toml"),
    ];
    for private in PRIVATE_FILES {
        for (keys, path) in uses {
            assert_keeps_secret(&[("sent/s.toml", stage_with(keys).as_bytes()), (path, private.as_bytes())]);
        }
        // This is how a course's stage is loaded.
        assert_keeps_secret(&[("private.toml", private.as_bytes())]);
    }
}

#[test]
fn another_stage_is_not_taken_for_a_kit() {
    let other = stage_with("id = 'hunter2'\n[[part.a]]").replace("Test", "hunter2");
    assert_keeps_secret(&[("s.toml", stage_with("use = 'mine.toml#a'").as_bytes()), ("mine.toml", other.as_bytes())]);
}

#[test]
fn a_folder_is_never_listed() {
    assert_keeps_secret(&[("s.toml", stage_with("use = '/home/x#a'").as_bytes()), ("/home/hunter2.toml", b"")]);
    for name in ["kits/baots.toml", "kits/boats"] {
        let stage = stage_with(&format!("use = '{name}#a'"));
        let problems = load(&[("s.toml", stage.as_bytes()), ("kits/boats.toml", b"")]).unwrap_err();
        assert_says(&problems, 5, "did you mean `boats.toml`?");
    }
}

#[test]
fn the_bytes_of_a_buffer_are_not_quoted_as_an_index() {
    let mut mesh: serde_json::Value = serde_json::from_str(&gltf("")).unwrap();
    let mut add = |list: &str, item| mesh[list].as_array_mut().unwrap().push(item);
    add("buffers", serde_json::json!({ "uri": "/home/private", "byteLength": 12 }));
    add("bufferViews", serde_json::json!({ "buffer": 1, "byteLength": 12 }));
    add("accessors", serde_json::json!({ "bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR" }));
    mesh["meshes"][0]["primitives"][0]["indices"] = 1.into();
    let stage = stage_with("shape.mesh = 'm.gltf'");
    let mesh = mesh.to_string();
    let files = [("s.toml", stage.as_bytes()), ("m.gltf", mesh.as_bytes()), ("/home/private", b"hunter2 hunter2")];
    let message = load(&files).unwrap_err().to_string();
    assert!(message.contains("names a vertex") && !message.contains(&u32::from_le_bytes(*b"hunt").to_string()));
}

#[test]
fn a_broken_kit_is_placed_and_quoted_wherever_it_is() {
    let stage = stage_with("use = '../kits/k.toml#a'");
    let problems = |kit: &str| load(&[("mine/s.toml", stage.as_bytes()), ("kits/k.toml", kit.as_bytes())]).unwrap_err();
    assert_says(&problems("format = 1\n[[part.a]]\npostion = [0, 0, 0]"), 3, "3 | postion = [0, 0, 0]");
    assert_says(&problems("format = 1\n[[part.a]]\nid = “a”"), 3, "3 | id = “a”");
    assert_says(&problems("format = 1\nname = 'Kit'\n[[part.a]]"), 2, "unknown key `name`");
    // These are not plainly kits, so they are placed but not quoted.
    assert_says(&problems("[[part.a]]"), 1, "has no `format`");
    assert_says(&problems("format = 1\n[[prat.a]]"), 2, "k.toml:2:3: error: unknown key\n      = help: did you mean");
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_what_it_leads_to_and_a_pipe_is_not_read() {
    let home = Sandbox::new();
    home.write("private", "hunter2 is the password");
    std::os::unix::fs::symlink(home.path("private"), home.path("link.toml")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(home.path("pipe")).status().unwrap().success());
    let uses = [
        ("use = 'link.toml#a'", "does not look like a kit"),
        ("use = 'pipe#a'", "not an ordinary file"),
        ("shape.mesh = 'pipe'", "not an ordinary file"),
    ];
    for (keys, words) in uses {
        home.write("s.toml", stage_with(keys));
        let ran = home.run("check s.toml link.toml");
        ran.assert_fails(1, words);
        assert!(!format!("{ran:?}").contains("hunter2"), "{ran:?}");
    }
}
