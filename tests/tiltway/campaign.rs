//! The shipped stages and their proofs.

mod ideas;
mod rates;

use std::collections::BTreeSet;

use tiltway::course::Course;
use tiltway::replay::Replay;
use tiltway::sim::{Ending, Outcome};
use tiltway::solver::{Yardsticks, ghost_window, held_key_wins};
use tiltway::source::Disk;
use tiltway::stage::{BodyKind, Stage};

use crate::common::{
    Sandbox, assert_never_waits_at_the_line, assert_steered_by_a_thumb, missing_mechanics, repository, stages_in,
    states,
};

const WORLDS: [&str; 8] =
    ["1-breakfast", "2-harbour", "2b-pond", "3-amber", "4-polar", "4b-foundry", "5-atlas", "6-fair"];
const MASTER: &str = "7-master";
const BONUS: &str = "8-bonus";
/// No calm run has been found that keeps these medals' times. Each ghost earns its medal, but is early or waits at the line.
const UNPACED_GHOSTS: &[(&str, &str)] = &[
    ("Lotus Waltz", "gold"),
    ("Runaway Beetle", "bronze"),
    ("Sundial Shadow", "bronze"),
    ("Storm in a Teacup", "bronze"),
    ("Wall of Death", "bronze"),
    ("Penny Falls", "gold"),
    ("All Change", "bronze"),
    ("Dodgems", "gold"),
    ("Dodgems", "bronze"),
    ("Domino Effect", "bronze"),
    ("Fish Mobile", "silver"),
    ("Fish Mobile", "bronze"),
    ("Final Exam", "gold"),
];

fn course_in(folder: &str) -> Course {
    Course::load(&Disk, &repository().join(format!("stages/{folder}/course.toml"))).unwrap()
}

fn stages_of(folders: impl IntoIterator<Item = &'static str>) -> Vec<Stage> {
    let stages_in_course = |folder| {
        let course = course_in(folder);
        assert_eq!(course.stages.len(), 10, "{folder}");
        course.stages.into_iter().map(|path| Stage::load(&Disk, &path).unwrap())
    };
    folders.into_iter().flat_map(stages_in_course).collect()
}

fn folders() -> impl Iterator<Item = &'static str> {
    WORLDS.into_iter().chain([MASTER, BONUS])
}

fn campaign() -> Vec<Stage> {
    stages_of(folders())
}

/// The objects that a run touches, enters or collects, and all their ancestors.
fn objects_met(stage: &Stage, run: Replay) -> BTreeSet<usize> {
    let run = states(stage, run.inputs);
    let touched: BTreeSet<_> = run.iter().flat_map(|state| state.events()).map(|event| event.object).collect();
    let ancestors = |&object| std::iter::successors(Some(object), |&object: &usize| stage.objects[object].parent);
    touched.iter().flat_map(ancestors).collect()
}

/// The first of these objects that has a body and that the run does not meet.
fn first_missed(stage: &Stage, run: Replay, way: &[usize]) -> Option<usize> {
    let met = objects_met(stage, run);
    way.iter().copied().find(|object| stage.objects[*object].body != BodyKind::None && !met.contains(object))
}

/// The replay beside a stage, which must verify and win.
fn proof(stage: &Stage, extension: &str) -> (Replay, Ending) {
    let path = stage.path.with_extension(extension);
    let fail =
        |cause: &dyn std::fmt::Display| -> ! { panic!("{}: {cause}. Run `tiltway prove stages`", path.display()) };
    let replay = Replay::read(&path).unwrap_or_else(|error| fail(&error));
    let ending = replay.verify(stage).unwrap_or_else(|mismatch| fail(&mismatch)).ending();
    assert_eq!(replay.header.stage_path, "", "{} names a folder", path.display());
    (replay, ending.filter(|ending| ending.outcome == Outcome::Goal).unwrap_or_else(|| fail(&"it does not win")))
}

#[test]
fn every_shipped_stage_has_no_warning_and_proofs_of_its_goals_and_medals() {
    for stage in stages_in("stages") {
        assert!(stage.warnings.0.is_empty(), "{}", stage.warnings);
        assert_eq!(proof(&stage, "replay").1.warp, 1, "{}", stage.name);
        let quickest = proof(&stage, "gold.replay").1.time;
        assert!(stage.medals.is_none_or(|medals| medals.iter().all(|&time| quickest <= time)), "{}", stage.name);
        let warps = stage.goals().filter(|&goal| stage.objects[goal].get("goal").unwrap().number("warp") > 1.0);
        for (goal, number) in warps.zip(1..) {
            assert_eq!(proof(&stage, &format!("warp-{number}.replay")).1.goal, Some(goal), "{}", stage.name);
        }
    }
}

#[test]
fn the_campaign_is_a_hundred_different_stages_each_with_medals_and_a_picture() {
    let stages = campaign();
    assert_eq!(stages.iter().map(Stage::fingerprint).collect::<BTreeSet<_>>().len(), 100);
    assert_eq!(stages.iter().filter_map(|stage| stage.id.as_ref()).collect::<BTreeSet<_>>().len(), 100);
    for stage in &stages {
        assert!(stage.medals.is_some(), "{} has no medals", stage.name);
        assert!(stage.path.with_extension("jpg").is_file(), "{} has no picture: run tools/campaign.py", stage.name);
    }
}

fn arcade_course(name: &str) -> Course {
    Course::load(&Disk, &repository().join(format!("stages/arcade/{name}.toml"))).unwrap()
}

#[test]
fn the_arcade_courses_cross_the_worlds_and_share_out_their_stages() {
    let stages = stages_of(WORLDS);
    let all: Vec<_> = stages.iter().map(|stage| stage.path.clone()).collect();
    assert_eq!(arcade_course("4-grand-tour").stages, all);
    let graded = ["1-beginner", "2-advanced", "3-expert"].map(arcade_course);
    let mut listed: Vec<_> = graded.iter().flat_map(|course| course.stages.clone()).collect();
    listed.sort_by_key(|path| all.iter().position(|own| own == path));
    assert_eq!(listed, all);

    for course in graded.into_iter().chain([arcade_course("4-grand-tour")]) {
        let worlds: BTreeSet<_> = course.stages.iter().map(|path| path.parent()).collect();
        assert_eq!(worlds.len(), WORLDS.len(), "{}", course.name);
        // Each course has a warp, and each warp has room to skip all the stages that it pays for.
        let mut warps = 0;
        for (index, path) in course.stages.iter().enumerate() {
            let stage = stages.iter().find(|stage| stage.path == *path).unwrap();
            let warp = stage.goals().map(|goal| stage.objects[goal].get("goal").unwrap().number("warp") as usize).max();
            if let Some(warp @ 2..) = warp {
                assert!(index + warp < course.stages.len(), "{} in {}", stage.name, course.name);
                warps += 1;
            }
        }
        assert!(warps > 0, "{}", course.name);
    }
}

#[test]
fn every_arcade_course_but_master_deals_bonus_stages_and_each_of_those_is_dealt() {
    let graded = ["1-beginner", "2-advanced", "3-expert", "4-grand-tour"].map(arcade_course);
    let mut dealt = BTreeSet::new();
    for course in graded.into_iter().chain(WORLDS.map(course_in)) {
        let deals = (course.stages.len() - 1) / course.bonus_every;
        assert!((1..=deals).contains(&course.bonus.len()), "{}", course.name);
        dealt.extend(course.bonus);
    }
    assert_eq!(dealt, course_in(BONUS).stages.into_iter().collect());
    for stage in stages_of([BONUS]) {
        assert_eq!(stage.top_score(), 50, "{}", stage.name);
        assert!(stage.time_limit.is_some_and(|limit| limit <= 40.0), "{}", stage.name);
    }
}

#[test]
fn a_replay_of_each_retired_stage_still_verifies_with_no_stage_named() {
    let home = Sandbox::new();
    let present: BTreeSet<_> = campaign().iter().map(Stage::fingerprint).collect();
    for stage in stages_in("assets/retired") {
        assert!(!present.contains(&stage.fingerprint()), "{} has not changed", stage.name);
        let name = stage.path.with_extension("replay");
        let kept = repository().join("tests/formats/retired").join(name.file_name().unwrap());
        home.write("old.replay", std::fs::read(kept).unwrap());
        assert_eq!(home.run("verify old.replay --json").json()["outcome"], "goal", "{}", stage.name);
    }
}

#[test]
fn every_mechanic_carries_at_least_two_stages() {
    let mut stages = campaign();
    for _ in 0..stages.len() {
        stages.rotate_left(1);
        assert_eq!(missing_mechanics(&stages[1..]), [""; 0], "only {} has these", stages[0].name);
    }
}

#[test]
fn a_proof_meets_everything_on_its_stages_route() {
    for stage in campaign() {
        assert_eq!(first_missed(&stage, proof(&stage, "replay").0, &stage.route), None, "{}", stage.name);
    }
}

#[test]
fn each_medal_has_a_ghost_that_a_thumb_steers_and_that_only_just_earns_it() {
    for stage in campaign() {
        proof(&stage, "brisk.replay");
        let (author, ending) = proof(&stage, "author.replay");
        assert!(ending.warp == 1 && ending.time <= stage.author_time.unwrap(), "{}", stage.name);
        assert_steered_by_a_thumb(&stage, &author);
        let mut better_medal = stage.author_time.unwrap();
        for (kind, seconds) in ["gold", "silver", "bronze"].into_iter().zip(stage.medals.unwrap()) {
            let (ghost, Ending { time, warp, .. }) = proof(&stage, &format!("{kind}.replay"));
            assert!(warp == 1 && time <= seconds, "{} has {kind} in {time}", stage.name);
            assert_steered_by_a_thumb(&stage, &ghost);
            if !UNPACED_GHOSTS.contains(&(stage.name.as_str(), kind)) {
                let is_punctual = ghost_window(seconds, None).contains(&time) && time > better_medal;
                assert!(is_punctual, "{} has {kind} in {time}", stage.name);
                assert_never_waits_at_the_line(&ghost);
            }
            better_medal = seconds;
        }
    }
}

#[test]
fn a_held_key_wins_only_in_the_first_two_worlds_and_earns_no_gold_and_no_silver_after_the_first_stage() {
    let mut won = Vec::new();
    for (index, stage) in campaign().iter().enumerate() {
        let Some(held) = held_key_wins(stage, None).first().map(|run| run.header.time) else { continue };
        let [gold, silver, _] = stage.medals.unwrap();
        assert!(held > gold && (held > silver || index == 0), "a held key wins {} in {held} s", stage.name);
        assert!(index < 20, "a held key wins {}", stage.name);
        won.push(stage.name.clone());
    }
    assert!(won.len() <= 3 && won[0] == "Pass the Butter", "{won:?}");
}

#[test]
fn the_medals_follow_the_rule() {
    for (index, stage) in campaign().iter().enumerate() {
        let time = |extension| Replay::read(&stage.path.with_extension(extension)).unwrap().header.time;
        let mut yardsticks = Yardsticks::new(time("author.replay"), time("brisk.replay"), time("replay"));
        yardsticks.time_limit = stage.time_limit;
        yardsticks.gold_bar = held_key_wins(stage, None).first().map(|run| run.header.time);
        yardsticks.silver_bar = yardsticks.gold_bar.filter(|_| index > 0);
        let medals = yardsticks.medals();
        let expected = (Some(medals.author), Some([medals.gold, medals.silver, medals.bronze]));
        assert_eq!((stage.author_time, stage.medals), expected, "{}: run `tools/campaign.py medals`", stage.name);
    }
}
