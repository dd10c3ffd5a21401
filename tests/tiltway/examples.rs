//! The examples in the pages for designers are real.

use crate::common::*;

fn page(name: &str) -> String {
    std::fs::read_to_string(repository().join(name)).unwrap()
}

/// The contents of the fenced blocks in this language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks: Vec<_> =
        page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[test]
fn the_page_on_mechanics_links_every_gallery_stage_and_quotes_real_code() {
    let mechanics = page("docs/mechanics.md");
    for stage in stages_in("stages/gallery") {
        let link = format!("[{}](../stages/gallery/{})", stage.name, stage.path.file_name().unwrap().display());
        assert!(mechanics.contains(&link), "docs/mechanics.md needs the link {link}");
        assert!(stage.path.with_extension("jpg").is_file(), "{} has no picture: run tools/campaign.py", stage.name);
    }
    assert!(page("src/mechanics/fall_out.rs").ends_with(blocks(&mechanics, "rust")[0]));
}
