//! What the loader says about a bad stage file.

mod hidden;
mod no_effect;
mod other_files;

use tiltway::math::Random;
use tiltway::source::{Problem, Problems};

use crate::common::*;
use crate::stage_files::gltf;

/// The objects' keys begin on line 5.
fn text(objects: &str) -> String {
    format!("start.position = [0, 0.5, 0]\n[[object]]\n{objects}")
}

#[track_caller]
pub fn assert_says(problems: &Problems, line: usize, words: &str) {
    let is_it = |problem: &Problem| problem.line == line && problem.to_string().contains(words);
    assert!(problems.0.iter().any(is_it), "expected `{words}` on line {line}, but got:\n{problems}");
}

#[test]
fn each_mistake_is_named_on_its_line() {
    let mistakes = [
        ("postion = [0, 0, 0]", 5, "did you mean `position`?"),
        ("position = [0, 0]", 5, "takes 3 numbers, not 2"),
        ("position = [0, nan, 0]", 5, "not a finite number"),
        ("position = [0, 0, 0", 5, "test.toml:5:"),
        ("position =\u{a0}[0, 0, 0]", 5, "a special space here (U+00A0)"),
        ("position\u{a0}= [0, 0, 0]", 5, "a special space here (U+00A0)"),
        ("\u{a0}\u{a0}body = 'none'", 5, "a special space here (U+00A0)"),
        ("body = 'none'\u{200b}", 5, "an invisible character here (U+200B)"),
        ("id = “deck”", 5, "a curly quote"),
        ("position = [0, −1, 0]", 5, "a long dash"),
        ("shape.sphere = '1'", 5, "A number has no quotes"),
        ("id = 'a'\n[[object]]\nid = 'a'", 7, "`a` is used twice"),
        ("id = 'deck'\n[[object]]\nparent = 'dekc'", 7, "did you mean `deck`?"),
        ("id = 'a'\nparent = 'b'\n[[object]]\nid = 'b'\nparent = 'a'", 6, "`a` → `b` → `a`"),
        ("use = 'a'\n[[part.a]]\nuse = 'b'\n[[part.b]]\nuse = 'a'", 9, "`a` → `b` → `a`"),
        ("use = 'kit.toml#a'", 5, "there is no file `kit.toml`"),
        ("shape.mesh = 'gone.glb'", 5, "there is no file `gone.glb`"),
        ("shape = { box = [1, 1, 1], sphere = 1 }", 5, "exactly one thing"),
        ("shape.track.path = [{ turn = 90 }]", 5, "needs a `radius`"),
        ("shape.prism = { height = 1, outline = [[0, 0], [2, 2], [2, 0], [0, 1]] }", 5, "cross"),
        ("shape.sphere = 1\nscale = [1, 2, 1]", 6, "uneven scale"),
        ("scale = [1, 0, 1]", 5, "scale of zero"),
        ("at = 3", 5, "need a parent that is a track"),
        ("id = 'a'\nshape.track.path = [{ straight = 2 }]\n[[object]]\nparent = 'a'\nat = 3", 9, "2.00 m long"),
        ("goal = 'gate'", 5, "as in goal.model = "),
        ("group = 'g'\nuse = 'a'\n[[part.a]]\non = [{ when = 'start', action = 'hide', group = 'g' }]", 8, "private"),
        ("goal.model = 'gaet'", 5, "did you mean `gate`?"),
        ("pickup.value = 2\n[[object]]\ngoal.score = 3", 7, "pickups add up to 2"),
        ("wormhole.to = 'a'\n[[object]]\nid = 'a'", 5, "no partner"),
        ("wormhole.to = 'a'", 5, "there is no object `a`"),
        ("wind.velocity = [1, 0, 0]\nshape.lathe.profile = [[1, 0], [1, 1]]", 6, "not closed"),
        ("conveyor.velocity = [1, 0, 0]", 5, "needs a shape"),
        ("on = [{ when = 'start', action = 'play', group = 'g' }]", 5, "`g` has no members"),
    ];
    for (objects, line, words) in mistakes {
        assert_says(&try_stage(&text(objects)).expect_err(objects), line, words);
    }
}

#[test]
fn a_number_in_quotes_is_not_taken_for_a_wrong_word() {
    assert_says(&try_stage(&format!("time_limit = '300'\n{}", text(""))).unwrap_err(), 3, "A number has no quotes");
}

#[test]
fn all_mistakes_come_at_once_each_with_its_column_and_source_line() {
    let problems = try_stage(&text("spni = [0, 1, 0]\nbody = 'hrad'\n[[object]]\nparent = 'nobody'")).unwrap_err();
    assert_eq!(
        problems.0.iter().map(|problem| (problem.line, problem.column)).collect::<Vec<_>>(),
        [(5, 1), (6, 8), (8, 10)]
    );
    assert!(problems.to_string().contains("6 | body = 'hrad'\n      |        ^^^^^^"), "{problems}");
}

#[test]
fn what_is_unlikely_to_be_meant_is_a_warning() {
    let doubts = [
        ("shape.sphere = 0.001", 2, "no goal"),
        ("shape.box = [9, 9, 9]", 3, "starts inside a solid"),
        ("shape.box = [9, 0.5, 9]", 3, "starts inside a solid"),
        ("group = 'g'\non = [{ when = 'collect', action = 'hide', group = 'g' }]", 6, "never happens"),
    ];
    for (objects, line, words) in doubts {
        assert_says(&stage(&text(objects)).warnings, line, words);
    }
}

#[test]
fn a_file_that_is_not_this_format_says_so() {
    assert_says(&load(&[("s.toml", b"format = 2\nnovelty = 1")]).unwrap_err(), 1, "newer Tiltway");
    assert_says(&load(&[("s.toml", b"format = 1\nname = \"Cr\xe8me\"")]).unwrap_err(), 2, "save the file as UTF-8");
}

fn with_mesh(node: &str, mesh: &[u8]) -> Result<(), Problems> {
    let text = HEADER.to_owned() + &text(&format!("shape = {{ mesh = 'm.gltf', node = '{node}' }}"));
    load(&[("s.toml", text.as_bytes()), ("m.gltf", mesh)]).map(drop)
}

#[test]
fn a_bad_mesh_says_what_is_wrong_with_it() {
    let good = gltf("");
    let meshes = [
        ("Sial", good.clone(), "did you mean `Sail`?"),
        ("Sail", good[..200].into(), "cut short"),
        ("Sail", gltf(r#""extensionsRequired": ["KHR_draco_mesh_compression"],"#), "Compression"),
        ("Sail", good.replace("\"count\": 3", "\"count\": 300"), "more than its buffer holds"),
        ("Sail", good.replace("\"children\": [1]", "\"children\": [1, 1]"), "two parents"),
        ("Sail", good.replace(", \"mesh\": 0", ""), "no triangles"),
    ];
    for (node, mesh, words) in meshes {
        assert_says(&with_mesh(node, mesh.as_bytes()).expect_err(words), 5, words);
    }
}

#[test]
fn a_mangled_stage_is_refused_or_plays_and_never_panics() {
    let numbers = ["0", "-1", "1e-300", "1e300", "0.001", "-720", "inf", "\"\"", "[]", "{}"];
    let mut random = Random::new(8);
    let mut counts = [0, 0];
    for path in files_in("stages/gallery", "toml") {
        let text = std::fs::read_to_string(path).unwrap();
        let digits: Vec<_> = text
            .match_indices(" = ")
            .map(|(at, _)| at + 3)
            .chain(text.match_indices(", ").map(|(at, _)| at + 2))
            .collect();
        for _ in 0..12 {
            let start = digits[random.below(digits.len())];
            let end = start + text[start..].find([',', ' ', ']', '\n']).unwrap();
            let mangled = [&text[..start], numbers[random.below(numbers.len())], &text[end..]].concat();
            let loaded = load(&[("s.toml", mangled.as_bytes())]);
            counts[usize::from(loaded.is_ok())] += 1;
            for state in loaded.iter().flat_map(|stage| states(stage, random_inputs(1).take(120))) {
                assert!(state.position().is_finite(), "{mangled}");
            }
        }
    }
    assert!(counts[0] > 20 && counts[1] > 20, "{counts:?}");
}

#[test]
fn a_pack_that_is_given_as_a_stage_is_named_as_one() {
    let problems = load(&[("stages.tiltpack", b"PK\x03\x04\x14\0\0\0\xff")]).unwrap_err();
    assert!(problems.to_string().contains("this is a pack"), "{problems}");
}
