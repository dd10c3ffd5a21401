//! The library's imports point one way, and never at an engine.

use crate::common::{files_in, repository};

/// A module may import those of the layers before its own.
const LAYERS: [&[&str]; 14] = [
    &["math", "disk", "pausing"],
    &["home"],
    &["source"],
    &["geometry", "course", "sound"],
    &["scene"],
    &["physics"],
    &["mechanics"],
    &["stage"],
    &["sim"],
    &["camera", "map"],
    &["replay"],
    &["solver", "save", "soak"],
    &["party"],
    &["playtest", "pack", "proving"],
];
/// The modules that are not the library's.
const BINARY: [&str; 8] = ["main", "cli", "clock", "game", "online", "played_stages", "server", "shipped"];

fn layer_of(module: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

#[test]
fn the_library_s_imports_point_one_way_and_never_at_bevy() {
    for path in files_in("src", "rs") {
        let first = path.strip_prefix(repository().join("src")).unwrap().iter().next().unwrap();
        let module = first.to_str().unwrap().trim_end_matches(".rs");
        if BINARY.contains(&module) || module == "lib" || module == "deprecated" {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            // A module re-exports the old names of its own items.
            if line.starts_with("pub use crate::deprecated::") {
                continue;
            }
            assert!(!line.contains("bevy") && !line.contains("avian"), "{}: {line}", path.display());
            for rest in line.split("crate::").skip(1) {
                let import = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
                assert!(import == module || layer_of(import) < layer_of(module), "{}: {line}", path.display());
            }
        }
    }
}
