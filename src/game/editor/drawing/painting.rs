//! Painting a tile map, and showing its cells.

use std::sync::Arc;

use bevy::prelude::Color;
use bevy_egui::egui::{Painter, Pos2, Shape, Stroke};
use tiltway::stage::Stage;
use tiltway::stage::edit::drawing::{Cell, TileMap};

use super::lens::Lens;
use crate::game::editor::control_report::name_point;
use crate::game::editor::state::Editor;
use crate::game::overlay::egui_colour;
use crate::game::palette::{INK, WHITE};

/// How many cells beyond the map's edges are drawn while there is a brush.
const MARGIN: i32 = 2;
/// A larger map has only its border drawn, along an axis that has more cells than this.
const MOST_LINES: i32 = 200;
const MOST_NAMED_CELLS: i32 = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Brush {
    Symbol(char),
    Erase,
    Start,
    /// Picks one tile, to be changed.
    Change,
}

/// What a drag with a brush covers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Coverage {
    #[default]
    Trail,
    Rectangle,
}

/// One drag with a brush. Its cells are those of the map as it was when the drag began.
pub struct BrushStroke {
    map: TileMap,
    stage: Arc<Stage>,
    brush: Brush,
    coverage: Coverage,
    cells: Vec<Cell>,
    first: Cell,
    latest: Option<Cell>,
}

/// The selection's map, if it is one.
pub fn map(editor: &mut Editor) -> Option<TileMap> {
    let object = editor.selected_object()?;
    let stage = editor.preview.stage.clone();
    TileMap::new(&editor.file.document, &stage, object, |object| editor.preview.frame(object))
}

/// The cell whose floor is under a point of the window.
pub fn cell_under(map: &TileMap, lens: &Lens, at: Pos2) -> Option<Cell> {
    map.cell_at(lens.on_plane(at, map.point(0.0, 0.0), map.normal())?)
}

impl BrushStroke {
    pub fn begin(editor: &mut Editor, lens: &Lens, brush: Brush, coverage: Coverage, at: Pos2) -> Option<Self> {
        let map = map(editor)?;
        let Some(first) = cell_under(&map, lens, at) else {
            editor.status = "That is too far from the map, or the map is seen edge on.".into();
            return None;
        };
        Some(Self { map, stage: editor.preview.stage.clone(), brush, coverage, cells: Vec::new(), first, latest: None })
    }

    /// Takes the stroke on to the pointer, and gives what it has done in words.
    pub fn follow(&mut self, editor: &mut Editor, lens: &Lens, at: Pos2) -> Option<String> {
        let cell = cell_under(&self.map, lens, at).or(self.latest).unwrap_or(self.first);
        if self.latest != Some(cell) {
            match self.coverage {
                Coverage::Trail => self.cells.extend(self.latest.unwrap_or(self.first).line_to(cell)),
                Coverage::Rectangle => self.cells = self.first.rectangle_to(cell),
            }
            self.latest = Some(cell);
            self.edit(editor, cell);
        }
        let Cell { column, row } = cell;
        Some(match (self.brush, self.coverage) {
            (Brush::Symbol(_) | Brush::Erase, Coverage::Rectangle) => {
                format!("{} by {}", (column - self.first.column).abs() + 1, (row - self.first.row).abs() + 1)
            }
            _ => format!("column {column}, row {row}"),
        })
    }

    /// The tile that it has picked, if that is its brush's job.
    pub fn picked(&self) -> Option<Cell> {
        self.latest.filter(|&cell| self.brush == Brush::Change && self.map.symbol(cell).is_some())
    }

    fn edit(&self, editor: &mut Editor, latest: Cell) {
        editor.file.document.abandon();
        let spared = match self.brush {
            Brush::Symbol(symbol) => editor.edit(|document| self.map.paint(document, &self.cells, symbol)),
            Brush::Erase => editor.edit(|document| self.map.erase(document, &self.cells)),
            Brush::Start => editor.edit(|document| self.map.start_on(document, &self.stage, latest)).map(|()| 0),
            Brush::Change => None,
        };
        if spared.is_some_and(|spared| spared > 0) {
            editor.status = "A tile was kept, because the start, another object or a wire needs it.".into();
        }
    }

    /// While the map grows, the picture and the text disagree about its cells. So they are drawn as they were.
    pub fn map(&self) -> &TileMap {
        &self.map
    }
}

/// The lines between the cells. With a brush they go on beyond the edges, where painting grows the map.
pub fn paint_cells(map: &TileMap, painter: &Painter, lens: &Lens, has_brush: bool) {
    let size = map.size();
    if has_brush {
        let faint = Stroke::new(1.0, egui_colour(WHITE).gamma_multiply(0.45));
        paint_lattice(map, painter, lens, Cell::new(-MARGIN, -MARGIN), size + Cell::new(MARGIN, MARGIN), faint);
    }
    paint_lattice(map, painter, lens, Cell::default(), size, Stroke::new(1.2, egui_colour(INK).gamma_multiply(0.7)));
    if size.column.saturating_mul(size.row) <= MOST_NAMED_CELLS {
        for cell in Cell::default().rectangle_to(size) {
            if let Some(at) = lens.project(map.middle(cell)) {
                name_point(painter.ctx(), ("cell", cell.column, cell.row), at, || {
                    format!("Cell {}, {}", cell.column, cell.row)
                });
            }
        }
    }
}

/// The edges of the cells from `first` up to `end`.
fn paint_lattice(map: &TileMap, painter: &Painter, lens: &Lens, first: Cell, end: Cell, stroke: Stroke) {
    let corner = |column: i32, row: i32| lens.project(map.point(f64::from(column) - 0.5, f64::from(row) - 0.5));
    let edges = |from: i32, to: i32| (from..=to).step_by(if to - from > MOST_LINES { (to - from) as usize } else { 1 });
    let columns = edges(first.column, end.column).map(|column| [corner(column, first.row), corner(column, end.row)]);
    let rows = edges(first.row, end.row).map(|row| [corner(first.column, row), corner(end.column, row)]);
    for ends in columns.chain(rows) {
        if let [Some(from), Some(to)] = ends {
            painter.line_segment([from, to], stroke);
        }
    }
}

pub fn light_cell(map: &TileMap, painter: &Painter, lens: &Lens, cell: Cell, colour: Color) {
    let corner = |(right, down)| lens.project(map.point(f64::from(cell.column) + right, f64::from(cell.row) + down));
    let corners: Option<Vec<_>> =
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].into_iter().map(corner).collect();
    if let Some(corners) = corners {
        let colour = egui_colour(colour);
        painter.add(Shape::convex_polygon(corners, colour.gamma_multiply(0.25), Stroke::new(2.5, colour)));
    }
}
