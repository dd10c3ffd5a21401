//! A map that is placed `against` something is held by the box round its tiles, and so would move as it is painted.

use super::rows::Rows;
use crate::math::{Bounds, DAffine3, DVec3};
use crate::stage::Object;
use crate::stage::edit::grip::rounded;
use crate::stage::edit::{Address, Document, Edited};
use crate::stage::motion::rest_pose;

#[derive(Clone, Debug)]
pub(super) struct Anchor {
    entry: usize,
    /// From the map's box towards what it touches.
    towards: DVec3,
    /// From columns and rows, in X and Z, to the frame that its `position` is in.
    from_cells: DAffine3,
    position: DVec3,
}

impl Anchor {
    /// Gives `None` if the map is not placed against anything.
    pub fn of(map: &Object, tile_size: DVec3) -> Option<Self> {
        let towards = match map.get("against")?.text("face") {
            "front" | "end" => DVec3::Z,
            "back" | "start" => DVec3::NEG_Z,
            "left" => DVec3::X,
            "right" => DVec3::NEG_X,
            _ => DVec3::ZERO,
        };
        let pose = rest_pose(&map.keys);
        let from_cells = pose.frame().place * DAffine3::from_scale(tile_size);
        Some(Self { entry: map.entry, towards, from_cells, position: pose.position })
    }

    /// Changes the map's offset so that its tiles stay where they are. `before` has grown as `after` has.
    pub fn hold(&self, document: &mut Document, before: &Rows, after: &Rows) -> Edited {
        let Some((old, new)) = self.point(before).zip(self.point(after)).filter(|(old, new)| old != new) else {
            return Ok(());
        };
        let position = rounded(self.position, self.position + (new - old).with_y(0.0));
        document.set_vector(&Address::object(self.entry).key("position"), self.position, position)
    }

    /// Where the box touches, if there are any tiles.
    fn point(&self, rows: &Rows) -> Option<DVec3> {
        let cells = Bounds::of(rows.filled().map(|cell| DVec3::new(cell.column.into(), 0.0, cell.row.into())));
        let bounds = (!cells.is_empty()).then(|| cells.transformed(&self.from_cells))?;
        Some(bounds.centre() + self.towards * bounds.size() / 2.0)
    }
}
