//! The starts of a party, and what the palette has for an arena.

use std::path::Path;

use tiltway::math::DVec3;
use tiltway::party::Mode;
use tiltway::source::Memory;
use tiltway::stage::edit::{Address, Document, Refusal, Spot, palette, starter};

use super::{load, stage_with};

#[test]
fn up_to_eight_starts_are_added_however_the_party_is_written() {
    for party in ["", "[party]\nlaps = 1\n", "[[party.start]]\nposition = [0, 0.5, -4] # first\n"] {
        let before = format!("{}\n{party}", starter("A"));
        let mut document = Document::from_bytes(before.as_bytes()).unwrap();
        for index in document.party_start_count()..8 {
            assert_eq!(document.add_party_start(DVec3::new(1.5 * index as f64, 0.5, 1.0 / 3.0), 90.0), Ok(index));
        }
        assert_eq!(document.add_party_start(DVec3::Y * 9.0, 0.0), Err(Refusal::TooManyStarts));
        document.remove(&Address::party_start(6)).unwrap();
        let starts = load(&document).party.starts;
        assert_eq!(starts.len(), 7, "{}", document.text());
        assert_eq!(starts[6].position, DVec3::new(10.5, 0.5, 0.333));
        assert_eq!(starts[6].yaw, 90.0);
        document.settle();
        document.undo();
        assert_eq!(document.text(), before);
    }
}

#[test]
fn the_palette_has_what_a_hunt_and_target_need() {
    for (name, count, mode) in [("Coin cluster", 3, Mode::Hunt), ("Target", 1, Mode::Target)] {
        let mut document = stage_with("");
        let items = palette(&Memory::default(), Path::new("stage.toml"), &document);
        let item = items.iter().find(|item| item.name == name).unwrap();
        for place in 0..count {
            assert!(load(&document).lack_for(mode).is_some());
            document.add(item, Spot::At(DVec3::X * 9.0 * f64::from(place))).unwrap();
        }
        assert_eq!(load(&document).lack_for(mode), None, "{}", document.text());
    }
}
