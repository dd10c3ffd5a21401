//! The ground that a ball can roll to from the starts, as cells a metre apart. It is found by casting rays, so a stage
//! needs no path of its designer's.

use std::collections::VecDeque;

use crate::math::DVec3;
use crate::physics::{BALL_RADIUS, Meter, Space};
use crate::scene::Poses;
use crate::sim::State;
use crate::stage::Stage;

/// Columns reach this many metres each way from the stage's start.
const REACH: i32 = 256;
const SIDE: usize = 2 * REACH as usize;
/// These bound the time that a survey takes.
const MOST_CELLS: usize = 30_000;
const MOST_WORK: u64 = 40_000_000;
/// Metres above and below one cell's floor between which its neighbour's is looked for.
const ABOVE: f64 = 1.3;
const BELOW: f64 = 4.0;
/// Metres below a start within which its floor is looked for.
const BELOW_A_START: f64 = 30.0;
/// The cosine of the steepest floor.
const STEEPEST: f64 = 0.7;
/// Metres by which a neighbour may be higher than the slopes explain. More is a step, which a ball cannot climb.
const HIGHEST_STEP: f64 = 0.15;
/// Floors in one column that are nearer than this, in metres, are one.
const ONE_FLOOR: f64 = 0.6;
/// Metres by which a ball on a cell may overlap a wall, since it need not pass the cell's very middle.
const SQUEEZE: f64 = 0.15;
const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

pub(super) struct Grid {
    pub cells: Vec<Cell>,
    /// The column of the stage's start.
    origin: [i32; 2],
    /// For each column, one more than the index of its first cell, or 0.
    columns: Vec<u32>,
}

pub(super) struct Cell {
    /// Of a ball that rests there.
    pub centre: DVec3,
    pub normal: DVec3,
    /// The cells that a ball can roll here from.
    pub incoming: Vec<u32>,
    /// How many cells it is from the nearest that lacks a neighbour.
    pub clearance: u32,
    /// Whether a ball that left the ground here would fall, and not meet a wall.
    pub is_by_drop: bool,
    /// The next cell of its column.
    next: Option<u32>,
}

/// What is beside a cell.
enum Beside {
    Floor { centre: DVec3, normal: DVec3 },
    Wall,
    Drop,
}

impl Grid {
    pub fn of(stage: &Stage) -> Self {
        let start = State::new(stage);
        let mut poses = Poses::new(&stage.scene);
        let mut meter = Meter::allowing(MOST_WORK);
        let mut space = stage.space(&start.world.timeline, &mut poses, &mut meter);
        let origin = column_of(stage.start.position);
        let mut grid = Self { cells: Vec::new(), origin, columns: vec![0; SIDE * SIDE] };
        for start in stage.party.starts.iter().chain([&stage.start]) {
            let [x, z] = column_of(start.position);
            let top = DVec3::new(x.into(), start.position.y, z.into());
            if let Some((centre, normal)) = floor_under(&mut space, top, BELOW_A_START) {
                grid.cell_for(centre, normal);
            }
        }
        let mut index = 0;
        while index < grid.cells.len() && !space.meter.is_exhausted() {
            grid.link_neighbours(&mut space, index);
            index += 1;
        }
        grid.spread_clearance();
        grid
    }

    /// The cell of a point's column whose height is nearest, within `reach` metres.
    #[inline]
    pub fn cell_at(&self, point: DVec3, reach: f64) -> Option<usize> {
        let first = self.columns[self.slot_of(point)?].checked_sub(1);
        let mut nearest = None;
        let mut least = reach;
        for cell in std::iter::successors(first, |&cell| self.cells[cell as usize].next) {
            let height = (self.cells[cell as usize].centre.y - point.y).abs();
            if height < least {
                least = height;
                nearest = Some(cell as usize);
            }
        }
        nearest
    }

    /// The cells within so many columns of a point, and within `reach` metres of its height.
    pub fn cells_round(&self, point: DVec3, columns: i32, reach: f64) -> impl Iterator<Item = usize> {
        let offsets = (-columns..=columns).flat_map(move |x| (-columns..=columns).map(move |z| [x, z]));
        offsets.filter_map(move |[x, z]| self.cell_at(point + DVec3::new(x.into(), 0.0, z.into()), reach))
    }

    #[inline]
    fn slot_of(&self, point: DVec3) -> Option<usize> {
        let column = column_of(point);
        let [x, z] = [0, 1].map(|axis| column[axis].saturating_sub(self.origin[axis]).saturating_add(REACH) as usize);
        (x < SIDE && z < SIDE).then(|| x * SIDE + z)
    }

    /// The cell that is there, or else a new one.
    fn cell_for(&mut self, centre: DVec3, normal: DVec3) -> Option<usize> {
        if let Some(known) = self.cell_at(centre, ONE_FLOOR) {
            return Some(known);
        }
        let slot = self.slot_of(centre).filter(|_| self.cells.len() < MOST_CELLS)?;
        let next = self.columns[slot].checked_sub(1);
        self.cells.push(Cell { centre, normal, incoming: Vec::new(), clearance: u32::MAX, is_by_drop: false, next });
        self.columns[slot] = self.cells.len() as u32;
        Some(self.cells.len() - 1)
    }

    fn link_neighbours(&mut self, space: &mut Space, index: usize) {
        for [x, z] in NEIGHBOURS {
            let beside = look_beside(space, &self.cells[index], DVec3::new(x.into(), 0.0, z.into()));
            let neighbour = match beside {
                Beside::Floor { centre, normal } => self.cell_for(centre, normal),
                Beside::Wall | Beside::Drop => None,
            };
            self.cells[index].is_by_drop |= matches!(beside, Beside::Drop);
            match neighbour {
                Some(neighbour) => self.cells[neighbour].incoming.push(index as u32),
                None => self.cells[index].clearance = 0,
            }
        }
    }

    fn spread_clearance(&mut self) {
        let mut waiting: VecDeque<_> = (0..self.cells.len()).filter(|&cell| self.cells[cell].clearance == 0).collect();
        while let Some(cell) = waiting.pop_front() {
            for link in 0..self.cells[cell].incoming.len() {
                let neighbour = self.cells[cell].incoming[link] as usize;
                if self.cells[neighbour].clearance == u32::MAX {
                    self.cells[neighbour].clearance = self.cells[cell].clearance + 1;
                    waiting.push_back(neighbour);
                }
            }
        }
    }
}

#[inline]
fn column_of(point: DVec3) -> [i32; 2] {
    // A cast is far quicker than `round`, and rounds down once the number has been made positive.
    const SHIFT: i32 = 1 << 20;
    [point.x, point.z].map(|along| ((along + 0.5 + f64::from(SHIFT)) as i32).saturating_sub(SHIFT))
}

/// The centre of a ball on the first floor beneath a point, and its normal. What moves is a floor only over nothing.
fn floor_under(space: &mut Space, top: DVec3, depth: f64) -> Option<(DVec3, DVec3)> {
    let line = DVec3::NEG_Y * depth;
    let is_still = still_in(space);
    let any = space.cast_ray(1.0, top, line, |_| true)?;
    let still = if is_still(any.body) { Some(any) } else { space.cast_ray(1.0, top, line, is_still) };
    let hit = still.filter(|still| (still.along - any.along) * depth < ABOVE).unwrap_or(any);
    Some((top + line * hit.along + DVec3::Y * (BALL_RADIUS / hit.normal.y.max(STEEPEST)), hit.normal))
}

/// Whether a body never moves. One that does is not a wall, since it will be elsewhere later.
fn still_in<'a>(space: &Space<'a>) -> impl Fn(usize) -> bool + Copy + use<'a> {
    let Space { service, scene, .. } = *space;
    move |body| !scene.moves(service.bodies[body].owner)
}

fn look_beside(space: &mut Space, cell: &Cell, step: DVec3) -> Beside {
    let is_still = still_in(space);
    let top = cell.centre + step + DVec3::Y * (ABOVE - BALL_RADIUS);
    let Some((centre, normal)) = floor_under(space, top, ABOVE + BELOW) else {
        let is_railed = space.nearest(cell.centre + step / 2.0 + DVec3::Y * SQUEEZE, BALL_RADIUS, is_still).is_some();
        return if is_railed { Beside::Wall } else { Beside::Drop };
    };
    let rise_on = |normal: DVec3| -normal.dot(step) / normal.y;
    let rise = centre.y - cell.centre.y;
    if normal.y < STEEPEST || rise > rise_on(cell.normal).max(rise_on(normal)) + HIGHEST_STEP {
        return Beside::Wall;
    }
    let way = centre.with_y(centre.y.max(cell.centre.y)) - cell.centre;
    let is_barred = space.cast_ray(1.0, cell.centre, way, is_still).is_some();
    if is_barred || space.nearest(centre, BALL_RADIUS - SQUEEZE, is_still).is_some() {
        return Beside::Wall;
    }
    Beside::Floor { centre, normal }
}
