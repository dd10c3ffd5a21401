//! Gathers falls that happened near each other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Fall;
use super::attempt::rounded;
use crate::math::DVec3;

/// Falls are counted in cubes of this many metres. A cluster is the busiest cube left and those round it.
const CELL: f64 = 2.0;

/// Falls that happened near each other.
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

#[derive(Clone, Copy)]
pub(super) struct TesterFall<'a> {
    pub fall: &'a Fall,
    pub tester_id: &'a str,
}

/// The largest cluster is first.
pub(super) fn clusters(falls: &[TesterFall]) -> Vec<Cluster> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for &member in falls {
        let cell = (member.fall.position / CELL).round().as_ivec3().to_array();
        cells.entry(cell).or_default().push(member);
    }
    let falls_around = |cell| around(cell).filter_map(|near| cells.get(&near)).map(Vec::len).sum::<usize>();
    let mut centres: Vec<_> = cells.keys().copied().collect();
    centres.sort_by_cached_key(|cell| Reverse((falls_around(*cell), cells[cell].len())));
    let mut clusters = Vec::new();
    for centre in centres {
        // A busier neighbour may have taken this cell already.
        if cells.contains_key(&centre) {
            let members: Vec<_> = around(centre).filter_map(|near| cells.remove(&near)).flatten().collect();
            clusters.push(Cluster::of(&members));
        }
    }
    clusters.sort_by_key(|cluster| Reverse(cluster.falls));
    clusters
}

/// A cell and its 26 neighbours.
fn around([x, y, z]: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (0..27).map(move |k| [x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1])
}

impl Cluster {
    fn of(members: &[TesterFall]) -> Self {
        let mut touched = BTreeMap::<_, usize>::new();
        for member in members {
            *touched.entry(&member.fall.object).or_default() += 1;
        }
        Self {
            position: rounded(members.iter().map(|member| member.fall.position).sum::<DVec3>() / members.len() as f64),
            falls: members.len(),
            testers: members.iter().map(|member| member.tester_id).collect::<BTreeSet<_>>().len(),
            object: touched.into_iter().max_by_key(|&(_, count)| count).and_then(|(object, _)| object.clone()),
        }
    }
}
