//! What sets apart the stages that are each one object: no road, a machine, a shortcut, a mechanic in the lead.

use std::collections::BTreeSet;

use tiltway::source::Value;
use tiltway::stage::{BodyKind, Stage};

use super::{BONUS, MASTER, campaign, first_missed, proof, stages_of};
use crate::common::{missing_mechanics, states};

const FOLDERS: [&str; 5] = ["2b-pond", "4b-foundry", "6-fair", MASTER, BONUS];
/// A stage has a road if its steady proof rolls further than this on tracks, in metres.
const LONGEST_APRON: f64 = 15.0;
const LONGEST_FILE_LINES: usize = 180;
/// Each is a key, an action or an event of a rule.
const SWITCH_FEATURES: [&str; 6] = ["toggle", "speed", "once", "restart", "if", "release"];

fn text_of(stage: &Stage) -> String {
    std::fs::read_to_string(&stage.path).unwrap()
}

fn meta(stage: &Stage, key: &str) -> Option<toml::Value> {
    let file: toml::Table = text_of(stage).parse().unwrap();
    file.get("meta")?.get(key).cloned()
}

fn metres_on_tracks(stage: &Stage) -> f64 {
    let run = states(stage, proof(stage, "replay").0.inputs);
    let is_track = |object: usize| !stage.objects[object].marks.is_empty();
    let rolling = run.windows(2).filter(|pair| pair[1].contact().is_some_and(|contact| is_track(contact.object)));
    rolling.map(|pair| pair[0].position().distance(pair[1].position())).sum()
}

fn uses(stage: &Stage, feature: &str) -> bool {
    let mut rules = stage.objects.iter().filter_map(|object| object.get("on")).flat_map(Value::as_list);
    match feature {
        "toggle" => rules.any(|rule| rule.text("action") == feature),
        "release" => rules.any(|rule| rule.text("when") == feature),
        "once" | "restart" => rules.any(|rule| rule.flag(feature)),
        "speed" => rules.any(|rule| rule.get(feature).and_then(Value::as_number).is_some_and(|speed| speed != 1.0)),
        "if" => rules.any(|rule| rule.has(feature)),
        _ => stage.objects.iter().any(|object| object.get(feature).is_some()),
    }
}

#[test]
fn at_least_thirty_have_no_road() {
    let roadless = stages_of(FOLDERS).iter().filter(|stage| metres_on_tracks(stage) <= LONGEST_APRON).count();
    assert!(roadless >= 30, "{roadless}");
}

#[test]
fn at_least_twenty_are_machines() {
    let mut machines = stages_of(FOLDERS);
    machines.retain(|stage| meta(stage, "machine") == Some(true.into()));
    for stage in &machines {
        assert!(stage.objects.iter().any(|object| object.moves && object.body == BodyKind::Hard), "{}", stage.name);
    }
    assert!(machines.len() >= 20, "{}", machines.len());
}

#[test]
fn at_least_twenty_have_a_shortcut_and_each_saves_a_quarter_by_leaving_the_route() {
    assert!(stages_of(FOLDERS).iter().filter(|stage| !stage.shortcut.is_empty()).count() >= 20);
    for stage in campaign().iter().filter(|stage| !stage.shortcut.is_empty()) {
        let (run, ending) = proof(stage, "shortcut.replay");
        let brisk = proof(stage, "brisk.replay").1.time;
        assert!(ending.warp == 1 && ending.time <= 0.75 * brisk, "{}: {} s against {brisk} s", stage.name, ending.time);
        assert_eq!(first_missed(stage, run.clone(), &stage.shortcut), None, "{}", stage.name);
        assert!(first_missed(stage, run, &stage.route).is_some(), "{} keeps to its route", stage.name);
    }
}

#[test]
fn every_mechanic_and_every_feature_of_a_switch_stars_in_one() {
    let mut starring = BTreeSet::new();
    for stage in stages_of(FOLDERS) {
        let stars: Vec<String> = meta(&stage, "stars").map_or(Vec::new(), |stars| stars.try_into().unwrap());
        for star in stars {
            assert!(uses(&stage, &star), "{} has no {star}", stage.name);
            starring.insert(star);
        }
    }
    let mut missing = missing_mechanics(&[]);
    missing.extend(SWITCH_FEATURES);
    missing.retain(|key| !starring.contains(*key));
    assert_eq!(missing, [""; 0]);
}

#[test]
fn each_file_is_short_and_begins_with_its_idea() {
    for stage in stages_of(FOLDERS) {
        let text = text_of(&stage);
        assert!(text.starts_with("# ") && text.lines().count() <= LONGEST_FILE_LINES, "{}", stage.name);
    }
}
