//! The `tiles` key: rows of characters, each of which stands for objects.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::item::Item;
use super::template::{self, Template, as_changes};
use crate::math::{DVec2, DVec3};
use crate::source::{Field, Kind, MAX_DISTANCE, Numbers, Problems, Reader, Value};
use crate::stage::loader::FileLoader;
use crate::stage::{MAX_OBJECTS, Tile};

/// These are no tile, though the legend can give the second a meaning.
const SPACE: char = ' ';
const DOT: char = '.';
/// The work of a tile's object, and of each this many bytes of its id or of the map's rows.
const WEIGHT_OF_A_TILE: u64 = 8;
const BYTES_OF_A_WEIGHT: u64 = 16;

/// One of a tile's objects.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileLayer {
    pub tile: Tile,
    /// The first stands at the tile's centre, and the others are its children.
    pub is_first: bool,
}

type Legend<'a> = BTreeMap<char, Vec<Arc<Template<'a>>>>;

/// `own` are the keys that a tile can have.
pub(in crate::stage) fn field(own: Vec<Field>) -> Field {
    let index = || Kind::whole(0, MAX_OBJECTS as u32);
    let mut change = vec![
        Field::required("column", index(), "From 0, which is the first character."),
        Field::required("row", index(), "From 0, which is the first row."),
    ];
    change.extend(as_changes(own.clone()));
    let one = vec![Kind::Text, Kind::Table(own)];
    let several = Kind::list(Kind::Either(one.clone()));
    let meaning = Kind::Either(one.into_iter().chain([several]).collect());
    let size = Kind::Either(vec![Kind::LENGTH, Kind::Pair { min: 0.001, max: MAX_DISTANCE }]);
    let fields = [
        Field::required("size", size, "Of one tile, or [x, z]."),
        Field::required(
            "rows",
            Kind::list(Kind::Text),
            "The map from above. Its first character is at the origin, columns go along +X, and rows along +Z.",
        ),
        Field::required(
            "legend",
            Kind::Names(Box::new(meaning)),
            "What each character is: a part's name, an object's keys, or a list of those.",
        ),
        Field::optional("change", Kind::list(Kind::Table(change)), "Keys that differ for one tile."),
    ];
    Field::table("tiles", "A map of children. Their ids end in `.COLUMN.ROW`.", fields)
}

/// Where a tile's centre is in its map, whose keys have been worked out.
pub(in crate::stage) fn centre(map: &Value, tile: Tile) -> DVec3 {
    let size = map.get("tiles").and_then(|tiles| tiles.get("size"));
    let size = size.and_then(|size| size.as_number().map(DVec2::splat).or(size.as_pair())).unwrap_or_default();
    DVec3::new(size.x * f64::from(tile.column), 0.0, size.y * f64::from(tile.row))
}

/// Adds the tiles of the last item, whose keys are `map`.
pub(super) fn lay<'a>(
    map: &Value,
    numbers: &Numbers,
    items: &mut Vec<Item>,
    templates: &mut Vec<Arc<Template<'a>>>,
    loader: &mut FileLoader,
) -> Result<(), Problems> {
    let tiles = map.table("tiles");
    let Some(legend) = legend(map, &mut loader.reader) else { return Ok(()) };
    check_size(tiles, &legend, loader)?;
    let mut changes = changes(tiles, numbers, &mut loader.reader);
    let map_item = items.len() - 1;
    let map_id = items[map_item].id.clone();
    for (row, written) in (0..).zip(tiles.list("rows")) {
        for (column, (byte, character)) in (0..).zip(written.as_text().unwrap_or_default().char_indices()) {
            let tile = Tile { column, row };
            let Some(layers) = legend.get(&character) else {
                report_unknown(character, written, byte, &legend, &mut loader.reader);
                continue;
            };
            let own_changes = changes.remove(&tile);
            let first_item = items.len();
            for (layer, template) in layers.iter().enumerate() {
                let is_first = layer == 0;
                let template = match own_changes.as_deref().filter(|_| is_first) {
                    Some(own_changes) => {
                        let weight = template.weight_with(own_changes);
                        loader.worked_values.add(weight, own_changes[0].span, &mut loader.reader)?;
                        let keys = template::changed(&template.keys, own_changes, &mut loader.reader);
                        Arc::new(Template::of(Cow::Owned(keys)))
                    }
                    None => template.clone(),
                };
                let numbered = || map_id.as_ref().filter(|_| is_first).map(|id| format!("{id}.{column}.{row}"));
                let id = template.keys.given_text("id").map(String::from).or_else(numbered);
                let weight = WEIGHT_OF_A_TILE + id.as_ref().map_or(0, String::len) as u64 / BYTES_OF_A_WEIGHT;
                loader.worked_values.add(weight, written.span, &mut loader.reader)?;
                let mut item = Item::single(items[map_item].written, id);
                item.tile = Some(TileLayer { tile, is_first });
                item.parent = Some((if is_first { map_item } else { first_item }, None));
                items.push(item);
                templates.push(template);
            }
        }
    }
    for (Tile { column, row }, own_changes) in changes {
        let message = format!("there is no tile at column {column} of row {row}");
        loader.reader.error_with(own_changes[0].span, message, "both are counted from 0");
    }
    Ok(())
}

/// It is `None` if the legend is missing or wrong, so that no character need be reported.
fn legend<'a>(map: &Value, reader: &mut Reader) -> Option<Legend<'a>> {
    let mut legend = Legend::new();
    for (name, meaning) in map.table("tiles").get("legend")?.as_names() {
        let mut characters = name.chars();
        let (Some(character), None) = (characters.next(), characters.next()) else {
            reader.error_with(meaning.span, format!("`{name}` is not one character"), "each tile is one character");
            continue;
        };
        if character == SPACE {
            reader.error_with(meaning.span, "a space is always no tile", "use another character, such as .");
            continue;
        }
        let layers = if meaning.is_list() { meaning.as_list() } else { std::slice::from_ref(meaning) };
        legend.insert(character, layers.iter().map(|layer| Arc::new(template_of(map, layer))).collect());
    }
    Some(legend)
}

fn template_of<'a>(map: &Value, meaning: &Value) -> Template<'a> {
    let mut keys = map.emptied(meaning.span);
    if meaning.is_table() {
        keys.overlay(meaning);
    } else {
        keys.set("use", meaning.clone());
    }
    Template::of(Cow::Owned(keys))
}

/// Refuses a map that is too large, at the row that makes it so, before any tile is made.
fn check_size(tiles: &Value, legend: &Legend, loader: &mut FileLoader) -> Result<(), Problems> {
    let mut objects = 0;
    for row in tiles.list("rows") {
        let text = row.as_text().unwrap_or_default();
        loader.worked_values.add(text.len() as u64 / BYTES_OF_A_WEIGHT, row.span, &mut loader.reader)?;
        let layers = text.chars().filter_map(|character| legend.get(&character));
        objects += layers.map(|layers| layers.len() as u64).sum::<u64>();
        if objects > MAX_OBJECTS {
            let message = format!("with this row the map goes past the limit of {MAX_OBJECTS} objects");
            loader.reader.error_with(row.span, message, "use larger tiles, or one box for a wide floor");
            return Err(loader.reader.problems());
        }
    }
    Ok(())
}

fn changes<'a>(tiles: &'a Value, numbers: &Numbers, reader: &mut Reader) -> BTreeMap<Tile, Vec<&'a Value>> {
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for change in tiles.list("change") {
        let [column, row] = ["column", "row"].map(|key| reader.number(change.get(key)?, numbers));
        if let Some((column, row)) = column.zip(row) {
            changes.entry(Tile { column: column as u32, row: row as u32 }).or_default().push(change);
        }
    }
    changes
}

fn report_unknown(character: char, row: &Value, byte: usize, legend: &Legend, reader: &mut Reader) {
    if character == SPACE || character == DOT || reader.is_full() {
        return;
    }
    let span = row.span_within(byte..byte + character.len_utf8());
    if character.is_whitespace() {
        let message = format!("this row has a tab or a special space (U+{:04X})", u32::from(character));
        return reader.error_with(span, message, "type a plain space for no tile");
    }
    let known: Vec<_> = legend.keys().take(40).map(char::to_string).collect();
    let help = format!("it has: {}. A space is no tile", known.join(" "));
    reader.error_with(span, format!("the legend has no `{character}`"), help);
}
