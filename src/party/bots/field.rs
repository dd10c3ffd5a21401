//! From every cell of the grid, how far it is to one waymark and which way to roll.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::Grid;
use super::level;
use crate::math::DVec3;

/// A way points at the cell that is this many further on, which smooths out the grid.
const LOOK_AHEAD: usize = 4;
/// What a metre costs more at the very edge of the ground. It falls with the square of the clearance.
const EDGE_COST: f64 = 2.0;

/// For each cell. It has `None` where there is no way.
pub(super) struct Field(Vec<Option<Way>>);

#[derive(Clone, Copy)]
pub(super) struct Way {
    /// In metres, with those near an edge counting for more.
    pub distance: f64,
    /// Level, and of length 1 but at the waymark itself.
    pub direction: DVec3,
}

impl Field {
    /// Dijkstra's search, back from the cells that are at the waymark.
    pub fn towards(grid: &Grid, ends: impl Iterator<Item = usize>) -> Self {
        let cells = &grid.cells;
        let mut ways = vec![None; cells.len()];
        let mut next = vec![0; cells.len()];
        // An `f64` that is not negative sorts as its bits do.
        let mut open: BinaryHeap<_> = ends.map(|end| Reverse((0.0_f64.to_bits(), end, end))).collect();
        while let Some(Reverse((bits, cell, onward))) = open.pop() {
            if ways[cell].is_some() {
                continue;
            }
            let distance = f64::from_bits(bits);
            next[cell] = onward;
            let ahead = (0..LOOK_AHEAD).fold(cell, |cell, _| next[cell]);
            let direction = level(cells[ahead].centre - cells[cell].centre).normalize_or_zero();
            ways[cell] = Some(Way { distance, direction });
            let room = 1.0 + f64::from(cells[cell].clearance);
            for from in cells[cell].incoming.iter().map(|&from| from as usize).filter(|&from| ways[from].is_none()) {
                let cost = cells[from].centre.distance(cells[cell].centre) * (1.0 + EDGE_COST / (room * room));
                open.push(Reverse(((distance + cost).to_bits(), from, cell)));
            }
        }
        Self(ways)
    }

    #[inline]
    pub fn way_from(&self, cell: usize) -> Option<Way> {
        self.0[cell]
    }
}
