//! `match`, and the other commands' parts for several balls.

use crate::common::{Sandbox, repository};

fn with_arena() -> Sandbox {
    let folder = Sandbox::new();
    folder.write("arena.toml", std::fs::read(repository().join("tests/formats/arena-1.toml")).unwrap());
    folder
}

#[test]
fn verify_finds_a_match_s_stage_and_prints_what_match_did() {
    let folder = with_arena();
    let played =
        folder.run("match arena.toml --mode hunt --players idle,bot,expert --seed 3 -o a.replay --trace --json");
    assert_eq!(played.json()["ranking"][2], 0);
    assert_eq!(played.stdout.lines().count() as u64, played.json()["ticks"].as_u64().unwrap() + 2);
    assert_eq!(folder.run("verify a.replay --trace --json").stdout, played.stdout);

    let text = std::fs::read_to_string(folder.path("arena.toml")).unwrap();
    folder.write("arena.toml", text.replace("flights = 1", "flights = 2"));
    folder.run("verify a.replay").assert_fails(1, "another version of this one");
    folder.run("new plain.toml");
    folder.run("polish plain.toml --from a.replay -o b.replay").assert_fails(1, "a party's match");
}

#[test]
fn a_match_that_was_stopped_early_verifies() {
    let folder = with_arena();
    for seconds in ["0", "1.5"] {
        let played = folder.run(&format!("match arena.toml --seconds {seconds} -o a.match --json")).json();
        assert_eq!(played["over"], false);
        assert_eq!(folder.run("verify a.match --json").json(), played);
    }
}

#[test]
fn mistakes_are_named() {
    let folder = with_arena();
    folder.run("match arena.toml --mode golf").assert_fails(2, "race, sumo, hunt, target");
    folder.run("match arena.toml --players bot,robot").assert_fails(2, "robot");
    folder.run(&format!("match arena.toml --players {}idle", "idle,".repeat(8))).assert_fails(1, "limit of 8");
    folder.run("match arena.toml -o arena.toml").assert_fails(1, "would replace");
    folder.run("new plain.toml");
    folder.run("match plain.toml --mode target").assert_fails(1, "a hard object with `target`");
}

#[test]
fn the_wins_of_many_rounds_add_up() {
    let summary = with_arena().run("match arena.toml --mode sumo --players bot,bot,idle --rounds 4 --json").json();
    let wins: f64 = summary["players"].as_array().unwrap().iter().map(|player| player["wins"].as_f64().unwrap()).sum();
    assert!((wins - 4.0).abs() < 1e-9, "{summary}");
}

#[test]
fn soak_and_bench_take_several_balls() {
    let folder = with_arena();
    let soaked = folder.run("soak arena.toml --balls 8 --ticks 2000 --json").json();
    assert!(soaked["ok"] == true && soaked["ticks_of_contact"].as_u64().unwrap() > 0, "{soaked}");
    assert_eq!(folder.run("bench arena.toml --balls 8 --ticks 100 --json").json()["ticks"], 100);
    folder.run("bench arena.toml --balls 9").assert_fails(2, "1..=8");
}

#[test]
fn the_match_in_a_report_of_format_one_verifies() {
    let folder = Sandbox::new();
    let kept = |name: &str| std::fs::read(repository().join("tests/formats").join(name)).unwrap();
    folder.write("sent/a.report", kept("note-1-with-match.bin"));
    folder.write("sent/arena-1.toml", kept("arena-1.toml"));
    assert_eq!(folder.run("verify sent/a.report --json").json()["mode"], "hunt");
    assert_eq!(folder.run("report sent").status, 0);
    assert!(std::fs::read_to_string(folder.path("sent/report.html")).unwrap().contains("In a hunt"));
}

#[test]
fn a_bot_that_is_shoved_behind_a_goal_s_post_still_finishes() {
    let folder = Sandbox::new();
    folder.run("new plain.toml --json").json();
    folder.run("prove plain.toml --json").json();
    let summary = folder.run("match plain.toml --rounds 10 --json").json();
    assert!(summary["players"].as_array().unwrap().iter().all(|player| player["finished"] == 10), "{summary}");
}
