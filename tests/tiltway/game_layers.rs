//! The game's imports point one way, and only its `platform` module touches the platform.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{files_in, repository};

/// A module of the game may import those before it.
const ORDER: [&str; 25] = [
    "palette",
    "toast",
    "platform",
    "json_events",
    "input",
    "settings",
    "saves",
    "library",
    "play",
    "save_archive",
    "online",
    "view",
    "audio",
    "props",
    "ui",
    "screens",
    "overlay",
    "editor",
    "playtest",
    "launch",
    "shot",
    "timing",
    "start",
    "web",
    "tests",
];

/// The words by which code reaches a file, a thread, a process or the clock.
const PLATFORM_WORDS: [&str; 25] = [
    "fs::",
    "thread::",
    "process::",
    "env::",
    "std::time::Instant",
    "web_time",
    "SystemTime",
    "tasks::",
    "notify::",
    "walkdir",
    "stdout",
    "stderr",
    "println!",
    "home::",
    "crate::runs",
    "Disk",
    "Store::",
    "Replay::read(",
    "Report::read(",
    "Pack::read(",
    "Collection::read(",
    ".exists()",
    ".is_file()",
    ".is_dir()",
    "metadata()",
];

/// The words by which code differs in a browser, or goes past Bevy to the page or the window.
const PORTING_WORDS: [&str; 9] = [
    "cfg(web)",
    "cfg(not(web))",
    "cfg(any(web",
    "cfg!(web)",
    "cfg!(not(web))",
    "cfg_attr(web",
    "cfg_attr(not(web)",
    "wasm_bindgen",
    "winit::",
];

/// The only modules outside `platform` that may use those words.
const PORTED_MODULES: [&str; 6] = [
    // These leave out what only the command line needs. The first is the game's root.
    "",
    "start",
    // It chooses Bevy's plugins and the window.
    "launch",
    // The page and its workers call these, which need more of the game than `platform` may import.
    "web",
    "editor::search",
    "editor::search::web",
];

/// A module's path from `game`, such as `["play", "run"]`.
type ModulePath = Vec<String>;

/// The code of each file of the game, without its comments and its tests.
fn game_modules() -> BTreeMap<ModulePath, String> {
    let mut modules = BTreeMap::new();
    for file in files_in("src/game", "rs") {
        let relative = file.strip_prefix(repository().join("src/game")).unwrap().with_extension("");
        let mut path: ModulePath = relative.iter().map(|part| part.to_str().unwrap().to_owned()).collect();
        path.pop_if(|last| last == "mod");
        if path.iter().any(|part| part == "tests") {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        // A visibility names a module without importing it.
        modules.insert(path, code.join("\n").replace("pub(in crate::game::", "pub(in "));
    }
    modules
}

/// The paths that a tree such as `a::{b, c::{d, e}}` names, and the text after it.
fn expand(tree: &str) -> (Vec<ModulePath>, &str) {
    let tree = tree.trim_start();
    if let Some(mut rest) = tree.strip_prefix('{') {
        let mut paths = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (branch, after) = expand(rest);
            paths.extend(branch);
            rest = after[after.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return (paths, &rest.trim_start()[1..]);
    }
    let end = tree.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(tree.len());
    let (name, rest) = tree.split_at(end);
    let Some(rest) = rest.strip_prefix("::") else { return (vec![vec![name.into()]], rest) };
    let (mut paths, rest) = expand(rest);
    for path in &mut paths {
        path.insert(0, name.into());
    }
    (paths, rest)
}

/// For each file, the files that it names. A folder's `mod.rs` counts as importing all that it declares.
fn imports() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let modules = game_modules();
    let mut imports = BTreeMap::new();
    for (module, code) in &modules {
        let mut named: Vec<ModulePath> = Vec::new();
        for (start, _) in code.match_indices("crate::game::") {
            let (paths, _) = expand(&code[start + "crate::game::".len()..]);
            named.extend(paths);
        }
        for (start, _) in code.match_indices("super::").filter(|&(start, _)| !code[..start].ends_with("::")) {
            let (paths, _) = expand(&code[start..]);
            for path in paths {
                let levels = path.iter().take_while(|part| *part == "super").count();
                named.push([&module[..module.len() - levels], &path[levels..]].concat());
            }
        }
        let mut files = BTreeSet::new();
        for mut path in named {
            while !modules.contains_key(&path) {
                path.pop();
            }
            files.insert(path);
        }
        let is_child = |other: &&ModulePath| other.len() == module.len() + 1 && other.starts_with(module);
        files.extend(modules.keys().filter(is_child).cloned());
        // The root holds only the order of a frame, which every module uses.
        files.retain(|file| !file.is_empty() && file != module);
        imports.insert(module.clone(), files);
    }
    imports
}

#[test]
fn a_module_of_the_game_imports_only_those_before_it() {
    let rank = |module: &ModulePath| {
        ORDER.iter().position(|&name| name == module[0]).unwrap_or_else(|| panic!("`{}` is not in ORDER", module[0]))
    };
    for (module, imported) in imports().iter().filter(|(module, _)| !module.is_empty()) {
        for other in imported {
            assert!(rank(other) <= rank(module), "{} imports {}", module.join("::"), other.join("::"));
        }
    }
}

#[test]
fn no_files_of_the_game_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(left[&vec!["screens".to_owned(), "title".to_owned()]].len() > 5, "imports are not being found");
    // A file that imports none of those left, or that none of them imports, is in no circle.
    loop {
        let is_in_no_circle = |module: &&ModulePath| {
            let imports_any = left[*module].iter().any(|other| left.contains_key(other));
            let is_imported = left.values().any(|imported| imported.contains(*module));
            !imports_any || !is_imported
        };
        let Some(module) = left.keys().find(is_in_no_circle).cloned() else { break };
        left.remove(&module);
    }
    let circle: Vec<_> = left.keys().map(|module| module.join("::")).collect();
    assert!(circle.is_empty(), "these import each other: {circle:?}");
}

/// Whether `word` is in the code, other than as a part of a longer name.
fn has_word(code: &str, word: &str) -> bool {
    let joins =
        |left: &str, right: &str| left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric);
    code.match_indices(word).any(|(start, _)| !joins(&code[..start], word) && !joins(word, &code[start + word.len()..]))
}

#[test]
fn only_the_platform_module_touches_files_threads_or_the_clock() {
    for (module, code) in game_modules().iter().filter(|(module, _)| module.first().is_none_or(|top| top != "platform"))
    {
        // Bevy's effects on the picture, which start no process.
        let code = code.replace("bevy::post_process::", "");
        for word in PLATFORM_WORDS {
            assert!(!has_word(&code, word), "{} uses `{word}`: go through `platform`", module.join("::"));
        }
    }
}

#[test]
fn only_the_platform_module_and_a_few_named_ones_differ_in_a_browser() {
    let mut modules = game_modules();
    modules.retain(|module, _| module.first().is_none_or(|top| top != "platform"));
    modules.retain(|_, code| PORTING_WORDS.iter().any(|word| has_word(code, word)));
    let ported: BTreeSet<_> = modules.keys().map(|module| module.join("::")).collect();
    assert_eq!(ported, PORTED_MODULES.map(String::from).into(), "go through `platform`");
}

#[test]
fn egui_is_for_the_editor_and_the_overlays_only() {
    for (module, _) in game_modules().iter().filter(|(_, code)| code.contains("egui")) {
        assert!(["editor", "overlay"].contains(&module[0].as_str()), "{} uses egui", module.join("::"));
    }
}
