//! What records of earlier formats had won and opened, by the tables of the releases that wrote them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{MedalTimes, Progress, Records};

const FORMAT_1_MEDALS: &str = include_str!("format_1_medals.toml");
const FORMAT_2_ORDER: &str = include_str!("format_2_order.toml");
/// How many stages of a world those releases opened beyond the number cleared.
const FORMAT_2_OPEN_AHEAD: usize = 3;

#[derive(Deserialize)]
struct Order {
    worlds: Vec<Vec<String>>,
}

/// Stores the medals that the times of a file of format 1 had won on the built-in stages.
pub(super) fn award_medals_of_format_1(records: &mut Records) {
    let stages: BTreeMap<String, MedalTimes> = toml::from_str(FORMAT_1_MEDALS).expect("a test reads this table");
    for (key, times) in stages {
        let medal = records.all(&key).iter().filter_map(|record| times.won_by(record.time)).max();
        records.award(&key, Progress { medal, ..Progress::default() });
    }
}

/// The keys of the built-in stages that a file of format 1 or 2 had opened and not cleared.
pub(super) fn open_stages_of_format_2(records: &Records) -> Vec<String> {
    let order: Order = toml::from_str(FORMAT_2_ORDER).expect("a test reads this table");
    let mut open = Vec::new();
    let mut is_world_open = true;
    for world in order.worlds {
        let cleared = world.iter().filter(|key| records.is_cleared(key)).count();
        if is_world_open {
            let reached = world.iter().take(cleared + FORMAT_2_OPEN_AHEAD);
            open.extend(reached.filter(|key| !records.is_cleared(key)).cloned());
        }
        is_world_open = cleared >= world.len().div_ceil(2);
    }
    open
}
