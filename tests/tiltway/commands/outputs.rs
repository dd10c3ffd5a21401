//! The files that commands write.

use std::fs;

use image::ImageFormat;
use tiltway::replay::{Replay, proofs};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{RUNWAY, sandbox};
use crate::common::*;

const KIT: &str = "format = 1\npart.post = [{ shape.box = [1, 1, 1] }]";
const BUDGET: &str = "--budget-ticks 3000000";

/// With `a.toml`, which names `kit.toml` and `toast.glb`.
fn sandbox_with_sources() -> Sandbox {
    let sandbox = Sandbox::new();
    let named =
        "{ position = [30, 0, 0], use = 'kit.toml#post' }, { position = [60, 0, 0], shape.mesh = 'toast.glb' },";
    sandbox.write("a.toml", RUNWAY.replace("object = [", &format!("object = [{named}")));
    sandbox.write("kit.toml", KIT);
    sandbox.write("toast.glb", fs::read(repository().join("stages/1-breakfast/toast.glb")).unwrap());
    sandbox
}

#[track_caller]
fn assert_spared(sandbox: &Sandbox, arguments: &str, input: &str) {
    let before = fs::read(sandbox.path(input)).unwrap();
    sandbox.run(arguments).assert_fails(1, "which this command reads");
    assert_eq!(fs::read(sandbox.path(input)).unwrap(), before, "{arguments}");
}

#[test]
fn no_output_replaces_a_stage_or_a_file_that_it_names() {
    let sandbox = sandbox_with_sources();
    for command in ["run a.toml -o", "solve a.toml -o", "rate a.toml -o", "rate a.toml --log", "pack a.toml -o"] {
        for input in ["a.toml", "kit.toml", "toast.glb"] {
            assert_spared(&sandbox, &format!("{command} {input}"), input);
        }
    }
    sandbox.write("moves.txt", "1 0 1");
    assert_spared(&sandbox, "run a.toml --inputs moves.txt -o moves.txt", "moves.txt");
    sandbox.run("rate a.toml -o both --log ./both").assert_fails(1, "two outputs");
}

#[test]
fn an_input_is_known_by_any_spelling() {
    let sandbox = sandbox_with_sources();
    fs::hard_link(sandbox.path("a.toml"), sandbox.path("hard.replay")).unwrap();
    for spelling in ["./a.toml", "missing/../a.toml", "one/two/../../a.toml", "hard.replay"] {
        assert_spared(&sandbox, &format!("run a.toml -o {spelling}"), "a.toml");
    }
    sandbox.run("new missing/../a.toml").assert_fails(1, "already");
}

#[cfg(unix)]
#[test]
fn a_default_output_is_not_written_through_a_link_to_an_input() {
    let sandbox = sandbox_with_sources();
    sandbox.run(&format!("rate a.toml --attempts 2 {BUDGET} -o map.png --log sent/a.playtest --json")).json();
    let link = |name: &str, input: &str| std::os::unix::fs::symlink(sandbox.path(input), sandbox.path(name)).unwrap();
    for (command, output, input) in [
        ("rate a.toml", "a-falls.png", "kit.toml"),
        ("pack a.toml", "a.tiltpack", "toast.glb"),
        ("report sent", "sent/report.json", "sent/a.playtest"),
        (&format!("prove a.toml {BUDGET}"), "a.replay", "kit.toml"),
    ] {
        link(output, input);
        assert_spared(&sandbox, command, input);
    }
    fs::create_dir_all(sandbox.path("home/replays")).unwrap();
    link("home/replays/last-run.replay", "kit.toml");
    sandbox.run("run a.toml --seconds 1").assert_fails(0, "warning");
    assert_eq!(fs::read_to_string(sandbox.path("kit.toml")).unwrap(), KIT);
}

#[test]
fn a_schema_is_written_as_it_is_printed_and_never_over_a_stage() {
    let sandbox = Sandbox::new();
    for command in ["schema", "schema kit", "schema --markdown"] {
        assert_eq!(sandbox.run(&format!("{command} -o new/out")).stdout, "Wrote new/out.\n");
        assert_eq!(fs::read_to_string(sandbox.path("new/out")).unwrap(), sandbox.run(command).stdout);
    }
    assert_eq!(sandbox.run("schema -o a.json --json").json()["file"], "a.json");
    sandbox.run("schema -o new").assert_fails(1, "cannot write");
    sandbox.write("a.toml", RUNWAY);
    sandbox.run("schema -o a.toml").assert_fails(1, "not TOML");
    assert_eq!(fs::read_to_string(sandbox.path("a.toml")).unwrap(), RUNWAY);
}

#[test]
fn a_picture_has_the_format_of_its_name() {
    let sandbox = sandbox();
    for (name, format) in [("a.JPG", ImageFormat::Jpeg), ("a.png", ImageFormat::Png)] {
        sandbox.run(&format!("rate stages/runway.toml --attempts 1 {BUDGET} -o {name} --json")).json();
        assert_eq!(image::guess_format(&fs::read(sandbox.path(name)).unwrap()).unwrap(), format);
    }
    sandbox.run("rate stages/runway.toml -o a.webp").assert_fails(1, ".png, .jpg or .jpeg");
}

#[test]
fn a_stage_that_is_named_like_a_proof_does_not_share_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", RUNWAY);
    sandbox.run(&format!("prove a.toml {BUDGET} --json")).json();
    let gold = fs::read(sandbox.path("a.gold.replay")).unwrap();
    sandbox.write("a.gold.toml", RUNWAY.replace("-15", "-12"));
    sandbox.run(&format!("prove a.gold.toml {BUDGET} --json")).json();
    assert_eq!(fs::read(sandbox.path("a.gold-2.replay")).unwrap(), gold);
    assert_eq!(sandbox.run("prove .").stdout.matches("its proofs hold").count(), 2);
    for (stage, names) in
        [("a.toml", ["a.gold-2.replay", "a.replay"]), ("a.gold.toml", ["a.gold.gold.replay", "a.gold.replay"])]
    {
        let stage = Stage::load(&Disk, &sandbox.path(stage)).unwrap();
        assert_eq!(proofs(&Disk, &stage.path), names.map(|name| sandbox.path(name)));
        for name in names {
            assert!(Replay::read(&sandbox.path(name)).unwrap().is_of(&stage), "{name}");
            sandbox.run(&format!("verify {name} --json")).json();
        }
    }
}
