//! Stages that use every part of the format, with awkward values put in at random. None may panic or hang.

use tiltway::math::{DVec2, Random};
use tiltway::stage::edit::{Address, Data, Document};

use crate::common::{hold, load, repository};

const STAGES: [&str; 6] = [
    "stages/gallery/maze.toml",
    "stages/gallery/wires.toml",
    "stages/gallery/machines.toml",
    "stages/gallery/pinball.toml",
    "stages/gallery/puzzle.toml",
    "tests/formats/stage-1-joined.toml",
];
const NUMBERS: [f64; 9] = [0.0, -1.0, 1.0, 2.0, 0.001, 1e-9, 90.0, 360.0, 1e9];
const ARITHMETIC: [&str; 7] = ["copy", "row - column", "1 / 0", "end", "end / 2", "-end", "10 ^ 300"];

/// The address of each number and each text.
fn leaves(data: &Data, address: &Address, found: &mut Vec<(Address, Data)>) {
    match data {
        Data::Table(entries) => {
            for (key, value) in entries {
                leaves(value, &address.key(key), found);
            }
        }
        Data::List(items) => {
            for (index, item) in items.iter().enumerate() {
                leaves(item, &address.item(index), found);
            }
        }
        _ => found.push((address.clone(), data.clone())),
    }
}

#[test]
fn a_stage_with_awkward_values_is_played_or_refused_at_a_line() {
    let mut random = Random::new(2);
    let mut played = 0;
    for path in STAGES {
        let original = std::fs::read(repository().join(path)).unwrap();
        let mut document = Document::from_bytes(&original).unwrap();
        let mut values = Vec::new();
        leaves(document.data(), &Address::TOP, &mut values);
        for _ in 0..60 {
            for _ in 0..=random.below(2) {
                let new = match random.below(4) {
                    0 => ARITHMETIC[random.below(ARITHMETIC.len())].into(),
                    1 => values[random.below(values.len())].1.clone(),
                    _ => NUMBERS[random.below(NUMBERS.len())].into(),
                };
                document.set(&values[random.below(values.len())].0, &new).unwrap();
            }
            match load(&[("test.toml", document.text().as_bytes())]) {
                Ok(stage) => {
                    let states = hold(&stage, DVec2::Y, 0.25);
                    assert!(states.iter().all(|state| state.position().is_finite()), "{}", document.text());
                    played += 1;
                }
                Err(problems) => assert!(problems.0.iter().all(|problem| problem.line > 0), "{problems}"),
            }
            document.abandon();
        }
    }
    assert!(played > 50, "{played}");
}
