//! The table of simulated clear rates, which `tools/campaign.py table` measures, against the courses.

use super::{MASTER, folders, stages_of};
use crate::common::repository;

/// The simulated novice's mean on the first world may not fall below this, in percent.
const FIRST_WORLD_NOVICE: u32 = 89;

/// Each stage's name, with the novice's, the regular's and the expert's rates in percent.
fn table() -> Vec<(String, [u32; 3])> {
    let page = std::fs::read_to_string(repository().join("docs/campaign.md")).unwrap();
    let row = |line: &str| {
        let cells: Vec<_> = line.strip_prefix("| ")?.split(" | ").collect();
        let (_, name) = cells[0].split_once(". ")?;
        let rate = |column: usize| cells.get(column)?.strip_suffix('%')?.parse().ok();
        Some((name.to_owned(), [rate(1)?, rate(2)?, rate(3)?]))
    };
    page.lines().filter_map(row).collect()
}

#[test]
fn each_course_is_in_the_order_of_its_rates_and_the_expert_can_clear_it() {
    let table = table();
    assert_eq!(table.len(), 100);
    for (folder, rows) in folders().zip(table.chunks(10)) {
        assert!(rows.is_sorted_by(|earlier, later| earlier.1 >= later.1), "{folder}");
        let least = if folder == MASTER { 1 } else { 50 };
        for (stage, (name, [_, _, expert])) in stages_of([folder]).iter().zip(rows) {
            assert_eq!(stage.name, *name);
            assert!(*expert >= least, "{name}");
        }
    }
}

#[test]
fn the_first_world_is_easy_for_the_novice() {
    let sum: u32 = table()[..10].iter().map(|(_, [novice, ..])| novice).sum();
    assert!(sum >= 10 * FIRST_WORLD_NOVICE, "{sum}");
}
