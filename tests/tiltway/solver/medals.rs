//! Polishing a run, the rule for medals, and the medals' proofs.

use tiltway::math::{DVec2, Random};
use tiltway::pack::Pack;
use tiltway::proving::{Redo, medals_line, prove};
use tiltway::replay::{Marks, Replay};
use tiltway::sim::{Input, Outcome};
use tiltway::solver::{Pace, Yardsticks, ghost_window, held_key_wins, is_through_camera, pace, polish};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{YARD, bridge, solved, within};
use crate::common::{HEADER, Sandbox, assert_never_waits_at_the_line, assert_steered_by_a_thumb, stage};

const BUDGET: &str = "--budget-ticks 1500000";
/// A railed bend, which holding Up wins.
const CHUTE: &str = "start.position = [0, 0.5, -1]
[[object]]
id = 'road'
shape.track = { width = 5, rails = 1, path = [
  { straight = 8 }, { turn = 70, radius = 12 }, { straight = 8, width = 1.6 }, { straight = 4 }] }
[[object]]
parent = 'road'
at = 'end'
goal.model = 'gate'";

fn careful_run(stage: &Stage) -> Replay {
    let mut request = within(5_000_000);
    request.careful = Some(Pace::Steady);
    solved(stage, &request)
}

fn times(yardsticks: Yardsticks) -> [f64; 4] {
    let medals = yardsticks.medals();
    [medals.author, medals.gold, medals.silver, medals.bronze]
}

#[test]
fn a_polished_run_is_quicker_is_steered_by_a_thumb_and_is_the_same_on_any_number_of_cores() {
    let stage = stage(&bridge(3.0));
    let careful = [careful_run(&stage)];
    let on = |cores| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        pool.install(|| polish(&stage, &careful, &within(300_000), &mut |_| true)).unwrap()
    };
    let polished = on(1);
    assert_eq!(polished, on(3));
    assert!(polished.header.time < 0.8 * careful[0].header.time, "{}", polished.header.time);
    assert!(polished.header.marks.simulated && polished.verify(&stage).is_ok());
    assert_steered_by_a_thumb(&stage, &polished);
}

#[test]
fn a_run_that_ignores_the_camera_is_only_a_guide_and_one_that_follows_it_is_never_lost() {
    let stage = stage(YARD);
    let cornered = std::iter::repeat_n(Input::new(DVec2::ONE, 45.0), 600);
    let wild = [Replay::of_inputs(&stage, cornered, Marks::default())];
    assert_eq!(wild[0].header.outcome, Some(Outcome::Goal));
    assert!(!is_through_camera(&stage, &wild[0]));
    assert_eq!(polish(&stage, &wild, &within(1), &mut |_| true), None);
    assert_steered_by_a_thumb(&stage, &polish(&stage, &wild, &within(50_000), &mut |_| true).unwrap());

    let held = held_key_wins(&stage, None);
    let kept = polish(&stage, &held, &within(1), &mut |_| true);
    assert_eq!(kept.as_ref(), held.iter().find(|run| run.header.warp == 1));
    assert!(kept.is_some());
    assert_eq!(polish(&stage, &[], &within(50_000), &mut |_| true), None);
}

#[test]
fn a_run_can_be_paced_to_a_quicker_or_a_slower_time_but_not_to_an_impossible_one() {
    let stage = stage(&bridge(3.0));
    let careful = [careful_run(&stage)];
    let paced = |seconds| pace(&stage, &careful, ghost_window(seconds, None), &within(1_000_000), &mut |_| true);
    for seconds in [0.85, 1.5, 3.0].map(|factor| factor * careful[0].header.time) {
        let run = paced(seconds).unwrap();
        assert!((0.93 * seconds..=seconds).contains(&run.header.time), "{} for {seconds}", run.header.time);
        assert_steered_by_a_thumb(&stage, &run);
        assert_never_waits_at_the_line(&run);
    }
    assert_eq!(paced(0.5), None);
}

#[test]
fn the_rule_gives_round_times_and_makes_room_under_a_held_key() {
    assert_eq!(times(Yardsticks::new(10.0, 12.0, 15.2)), [10.2, 11.5, 16.0, 25.0]);
    assert_eq!(times(Yardsticks::new(20.0, 20.5, 21.0)), [20.4, 21.5, 25.0, 35.0]);
    let mut yardsticks = Yardsticks::new(9.861, 15.769, 30.0);
    assert_eq!(times(yardsticks), [10.1, 14.5, 26.0, 45.0]);
    yardsticks.time_limit = Some(30.0);
    yardsticks.silver_bar = Some(11.41);
    assert_eq!(times(yardsticks), [10.1, 11.0, 11.4, 30.0]);
    yardsticks.silver_bar = Some(9.861);
    assert_eq!(times(yardsticks), [9.861, 9.861, 9.861, 30.0]);
}

#[test]
fn whatever_the_yardsticks_the_medals_are_in_order_can_be_won_and_are_under_their_bars() {
    let mut random = Random::new(0);
    for _ in 0..10_000 {
        let best = random.between(0.01, 40.0);
        let mut near_best = |most: f64| {
            let spread = random.between(0.0, 1.0) * random.between(0.0, 1.0);
            (best * (0.98 + most * spread) * 1000.0).round() / 1000.0
        };
        let mut yardsticks = Yardsticks::new(near_best(0.1), near_best(1.0), near_best(3.0));
        let [novice, held] = [near_best(2.0), near_best(2.0)];
        yardsticks.gold_bar = Some(novice);
        yardsticks.silver_bar = Some(held);
        let quickest = yardsticks.best.min(novice).min(held);
        let times @ [author, gold, silver, _] = times(yardsticks);
        assert!(times.is_sorted() && author >= quickest, "{yardsticks:?} gives {times:?}");
        for (medal, bar) in [(gold, novice), (gold, held), (silver, held)] {
            assert!(medal < bar || medal == bar && bar == quickest, "{yardsticks:?} gives {times:?}");
        }
    }
}

#[test]
fn rate_suggests_no_gold_that_its_novice_or_a_held_key_earns() {
    let sandbox = Sandbox::new();
    sandbox.write("chute.toml", format!("{HEADER}{CHUTE}"));
    let rated = sandbox.run(&format!("rate chute.toml --attempts 30 {BUDGET} --json")).json();
    let held = sandbox.run("run chute.toml --camera --tilt=0,1 --json").json();
    assert_eq!(held["outcome"], "goal");
    let [gold, silver, novice, held] =
        [&rated["medals"][0], &rated["medals"][1], &rated["players"][0]["best"], &held["time"]]
            .map(|time| time.as_f64().unwrap());
    assert!(gold < novice && gold <= silver && silver < held, "{rated}");
}

#[test]
fn suggested_medals_are_proved_kept_up_to_date_and_packed() {
    let sandbox = Sandbox::new();
    let write = |medals: &str| sandbox.write("a.toml", format!("{HEADER}{medals}\n{}", bridge(3.0)));
    let time = |kind: &str| sandbox.run(&format!("verify a.{kind}.replay --json")).json()["time"].as_f64().unwrap();
    let prove = || sandbox.run(&format!("prove a.toml {BUDGET}"));
    write("");
    let polished = sandbox.run(&format!("polish a.toml -o a.author.replay {BUDGET}")).stdout;
    write(polished.split_once("Suggested: ").expect(&polished).1);
    assert_eq!(prove().status, 0);
    let stage = Stage::load(&tiltway::source::Disk, &sandbox.path("a.toml")).unwrap();
    let [gold, silver, bronze] = stage.medals.unwrap();
    assert!(time("author") <= stage.author_time.unwrap());
    for (kind, seconds) in [("gold", gold), ("silver", silver), ("bronze", bronze)] {
        assert!((0.93 * seconds..=seconds).contains(&time(kind)), "{kind}");
    }
    assert!(prove().stdout.contains("its proofs hold"));

    write(&format!("medals = {{ gold = {gold}, silver = {silver}, bronze = 14 }}"));
    assert!(prove().stdout.starts_with("a.toml: bronze in"));
    assert!((13.0..=14.0).contains(&time("bronze")));
    sandbox.run("pack a.toml --json").json();
    let pack = Pack::read(&sandbox.path("a.tiltpack")).unwrap();
    for kind in ["author", "gold", "silver", "bronze"] {
        assert!(pack.paths().any(|path| path.ends_with(format!("a.{kind}.replay"))), "{kind}");
    }

    write(&format!("medals = {{ author = 0.5, gold = {gold}, silver = {silver}, bronze = 14 }}"));
    sandbox.run("prove a.toml --budget-ticks 50000").assert_fails(1, "no run meets its author time");
}

#[test]
fn polish_says_why_it_cannot_start() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.toml", format!("{HEADER}{YARD}"));
    sandbox.write("chute.toml", format!("{HEADER}{CHUTE}"));
    sandbox.write("empty.toml", format!("{HEADER}start.position = [0, 0, 0]"));
    sandbox.run("run yard.toml --seconds 1 -o still.replay --json").json();
    sandbox.run("polish yard.toml --from still.replay").assert_fails(1, "does not end at a goal");
    sandbox.run("polish chute.toml --from still.replay").assert_fails(1, "another stage");
    sandbox.run("polish empty.toml").assert_fails(1, "nothing to polish");
}

#[test]
fn prove_keeps_the_proofs_of_an_earlier_release() {
    let sandbox = Sandbox::new();
    let write = |medals: &str| sandbox.write("a.toml", format!("{HEADER}{medals}\n{}", bridge(3.0)));
    let read = |name: &str| std::fs::read(sandbox.path(name)).unwrap();
    write("");
    let mut run = careful_run(&Stage::load(&tiltway::source::Disk, &sandbox.path("a.toml")).unwrap());
    // A proof that `prove` writes names no path.
    run.header.stage_path = "a.toml".into();
    sandbox.write("a.replay", run.to_bytes());
    let proof = read("a.replay");
    assert_eq!(sandbox.run(&format!("prove a.toml {BUDGET} --json")).json()["simulated"], true);
    assert_eq!(read("a.replay"), proof);

    // This budget is too small for the solver to win.
    let gold = read("a.gold.replay");
    let [first, second, third] = [1.0, 2.0, 3.0].map(|more| run.header.time.ceil() + more);
    write(&format!("medals = {{ gold = {first}, silver = {second}, bronze = {third} }}"));
    assert_eq!(sandbox.run("prove a.toml --budget-ticks 100 --json").json()["proved"], true);
    assert_eq!(read("a.replay"), proof);
    assert_eq!(read("a.brisk.replay"), gold);
}

#[test]
fn polish_leaves_a_quicker_run_in_its_output_and_suggests_medals_from_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{HEADER}{}", bridge(3.0)));
    let stage = Stage::load(&tiltway::source::Disk, &sandbox.path("a.toml")).unwrap();
    let careful = [careful_run(&stage)];
    let quick = polish(&stage, &careful, &within(300_000), &mut |_| true).unwrap();
    sandbox.write("slow.replay", careful[0].to_bytes());
    sandbox.write("a.author.replay", quick.to_bytes());
    let read = || std::fs::read(sandbox.path("a.author.replay")).unwrap();
    let before = read();
    let command = "polish a.toml --from slow.replay -o a.author.replay --budget-ticks 1";
    assert!(sandbox.run(command).stdout.contains("a.author.replay holds a quicker run"));
    let line = sandbox.run(&format!("{command} --json")).json();
    let [time, kept, author] = ["time", "kept", "author_time"].map(|key| line[key].as_f64().unwrap());
    assert!(kept < time && author < time, "{line}");
    assert_eq!(read(), before);
}

#[test]
fn proofs_that_are_made_for_new_medals_hold_once_those_are_written() {
    let sandbox = Sandbox::new();
    let too_quick = "medals = { gold = 0.1, silver = 0.2, bronze = 0.3 }";
    sandbox.write("a.toml", format!("{HEADER}{too_quick}\n{}", bridge(4.0)));
    let stage = Stage::load(&Disk, &sandbox.path("a.toml")).unwrap();
    let proved = prove(&Disk, &stage, &within(3_000_000), Redo::Medals, &mut |_| true);
    assert!(proved.error.is_none(), "{:?}", proved.error);
    assert!(!sandbox.path("a.replay").exists());
    for (path, bytes) in &proved.files {
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(proved.files.len(), 6);
    sandbox.write("a.toml", format!("{HEADER}{}\n{}", medals_line(proved.rated.unwrap().medals), bridge(4.0)));
    assert_eq!(sandbox.run("prove a.toml --budget-ticks 1").stdout, "a.toml: its proofs hold\n");
}
