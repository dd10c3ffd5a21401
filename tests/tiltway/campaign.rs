//! The shipped stages and their proofs.

use std::collections::BTreeSet;

use tiltway::course::Course;
use tiltway::math::DVec2;
use tiltway::replay::Replay;
use tiltway::sim::{Ending, Input, Outcome};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use crate::common::{missing_mechanics, repository, stages_in, states};

const WORLDS: [&str; 5] = ["1-breakfast", "2-harbour", "3-amber", "4-polar", "5-atlas"];
/// The mechanics that the campaign teaches. A newer one is not put in its stages, since that would void their records.
const MECHANICS: [&str; 16] = [
    "goal",
    "surface",
    "conveyor",
    "spring",
    "bumper",
    "sticky",
    "quicksand",
    "seesaw",
    "gravity_floor",
    "gravity_volume",
    "wind",
    "fall_out",
    "pickup",
    "wormhole",
    "checkpoint",
    "prop",
];

fn campaign() -> Vec<Stage> {
    let stages_of = |world| {
        let course = Course::load(&Disk, &repository().join(format!("stages/{world}/course.toml"))).unwrap();
        assert_eq!(course.stages.len(), 10, "{world}");
        course.stages.into_iter().map(|path| Stage::load(&Disk, &path).unwrap())
    };
    WORLDS.into_iter().flat_map(stages_of).collect()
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
fn the_campaign_is_fifty_different_stages_each_with_medals_and_a_picture() {
    let stages = campaign();
    assert_eq!(stages.iter().map(Stage::fingerprint).collect::<BTreeSet<_>>().len(), 50);
    assert_eq!(stages.iter().filter_map(|stage| stage.id.as_ref()).collect::<BTreeSet<_>>().len(), 50);
    for stage in &stages {
        assert!(stage.medals.is_some(), "{} has no medals", stage.name);
        assert!(stage.path.with_extension("jpg").is_file(), "{} has no picture: run tools/campaign.py", stage.name);
    }
}

fn arcade_course(name: &str) -> Course {
    Course::load(&Disk, &repository().join(format!("stages/arcade/{name}.toml"))).unwrap()
}

#[test]
fn the_arcade_courses_cross_the_worlds_and_share_out_the_campaign() {
    let stages = campaign();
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
fn every_mechanic_of_the_campaign_carries_at_least_two_stages() {
    let mut stages = campaign();
    for _ in 0..stages.len() {
        stages.rotate_left(1);
        let mut missing = missing_mechanics(&stages[1..]);
        missing.retain(|key| MECHANICS.contains(key));
        assert_eq!(missing, [""; 0], "only {} has these", stages[0].name);
    }
}

#[test]
fn a_proof_meets_everything_on_its_stages_route() {
    for stage in campaign() {
        let run = states(&stage, proof(&stage, "replay").0.inputs);
        let touched: BTreeSet<_> = run.iter().flat_map(|state| state.events()).map(|event| event.object).collect();
        let ancestors = |&object| std::iter::successors(Some(object), |&object: &usize| stage.objects[object].parent);
        let met: BTreeSet<_> = touched.iter().flat_map(ancestors).collect();
        let solid = stage.route.iter().filter(|&&object| stage.objects[object].body != tiltway::stage::BodyKind::None);
        for object in solid {
            assert!(met.contains(object), "{} misses {:?}", stage.name, stage.objects[*object].id);
        }
    }
}

#[test]
fn holding_forward_wins_at_most_five() {
    let wins = |stage: &&Stage| {
        let held = std::iter::repeat_n(Input::new(DVec2::Y, 0.0), 60 * 120);
        Replay::of_inputs(stage, held, Default::default()).header.outcome == Some(Outcome::Goal)
    };
    let won: Vec<_> = campaign().iter().filter(wins).map(|stage| stage.name.clone()).collect();
    assert!(won.len() <= 5, "{won:?}");
}
