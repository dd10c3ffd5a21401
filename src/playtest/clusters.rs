//! Gathers falls that happened near each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Fall;
use super::attempt::rounded;
use crate::math::DVec3;

/// Falls are counted in cubes of this many metres. A cluster is the busiest cube left and those round it.
const CELL: f64 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    pub position: DVec3,
    pub falls: usize,
    /// How many people fell here.
    pub testers: usize,
    /// The id of what most of them last touched.
    pub object: Option<String>,
}

/// Each fall comes with its tester's id. The largest cluster is first.
pub(super) fn clusters(falls: &[(&Fall, &str)]) -> Vec<Cluster> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for &fall in falls {
        cells.entry((fall.0.position / CELL).round().as_ivec3().to_array()).or_default().push(fall);
    }
    let weight = |cell| around(cell).filter_map(|near| cells.get(&near)).map(Vec::len).sum::<usize>();
    let mut seeds: Vec<_> = cells.iter().map(|(&cell, own)| (Reverse((weight(cell), own.len())), cell)).collect();
    seeds.sort_unstable();
    let mut clusters = Vec::new();
    for (_, seed) in seeds {
        if cells.contains_key(&seed) {
            let members: Vec<_> = around(seed).filter_map(|near| cells.remove(&near)).flatten().collect();
            clusters.push(Cluster::of(&members));
        }
    }
    clusters.sort_by_key(|cluster| Reverse(cluster.falls));
    clusters
}

fn around([x, y, z]: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (0..27).map(move |k| [x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1])
}

impl Cluster {
    fn of(members: &[(&Fall, &str)]) -> Self {
        let mut touched = BTreeMap::<_, usize>::new();
        members.iter().for_each(|(fall, _)| *touched.entry(&fall.object).or_default() += 1);
        Self {
            position: rounded(members.iter().map(|(fall, _)| fall.position).sum::<DVec3>() / members.len() as f64),
            falls: members.len(),
            testers: members.iter().map(|(_, tester)| tester).collect::<BTreeSet<_>>().len(),
            object: touched.into_iter().max_by_key(|&(_, count)| count).and_then(|(object, _)| object.clone()),
        }
    }
}
