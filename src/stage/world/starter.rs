//! A new world.

use super::built_in::{BUILT_IN_FILES, path_of};
use super::world_fields;
use crate::source::{Files, Kind, MAX_TOML_BYTES};
use crate::stage::edit::{Data, Document};

/// The text of a world that changes nothing of its base yet, with each key explained and its value in a comment.
pub fn starter(base: &str) -> String {
    let bytes = BUILT_IN_FILES.read(&path_of(base), MAX_TOML_BYTES).unwrap_or_default();
    let document = Document::from_bytes(&bytes).expect("a built-in world is TOML");
    let mut tables = String::new();
    for table in world_fields() {
        let (Kind::Table(fields), Some(written)) = (&table.kind, document.data().get(table.key)) else { continue };
        tables += &format!("\n[{}] # {}\n", table.key, table.help);
        for field in fields {
            // Only `texture` has no value in a built-in world.
            let value = written.get(field.key).cloned().unwrap_or_else(|| Data::from("floor.png"));
            tables += &format!("# {} = {value} # {}", field.key, field.help);
            if let Kind::Choice(words) = &field.kind {
                tables += &format!(" One of: {}.", words.join(", "));
            }
            tables.push('\n');
        }
    }
    include_str!("starter.txt").replace("BASE", base).replace("TABLES\n", &tables)
}
