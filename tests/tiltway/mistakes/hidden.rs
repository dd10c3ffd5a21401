//! What is never shown is warned of.

use crate::common::*;

const SHOW_AT_START: &str = "on = [{ when = 'start', action = 'show', group = 'g' }]";

/// The warnings of a stage that has a goal and these objects.
fn warnings(objects: &[&str]) -> Vec<String> {
    let stage = throw([0.0, 50.0, 0.0], STILL, "", &[objects, &["goal.model = 'pad'"]].concat());
    stage.warnings.0.into_iter().map(|warning| warning.message).collect()
}

/// A hidden member of one group, which shows another when it is collected.
fn coin(id: &str, group: &str, shows: &str) -> String {
    let rule = format!("{{ when = 'collect', action = 'show', group = '{shows}' }}");
    format!("id = '{id}', pickup = {{}}, hidden = true, group = '{group}', on = [{rule}]")
}

#[test]
fn a_hidden_object_that_no_rule_shows_is_named_once_for_all_its_copies() {
    let found = warnings(&["id = 'coin', pickup = {}, hidden = true, repeat.count = 9"]);
    assert_eq!(found, ["`coin.0` is hidden, and nothing ever shows it"]);
    let found = warnings(&["id = 'door', group = 'g'", &SHOW_AT_START.replace("show", "hide")]);
    assert_eq!(found, ["`door` is hidden, and nothing ever shows it"]);
}

#[test]
fn rules_are_followed_from_what_is_there() {
    let coins = [coin("b", "h", "g"), coin("a", "g", "h")];
    assert_eq!(warnings(&[&coins[0], &coins[1]]).len(), 2);
    assert_eq!(warnings(&[&coins[0], &coins[1], SHOW_AT_START]), [""; 0]);
}

#[test]
fn what_is_under_a_hidden_parent_is_named_if_it_matters() {
    let found = warnings(&[
        "id = 'room', hidden = true",
        "id = 'wall', parent = 'room', shape.sphere = 1",
        "id = 'finish', parent = 'room', goal = {}",
        "id = 'key', parent = 'wall', hidden = true, group = 'g'",
        SHOW_AT_START,
    ]);
    let expected = [
        "`room` is hidden, and nothing ever shows it",
        "`finish` is never shown, because its parent, `room`, never is",
        "`key` is never shown, because its parent, `wall`, never is",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_score_or_an_exit_that_is_out_of_reach_is_named() {
    let with_score = |goal| warnings(&[goal, "pickup.value = 2", "pickup = {}, hidden = true"]);
    assert_eq!(with_score("goal.score = 2").len(), 1);
    assert_eq!(
        with_score("goal.score = 3")[0],
        "this goal needs a score of 3, but the pickups that appear add up to 2"
    );
    let found = warnings(&["id = 'in', wormhole.to = 'out'", "id = 'out', wormhole.to = 'in', hidden = true"]);
    assert_eq!(found[0], "`in` leads nowhere, because its exit, `out`, is never shown");
}
