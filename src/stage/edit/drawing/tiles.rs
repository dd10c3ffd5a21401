//! Paints a tile map.

use std::collections::BTreeSet;

use super::anchor::Anchor;
use super::growth::Growth;
use super::rows::{Cell, Rows};
use super::ties::{Fate, Ties};
use crate::math::{DVec2, DVec3};
use crate::physics::BALL_RADIUS;
use crate::scene::Frame;
use crate::stage::edit::grip::rounded;
use crate::stage::edit::{Address, Data, Document, Edited, Refusal};
use crate::stage::{Object, Stage, Tile};

/// How many cells beyond its edges one stroke can reach. Near the horizon, a slip of the mouse covers thousands.
const REACH: i32 = 24;

/// The tile map of one `[[object]]`, as the text has it and where the picture has it.
#[derive(Clone, Debug)]
pub struct TileMap {
    entry: usize,
    object: usize,
    frame: Frame,
    /// Of one tile. It has no height.
    tile_size: DVec3,
    rows: Rows,
    growth: Growth,
    anchor: Option<Anchor>,
    ties: Ties,
}

impl TileMap {
    /// `frame_of` says where any object now is. Gives `None` if the object is not a map.
    pub fn new(
        document: &Document,
        stage: &Stage,
        object: usize,
        mut frame_of: impl FnMut(usize) -> Frame,
    ) -> Option<Self> {
        let entry = stage.objects[object].entry;
        let rows = Rows::of(document.objects().get(entry)?.get("tiles")?);
        let tile_size = tile_size(&stage.objects[object])?;
        let frame = frame_of(object);
        let anchor = Anchor::of(&stage.objects[object], tile_size);
        let growth = Growth::new(stage, object, frame_of);
        Some(Self { entry, object, frame, tile_size, rows, growth, anchor, ties: Ties::new(stage, entry) })
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> Cell {
        self.rows.size()
    }

    pub fn symbol(&self, cell: Cell) -> Option<char> {
        self.rows.symbol(cell)
    }

    /// A point of the map's plane in the world. Whole columns and rows are the middles of cells.
    pub fn point(&self, column: f64, row: f64) -> DVec3 {
        self.frame.place.transform_point3(DVec3::new(column, 0.0, row) * self.tile_size)
    }

    pub fn middle(&self, cell: Cell) -> DVec3 {
        self.point(cell.column.into(), cell.row.into())
    }

    pub fn normal(&self) -> DVec3 {
        self.frame.turn.y_axis
    }

    /// The cell that a point is over, unless that is too far from the map.
    pub fn cell_at(&self, point: DVec3) -> Option<Cell> {
        let own = self.frame.place.inverse().transform_point3(point);
        let place = DVec2::new(own.x / self.tile_size.x, own.z / self.tile_size.z).round();
        let cell = Cell::new(place.x as i32, place.y as i32);
        let is_near = |at: i32, count: i32| (-REACH..count + REACH).contains(&at);
        (place.is_finite() && is_near(cell.column, self.size().column) && is_near(cell.row, self.size().row))
            .then_some(cell)
    }

    /// Puts a symbol in cells, which may be beyond the map's edges. Every other tile stays where it is in the world.
    /// A tile is spared if that would take away something that another key names. Gives how many were.
    pub fn paint(&self, document: &mut Document, cells: &[Cell], symbol: char) -> Edited<usize> {
        let has_own_id = self.in_legend(document, symbol, "id").is_some();
        let replaced = cells.iter().filter(|&&cell| self.symbol(cell).is_some_and(|old| old != symbol));
        let spared = self.spared(document, &Vec::from_iter(replaced.copied()), Fate::Replaced { has_own_id });
        let before = |of: fn(&Cell) -> i32| -cells.iter().map(of).fold(0, i32::min);
        let growth = Cell::new(before(|cell| cell.column), before(|cell| cell.row));
        let mut unpainted = self.rows.clone();
        unpainted.grow_before(growth);
        let mut rows = unpainted.clone();
        for &cell in cells.iter().filter(|cell| !spared.contains(cell)) {
            rows.put(cell + growth, Some(symbol));
        }
        document.attempt(|document| {
            rows.write(document, &self.address().key("rows"), growth.row as usize)?;
            self.hold_still(document, &unpainted, &rows)?;
            let own_shift = -DVec3::new(growth.column.into(), 0.0, growth.row.into()) * self.tile_size;
            self.growth.mend(document, growth, own_shift, self.frame.place.matrix3 * own_shift)?;
            Ok(spared.len())
        })
    }

    /// Empties cells, and drops their changes. A tile that another key or a rule needs is spared. Gives how many were.
    pub fn erase(&self, document: &mut Document, cells: &[Cell]) -> Edited<usize> {
        let filled: Vec<_> = cells.iter().copied().filter(|&cell| self.symbol(cell).is_some()).collect();
        let spared = self.spared(document, &filled, Fate::Erased);
        let mut rows = self.rows.clone();
        document.attempt(|document| {
            for &cell in filled.iter().filter(|cell| !spared.contains(cell)) {
                rows.put(cell, None);
                self.drop_change(document, cell)?;
            }
            rows.write(document, &self.address().key("rows"), 0)?;
            self.hold_still(document, &self.rows, &rows)?;
            Ok(spared.len())
        })
    }

    /// Starts the ball on a tile.
    pub fn start_on(&self, document: &mut Document, stage: &Stage, cell: Cell) -> Edited {
        self.symbol(cell).ok_or(Refusal::NoTile)?;
        let start = Address::TOP.key("start");
        document.attempt(|document| {
            let map = document.name(self.entry)?;
            let own_id = self.tile(stage, cell).and_then(|tile| tile.id.clone());
            let id = own_id.unwrap_or_else(|| format!("{map}.{}.{}", cell.column, cell.row));
            document.set(&start.key("on"), &Data::Text(id))?;
            document.set(&start.key("position"), &(DVec3::Y * BALL_RADIUS).into())
        })
    }

    /// Where the item of `tiles.change` for a cell is, if there is one.
    pub fn change(&self, document: &Document, cell: Cell) -> Option<Address> {
        find_change(document, self.entry, cell)
    }

    /// The same, but an item that changes nothing is added if there is none.
    pub fn open_change(&self, document: &mut Document, cell: Cell) -> Edited<Address> {
        self.symbol(cell).ok_or(Refusal::NoTile)?;
        open_change(document, self.entry, cell)
    }

    /// Adds to one tile's `position` or `rotation`. The change begins as a copy of the legend's, arithmetic and all.
    pub fn nudge(&self, document: &mut Document, stage: &Stage, cell: Cell, key: &str, by: DVec3) -> Edited {
        let loaded = self.tile(stage, cell).ok_or(Refusal::NoTile)?.keys.vector(key);
        let symbol = self.symbol(cell).ok_or(Refusal::NoTile)?;
        let in_legend = self.in_legend(document, symbol, key).cloned();
        document.attempt(|document| {
            let address = self.open_change(document, cell)?.key(key);
            if let Some(in_legend) = in_legend.filter(|_| document.data().at(&address).is_none()) {
                document.set(&address, &in_legend)?;
            }
            // The text may be a click ahead of the stage.
            let old = document.data().at(&address).and_then(Data::as_vector).unwrap_or(loaded);
            document.set_vector(&address, old, rounded(old, old + by))
        })
    }

    /// Makes a tile as the legend has it again.
    pub fn drop_change(&self, document: &mut Document, cell: Cell) -> Edited {
        let list = self.address().key("change");
        while let Some(change) = self.change(document, cell) {
            let is_only = document.data().at(&list).is_some_and(|list| list.items().len() == 1);
            document.remove(if is_only { &list } else { &change })?;
        }
        Ok(())
    }

    fn spared(&self, document: &Document, cells: &[Cell], fate: Fate) -> BTreeSet<Cell> {
        self.ties.spared(document, &self.growth.tile_names(document), cells, fate)
    }

    /// A key of a symbol's first object.
    fn in_legend<'a>(&self, document: &'a Document, symbol: char, key: &str) -> Option<&'a Data> {
        let meaning = document.data().at(&self.address().key("legend").key(&symbol.to_string()))?;
        meaning.items().first().unwrap_or(meaning).get(key)
    }

    fn hold_still(&self, document: &mut Document, before: &Rows, after: &Rows) -> Edited {
        self.anchor.as_ref().map_or(Ok(()), |anchor| anchor.hold(document, before, after))
    }

    fn tile<'a>(&self, stage: &'a Stage, cell: Cell) -> Option<&'a Object> {
        let tile = Tile { column: cell.column.try_into().ok()?, row: cell.row.try_into().ok()? };
        stage.objects.iter().find(|object| object.parent == Some(self.object) && object.tile() == Some(tile))
    }

    fn address(&self) -> Address {
        Address::object(self.entry).key("tiles")
    }
}

pub(super) fn tile_size(map: &Object) -> Option<DVec3> {
    let size = map.get("tiles")?.get("size")?;
    let size = size.as_number().map(DVec2::splat).or(size.as_pair())?;
    Some(DVec3::new(size.x, 0.0, size.y))
}

pub(super) fn find_change(document: &Document, entry: usize, cell: Cell) -> Option<Address> {
    let list = Address::object(entry).key("tiles").key("change");
    let is_for_cell = |change: &Data| {
        let is = |key, number: i32| change.get(key).and_then(Data::as_number) == Some(number.into());
        is("column", cell.column) && is("row", cell.row)
    };
    Some(list.item(document.data().at(&list)?.items().iter().position(is_for_cell)?))
}

pub(super) fn open_change(document: &mut Document, entry: usize, cell: Cell) -> Edited<Address> {
    if find_change(document, entry, cell).is_none() {
        let change = Data::table([("column", f64::from(cell.column).into()), ("row", f64::from(cell.row).into())]);
        let list = Address::object(entry).key("tiles").key("change");
        document.push_line(&list, &change)?;
        document.break_lines(&list)?;
    }
    find_change(document, entry, cell).ok_or(Refusal::Missing)
}
