//! A tile map's legend, which says what each character stands for.

use super::rows::Rows;
use crate::stage::edit::{Address, Data, Document, Edited, Item, Refusal};

/// The names of the palette's own parts for tiles begin with this.
const PREFIX: &str = "tile-";
/// For an item whose initial is taken.
const SPARE_SYMBOLS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+=*%@&^~<>";
/// The keys that say least about what a tile is.
const PLAIN_KEYS: [&str; 8] = ["id", "position", "rotation", "scale", "look", "shape", "with", "use"];

#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub symbol: char,
    /// A word or two for what it places.
    pub name: String,
}

/// The legend of an entry's map, in the file's order.
pub fn legend(document: &Document, entry: usize) -> Vec<LegendEntry> {
    let written = document.data().at(&Address::object(entry).key("tiles").key("legend"));
    let entry = |(key, data): &(String, Data)| {
        let mut symbols = key.chars();
        let symbol = symbols.next().filter(|_| symbols.next().is_none())?;
        Some(LegendEntry { symbol, name: name_of(data) })
    };
    written.map_or(&[][..], Data::entries).iter().filter_map(entry).collect()
}

/// In a list, the last thing stands on the others and so names the tile.
fn name_of(data: &Data) -> String {
    match data {
        Data::Text(part) => {
            let name = part.rsplit('#').next().unwrap_or(part);
            name.strip_prefix(PREFIX).unwrap_or(name).replace('-', " ")
        }
        Data::List(items) => items.last().map(name_of).unwrap_or_default(),
        _ => {
            let mut keys = data.entries().iter().map(|(key, _)| key.as_str());
            let telling = keys.find(|key| !PLAIN_KEYS.contains(key)).map(|key| key.replace('_', " "));
            let shape = || Some(data.get("shape")?.entries().first()?.0.clone());
            telling.or_else(|| data.get("use").map(name_of)).or_else(shape).unwrap_or_default()
        }
    }
}

/// Items of several objects name each other, and so cannot be placed twice.
pub fn can_be_a_tile(item: &Item) -> bool {
    item.alone("").is_some()
}

/// Gives an item of the palette a character in an entry's legend. If `is_on_floor`, an item that is not itself a floor
/// stands on the legend's own floor.
pub fn add_to_legend(document: &mut Document, entry: usize, item: &Item, is_on_floor: bool) -> Edited<char> {
    let address = Address::object(entry).key("tiles");
    let tiles = document.data().at(&address).ok_or(Refusal::Missing)?;
    let symbol = free_symbol(tiles, &item.name).ok_or(Refusal::FullLegend)?;
    let object = item.alone(&symbol.to_string()).ok_or(Refusal::Missing)?;
    let tile = match object.entries() {
        [(key, part)] if key == "use" => part.clone(),
        _ if item.is_floor() => fitted(&object, tiles.get("size")),
        _ => object,
    };
    let tile = match floor_of(tiles) {
        Some(floor) if is_on_floor && !item.is_floor() && *floor != tile => Data::List(vec![floor.clone(), tile]),
        _ => tile,
    };
    document.set(&address.key("legend").key(&symbol.to_string()), &tile)?;
    Ok(symbol)
}

fn free_symbol(tiles: &Data, name: &str) -> Option<char> {
    let rows = Rows::of(tiles);
    let is_in_legend = |symbol: char| tiles.get("legend").and_then(|legend| legend.get(&symbol.to_string())).is_some();
    let initial = name.strip_prefix(PREFIX).unwrap_or(name).chars().find(char::is_ascii_alphabetic);
    let initials = initial.into_iter().flat_map(|letter| [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
    initials.chain(SPARE_SYMBOLS.chars()).find(|&symbol| !is_in_legend(symbol) && !rows.contains(symbol))
}

/// The first part of the legend that is called a floor.
fn floor_of(tiles: &Data) -> Option<&Data> {
    let mut meanings = tiles.get("legend")?.entries().iter().map(|(_, data)| data);
    meanings.find(|data| data.as_text().is_some_and(|part| part.contains("floor")))
}

/// A box that is as wide and as long as a tile, by whatever name the size is written with.
fn fitted(object: &Data, size: Option<&Data>) -> Data {
    let sides = object.get("shape").and_then(|shape| shape.get("box")).map_or(&[][..], Data::items);
    let (Some(size), [_, height, _]) = (size, sides) else { return object.clone() };
    let side = |index: usize| size.items().get(index).unwrap_or(size).clone();
    let shape = Data::table([("box", Data::List(vec![side(0), height.clone(), side(1)]))]);
    let entry = |(key, data): &(String, Data)| (key.clone(), if key == "shape" { &shape } else { data }.clone());
    Data::Table(object.entries().iter().map(entry).collect())
}
