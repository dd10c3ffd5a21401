//! Named numbers, arithmetic, parameters, and copies that differ.

use tiltway::math::{DVec3, Random};
use tiltway::stage::edit::{Address, Document};

use crate::common::{HEADER, load, origin_of, stage, try_stage};
use crate::mistakes::assert_says;

const START: &str = "start.position = [0, 5, 0]\n";

fn worked_out(arithmetic: &str) -> f64 {
    let text = format!("start.position = ['{arithmetic}', 0, 0]\n[numbers]\ntwice = 'width * 2'\nwidth = 3");
    stage(&text).start.position.x
}

#[test]
fn arithmetic_follows_the_usual_rules() {
    let cases = [
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 4 - 3", 3.0),
        ("24 / 4 / 2", 3.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("2 ^ -1", 0.5),
        ("-1 % 3", 2.0),
        ("twice - -width", 9.0),
        ("cos(90) + sin(90)", 1.0),
        ("atan(1, 0) + atan(1)", 135.0),
        ("sqrt(width ^ 2 + 16)", 5.0),
        ("min(4, width, 5) + max(1, 2)", 5.0),
        ("floor(1.5) + ceil(1.5) + round(2.5) + abs(-.5)", 6.5),
        ("2 * pi", std::f64::consts::TAU),
    ];
    for (arithmetic, expected) in cases {
        assert_eq!(worked_out(arithmetic), expected, "{arithmetic}");
    }
}

#[test]
fn a_stage_with_arithmetic_is_the_same_as_one_with_its_results() {
    let plain = stage(&format!("{START}time_limit = 90\n[[object]]\nshape.box = [4, 1, 6]\nbumper.speed = 12"));
    let object = "[[object]]\nshape.box = ['w', 1, 'w * 1.5']\nbumper.speed = 'w * 3'";
    let named = stage(&format!("{START}time_limit = 'limit'\nnumbers = {{ w = 4, limit = 90 }}\n{object}"));
    assert_eq!(named.fingerprint(), plain.fingerprint());
    assert_eq!(named.digest(), plain.digest());
}

#[test]
fn one_part_makes_wires_of_several_widths_and_a_kit_keeps_its_own_numbers() {
    let kit = "format = 1\nnumbers.length = 10\nparameters.wire = { width = 1, height = 'width / 2' }\n\
               [[part.wire]]\nid = 'bar'\nshape.box = ['width', 'height', 'length']";
    let wires = "[[object]]\nid = 'wire'\nuse = 'kit.toml#wire'\nwith.width = 'length / 2 ^ copy'\nrepeat.count = 3";
    let text = format!("{HEADER}{START}numbers.length = 4\n{wires}\n[[object]]\nid = 'plain'\nuse = 'kit.toml#wire'");
    let stage = load(&[("test.toml", text.as_bytes()), ("kit.toml", kit.as_bytes())]).unwrap();
    let size = |id| stage.objects[stage.find(id).unwrap()].get("shape").unwrap().vector("box");
    assert_eq!(size("wire.0/bar"), DVec3::new(4.0, 2.0, 10.0));
    assert_eq!(size("wire.2/bar"), DVec3::new(1.0, 0.5, 10.0));
    assert_eq!(size("plain/bar"), DVec3::new(1.0, 0.5, 10.0));
}

#[test]
fn a_child_has_the_copy_number_of_its_nearest_repeat() {
    let post = "[[object]]\nid = 'post'\nrepeat = { count = 3, move = [10, 0, 0] }";
    let flag = "[[object]]\nid = 'flag'\nparent = 'post'\nposition = [0, 'copy + 1', 0]";
    let lamp = "[[object]]\nid = 'lamp'\nparent = 'post.2'\nposition = [0, 0, 'copy']";
    let stage = stage(&format!("{START}{flag}\n{post}\n{lamp}"));
    assert_eq!(origin_of(&stage, "flag.1"), DVec3::new(10.0, 2.0, 0.0));
    assert_eq!(origin_of(&stage, "lamp"), DVec3::new(20.0, 0.0, 2.0));
}

#[test]
fn one_copy_is_changed_and_another_left_out_with_its_children() {
    let changes = "[{ copy = 2, shape.cylinder.radius = 3 }, { copy = 3, shape.sphere = 2 }]";
    let repeat = format!("repeat = {{ count = 4, move = [10, 0, 0], skip = [1], change = {changes} }}");
    let post = format!("[[object]]\nid = 'post'\nshape.cylinder = {{ radius = 1, height = 5 }}\n{repeat}");
    let stage = stage(&format!("{START}{post}\n[[object]]\nid = 'flag'\nparent = 'post'"));
    let ids: Vec<_> = stage.objects.iter().filter_map(|object| object.id.as_deref()).collect();
    assert_eq!(ids, ["post.0", "post.2", "post.3", "flag.0", "flag.2", "flag.3"]);
    assert_eq!(origin_of(&stage, "flag.3").x, 30.0);
    let shape = |index: usize| stage.objects[index].get("shape").unwrap();
    let sizes = |index| ["radius", "height"].map(|key| shape(index).get("cylinder").unwrap().number(key));
    assert_eq!([sizes(0), sizes(1)], [[1.0, 5.0], [3.0, 5.0]]);
    assert_eq!(shape(2).number("sphere"), 2.0);
}

#[test]
fn each_mistake_of_arithmetic_is_named_on_its_line() {
    let mistakes = [
        ("[numbers]\na = 'b + 1'\nb = 'c'\nc = 'a'", 5, "`a` → `b` → `c` → `a`"),
        ("[numbers]\na = 'a'", 5, "`a` → `a`"),
        ("[numbers]\ngap = 0\n[[object]]\nposition = [0, '1 / gap', 0]", 7, "division by zero"),
        ("[numbers]\nwidth = 1\n[[object]]\nshape.sphere = 'widht'", 7, "did you mean `width`?"),
        ("[numbers]\ntile-size = 1", 5, "cannot be called `tile-size`"),
        ("[numbers]\ncopy = 1", 5, "already has a meaning"),
        ("time_limit = 'nome'", 4, "did you mean `none`?"),
        ("[[object]]\nshape.sphere = 'sqrt(-1)'", 5, "not come to a finite number"),
        ("[[object]]\nshape.sphere = 'sqr(4)'", 5, "did you mean `sqrt`?"),
        ("[[object]]\nshape.sphere = 'min(4)'", 5, "takes two numbers or more, not 1"),
        ("[[object]]\nshape.sphere = '(1 + 2'", 5, "no partner"),
        ("[[object]]\nshape.sphere = '2 m'", 5, "operator"),
        ("[[object]]\nshape.sphere = '1,5'", 5, "a fraction has a point"),
        ("[[object]]\nshape.sphere = '2 − 1'", 5, "a long dash"),
        ("[[object]]\nshape.sphere = ''", 5, "a number or a name is missing"),
        ("[[object]]\nposition = ['1', 2, 3]", 5, "A number has no quotes"),
        ("[[object]]\nshape.sphere = 'copy'", 5, "only an object that is repeated"),
        ("[[object]]\nrepeat.count = 9\nshape.sphere = '3 - copy'", 6, "here copy is 3"),
        ("[[object]]\nrepeat.count = '5 / 2'", 5, "not a whole number, but 2.5"),
        ("[[object]]\nrepeat = { count = 2, skip = [2] }", 5, "there is no copy 2"),
        ("[[object]]\nrepeat = { count = 2, change = [{ copy = 1, shape.cylinder.radius = 1 }] }", 5, "no `height`"),
        ("[[object]]\nwith.a = 1", 5, "goes only with `use`"),
        ("parameters.p.size = 1\n[[part.p]]\n[[object]]\nuse = 'p'\nwith.sise = 2", 8, "did you mean `size`?"),
        ("parameters.q.size = 1\n[[part.p]]", 4, "there is no part `q`"),
        ("parameters.p.n = 1\n[[part.p]]\nuse = 'p'\nwith.n = 'n + 1'\n[[object]]\nuse = 'p'", 6, "`p` → `p`"),
    ];
    for (text, line, words) in mistakes {
        let problems = try_stage(&format!("{START}{text}")).expect_err(text);
        assert_says(&problems, line, words);
        assert_eq!(problems.0.len(), 1, "{problems}");
    }
}

#[test]
fn a_mistake_is_underlined_within_its_quotes() {
    let problems = try_stage("start.position = [0, '1 + oops * 2', 0]").unwrap_err();
    assert_eq!(problems.0[0].column, "start.position = [0, '1 + o".len());
    assert!(problems.to_string().contains(" ^^^^\n"), "{problems}");
}

#[test]
fn expansion_that_multiplies_is_refused_and_a_long_chain_of_names_is_not() {
    let doubling = |level: usize| {
        let uses = |more| format!("[[part.p{level}]]\nuse = 'p{}'\nwith.n = 'n * 2 + {more}'\n", level + 1);
        format!("[parameters.p{level}]\nn = 0\n{}{}", uses(0), uses(1))
    };
    let parts: String = (0..28).map(doubling).collect();
    let text = format!("{START}{parts}[parameters.p28]\nn = 0\n[[part.p28]]\n[[object]]\nuse = 'p0'");
    assert!(try_stage(&text).unwrap_err().to_string().contains("limit of 5000000 values"));

    let keys: String = (0..3000).map(|time| format!("{{ time = {time} }},")).collect();
    let changes = "{ copy = 0, animation.offset = 1 },".repeat(3000);
    let changed =
        format!("{START}[[object]]\nanimation.keys = [{keys}]\nrepeat = {{ count = 1, change = [{changes}] }}");
    assert_says(&try_stage(&changed).unwrap_err(), 4, "limit of 5000000 values");

    let deep = format!("start.position = ['{}1', 0, 0]", "(".repeat(500));
    assert_says(&try_stage(&deep).unwrap_err(), 3, "limit of 64");

    let chain: String = (0..50_000).map(|index| format!("n{index} = 'n{} + 1'\n", index + 1)).collect();
    assert_eq!(stage(&format!("start.position = ['n0', 0, 0]\n[numbers]\n{chain}n50000 = 0")).start.position.x, 5e4);
}

#[test]
fn random_text_is_a_number_or_an_error_on_its_line() {
    let tokens = ["w", "1", "0", ".", "(", ")", "-", "+", "*", "/", "%", "^", ",", " ", "min(", "tan(", "é", "9999"];
    let mut random = Random::new(15);
    let mut loaded = 0;
    for _ in 0..5000 {
        let length = 1 + random.below(7);
        let text: String = (0..length).map(|_| tokens[random.below(tokens.len())]).collect();
        match try_stage(&format!("start.position = ['{text}', 0, 0]\nnumbers.w = 2")) {
            Ok(stage) => loaded += usize::from(stage.start.position.is_finite()),
            Err(problems) => assert!(problems.0.iter().all(|problem| problem.line == 3), "{problems}"),
        }
    }
    assert!(loaded > 50, "{loaded}");
}

#[test]
fn a_drag_keeps_arithmetic_and_adds_to_it() {
    let mut document = Document::from_bytes(b"p = ['gap/2', \"w * -2\", 3] # here").unwrap();
    let address = Address::TOP.key("p");
    let mut now = DVec3::new(2.0, -8.0, 3.0);
    let drags = [
        ([2.0, -8.0, 5.0], "p = ['gap/2', \"w * -2\", 5] # here"),
        ([3.5, -9.0, 5.0], "p = [\"gap/2 + 1.5\", \"w * -2 - 1\", 5] # here"),
        ([1.9, -8.0, 5.0], "p = [\"gap/2 - 0.1\", \"w * -2\", 5] # here"),
    ];
    for (new, expected) in drags {
        document.set_vector(&address, now, new.into()).unwrap();
        now = new.into();
        assert_eq!(document.text(), expected);
    }
}
