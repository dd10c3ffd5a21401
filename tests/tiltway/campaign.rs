//! The shipped stages and their proofs.

use std::collections::BTreeSet;

use tiltway::course::Course;
use tiltway::replay::Replay;
use tiltway::sim::{Ending, Outcome};
use tiltway::solver::{Yardsticks, ghost_window, held_key_wins};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use crate::common::{
    assert_never_waits_at_the_line, assert_steered_by_a_thumb, missing_mechanics, repository, stages_in, states,
};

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
fn each_medal_has_a_ghost_that_a_thumb_steers_and_that_only_just_earns_it() {
    for stage in campaign() {
        proof(&stage, "brisk.replay");
        let (author, ending) = proof(&stage, "author.replay");
        assert!(ending.warp == 1 && ending.time <= stage.author_time.unwrap(), "{}", stage.name);
        assert_steered_by_a_thumb(&stage, &author);
        let mut better_medal = stage.author_time.unwrap();
        for (kind, seconds) in ["gold", "silver", "bronze"].into_iter().zip(stage.medals.unwrap()) {
            let (ghost, Ending { time, warp, .. }) = proof(&stage, &format!("{kind}.replay"));
            assert!(
                warp == 1 && ghost_window(seconds, None).contains(&time) && time > better_medal,
                "{} has {kind} in {time}",
                stage.name
            );
            assert_steered_by_a_thumb(&stage, &ghost);
            assert_never_waits_at_the_line(&ghost);
            better_medal = seconds;
        }
    }
}

#[test]
fn a_held_key_wins_at_most_five_and_earns_no_gold_and_no_silver_after_the_first_stage() {
    let mut won = Vec::new();
    for (index, stage) in campaign().iter().enumerate() {
        let Some(held) = held_key_wins(stage, None).first().map(|run| run.header.time) else { continue };
        let [gold, silver, _] = stage.medals.unwrap();
        assert!(held > gold && (held > silver || index == 0), "a held key wins {} in {held} s", stage.name);
        won.push(stage.name.clone());
    }
    assert!(won.len() <= 5 && won[0] == "Pass the Butter", "{won:?}");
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
