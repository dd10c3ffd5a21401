//! The places that a track's end snaps to, and then finds its own way to.

use std::collections::BTreeSet;

use super::tiles::tile_size;
use crate::math::DVec3;
use crate::scene::Frame;
use crate::stage::edit::Document;
use crate::stage::{BodyKind, Object, Stage, Tile};

const MOST_DOCKS: usize = 1000;
const SIDES: [(&str, DVec3); 4] =
    [("back", DVec3::Z), ("front", DVec3::NEG_Z), ("left", DVec3::NEG_X), ("right", DVec3::X)];

/// An end of a track, the middle of a floor's edge, or that of a tile at the edge of its map.
#[derive(Clone, Debug, PartialEq)]
pub struct Dock {
    pub position: DVec3,
    pub(super) entry: usize,
    pub(super) tile: Option<Tile>,
    pub(super) face: &'static str,
}

/// The docks that the track of an entry can lead to. `frame_of` says where any object now is.
pub fn docks(document: &Document, stage: &Stage, track: usize, mut frame_of: impl FnMut(usize) -> Frame) -> Vec<Dock> {
    let dependants = dependants(document, track);
    let tiles: BTreeSet<_> = stage.objects.iter().filter_map(|object| Some((object.entry, object.tile()?))).collect();
    let mut docks = Vec::new();
    for (index, object) in stage.objects.iter().enumerate() {
        if dependants.contains(&object.entry) || !has_plain_id(document, stage, object) || docks.len() > MOST_DOCKS {
            continue;
        }
        let faces = match object.tile() {
            Some(tile) => open_sides(stage, object, tile, &tiles),
            None => faces(object),
        };
        for (face, point) in faces {
            let position = frame_of(index).place.transform_point3(point);
            docks.push(Dock { position, entry: object.entry, tile: object.tile(), face });
        }
    }
    docks
}

/// An entry and all that names it, however indirectly. A track cannot lead to what is placed by the track itself.
fn dependants(document: &Document, entry: usize) -> BTreeSet<usize> {
    let mut found = BTreeSet::from([entry]);
    let mut waiting = vec![entry];
    while let Some(next) = waiting.pop() {
        let mentions = document.id(next).map(|id| document.mentions(id)).unwrap_or_default();
        waiting.extend(mentions.iter().filter_map(|mention| mention.owner).filter(|&owner| found.insert(owner)));
    }
    found
}

/// Whether it is known by its entry's id, with a tile's column and row. Copies and the objects in parts are not.
fn has_plain_id(document: &Document, stage: &Stage, object: &Object) -> bool {
    let parent_in_entry = |child: &Object| Some(&stage.objects[child.parent?]).filter(|own| own.entry == child.entry);
    let top = match (object.tile(), parent_in_entry(object)) {
        (Some(_), Some(map)) if object.get("id").is_none() => map,
        (None, None) => object,
        _ => return false,
    };
    parent_in_entry(top).is_none() && top.get("repeat").is_none() && top.id.as_deref() == document.id(top.entry)
}

/// Each with its point in the object's own frame.
fn faces(object: &Object) -> Vec<(&'static str, DVec3)> {
    if let [start, .., end] = object.piece_ends() {
        return vec![("start", start.position), ("end", end.position)];
    }
    let size = object.get("shape").and_then(|shape| shape.given_vector("box"));
    let Some(size) = size.filter(|size| object.body == BodyKind::Hard && size.y < size.x.min(size.z)) else {
        return Vec::new();
    };
    SIDES.map(|(face, outwards)| (face, (outwards + DVec3::Y) * size / 2.0)).into()
}

fn open_sides(
    stage: &Stage,
    object: &Object,
    tile: Tile,
    tiles: &BTreeSet<(usize, Tile)>,
) -> Vec<(&'static str, DVec3)> {
    let Some(size) = object.parent.and_then(|map| tile_size(&stage.objects[map])) else { return Vec::new() };
    let has_neighbour = |outwards: DVec3| {
        let column = tile.column.checked_add_signed(outwards.x as i32);
        let row = tile.row.checked_add_signed(outwards.z as i32);
        column.zip(row).is_some_and(|(column, row)| tiles.contains(&(object.entry, Tile { column, row })))
    };
    let open = SIDES.into_iter().filter(|&(_, outwards)| !has_neighbour(outwards));
    open.map(|(face, outwards)| (face, outwards * size / 2.0)).collect()
}
