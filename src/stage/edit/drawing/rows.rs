//! The rows of a tile map, as characters and as text.

use std::ops::Add;

use crate::stage::edit::{Address, Data, Document, Edited, Refusal};

/// A place in a tile map. Beyond its left edge and its top, the column and the row are negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub column: i32,
    pub row: i32,
}

impl Cell {
    pub const fn new(column: i32, row: i32) -> Self {
        Self { column, row }
    }

    /// The cells of a line to another, with both ends. Each shares a side with the next, so a ball can roll along them.
    pub fn line_to(self, end: Self) -> Vec<Self> {
        let columns = i64::from((end.column - self.column).abs());
        let rows = i64::from((end.row - self.row).abs());
        let mut cells = vec![self];
        let mut cell = self;
        while cell != end {
            let across = i64::from((cell.column - self.column).abs());
            let down = i64::from((cell.row - self.row).abs());
            // The line meets the next column's edge before the next row's.
            if (2 * across + 1) * rows < (2 * down + 1) * columns {
                cell.column += (end.column - self.column).signum();
            } else {
                cell.row += (end.row - self.row).signum();
            }
            cells.push(cell);
        }
        cells
    }

    /// The cells of the rectangle that has this corner and another.
    pub fn rectangle_to(self, corner: Self) -> Vec<Self> {
        let columns = self.column.min(corner.column)..=self.column.max(corner.column);
        let rows = self.row.min(corner.row)..=self.row.max(corner.row);
        rows.flat_map(|row| columns.clone().map(move |column| Self { column, row })).collect()
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { column: self.column + other.column, row: self.row + other.row }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rows {
    rows: Vec<Vec<char>>,
    /// What stands for no tile.
    blank: char,
}

impl Rows {
    /// Of the table `tiles`.
    pub fn of(tiles: &Data) -> Self {
        let rows = tiles.list("rows").iter().map(|row| row.as_text().unwrap_or_default().chars().collect());
        let has_dot = tiles.get("legend").is_some_and(|legend| legend.get(".").is_some());
        Self { rows: rows.collect(), blank: if has_dot { ' ' } else { '.' } }
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> Cell {
        Cell::new(self.rows.iter().map(Vec::len).max().unwrap_or(0) as i32, self.rows.len() as i32)
    }

    pub fn symbol(&self, cell: Cell) -> Option<char> {
        let row = self.rows.get(usize::try_from(cell.row).ok()?)?;
        let symbol = *row.get(usize::try_from(cell.column).ok()?)?;
        (symbol != ' ' && symbol != self.blank).then_some(symbol)
    }

    /// The cells that have tiles.
    pub fn filled(&self) -> impl Iterator<Item = Cell> {
        let cells =
            (0..).zip(&self.rows).flat_map(|(row, own)| (0..own.len() as i32).map(move |column| Cell { column, row }));
        cells.filter(|&cell| self.symbol(cell).is_some())
    }

    pub fn contains(&self, symbol: char) -> bool {
        self.rows.iter().any(|row| row.contains(&symbol))
    }

    /// Adds blank columns on the left, and blank rows at the top.
    pub fn grow_before(&mut self, growth: Cell) {
        for row in &mut self.rows {
            row.splice(0..0, vec![self.blank; growth.column as usize]);
        }
        self.rows.splice(0..0, vec![self.blank_row(); growth.row as usize]);
    }

    /// The cell must not be left of the map or above it.
    pub fn put(&mut self, cell: Cell, symbol: Option<char>) {
        if self.symbol(cell) == symbol {
            return;
        }
        if self.rows.len() <= cell.row as usize {
            self.rows.resize(cell.row as usize + 1, self.blank_row());
        }
        let row = &mut self.rows[cell.row as usize];
        row.resize(row.len().max(cell.column as usize + 1), self.blank);
        row[cell.column as usize] = symbol.unwrap_or(self.blank);
    }

    /// Writes the rows that differ from the file's. `new_at_top` of them come before the file's first.
    pub fn write(&self, document: &mut Document, list: &Address, new_at_top: usize) -> Edited {
        let rows: Vec<_> = self.rows.iter().map(|row| Data::Text(row.iter().collect())).collect();
        let count = document.data().at(list).map_or(0, |list| list.items().len());
        if count == 0 {
            document.remove(list)?;
            return document.set(list, &Data::List(rows));
        }
        // The file may have gained rows since these were read from it.
        let (above, rest) = rows.split_at_checked(new_at_top).ok_or(Refusal::Missing)?;
        let (kept, below) = rest.split_at_checked(count).ok_or(Refusal::Missing)?;
        document.set(list, &Data::List(kept.into()))?;
        for row in above.iter().rev() {
            document.push_first_line(list, row)?;
        }
        below.iter().try_for_each(|row| document.push_line(list, row))
    }

    fn blank_row(&self) -> Vec<char> {
        vec![self.blank; self.size().column as usize]
    }
}
