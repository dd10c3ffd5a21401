//! Testers' notes and crashes, each with its picture.

use maud::{Markup, html};

use super::{data_url, untrusted};
use crate::playtest::Note;
use crate::playtest::text::date;
use crate::scene::TICK;

/// A note's label on the picture: A to Z, then A2 to Z2, and so on.
pub(super) fn letter(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    let round = index / 26;
    if round == 0 { letter.into() } else { format!("{letter}{}", round + 1) }
}

pub(super) fn list(notes: &[&Note]) -> Markup {
    html! { @for (index, note) in notes.iter().enumerate() { (card(index, note)) } }
}

fn card(index: usize, note: &Note) -> Markup {
    let details = &note.details;
    let long_texts = details.panic.iter().chain([&details.system, &details.adapter, &details.settings]);
    html! {
        article.note.crash[details.panic.is_some()] {
            @if let Some(jpeg) = &note.thumbnail {
                img tabindex="0" alt="The tester's screen" src=(data_url("jpeg", jpeg));
            }
            div {
                p.words {
                    span.letter { (letter(index)) }
                    @if let Some(panic) = &details.panic {
                        b { "Crash:" } " " (untrusted(panic.lines().next().unwrap_or_default()))
                    } @else if details.note.is_empty() {
                        i.faint { "No words" }
                    } @else {
                        (untrusted(&details.note))
                    }
                }
                p.faint {
                    @if let Some(tester) = &details.tester { (tester.skill.name()) " · " }
                    @if note.stage.is_some() { (format!("at {:.2} s · ", f64::from(details.tick) * TICK)) }
                    (untrusted(&details.build)) " · " (date(details.when)) " UTC"
                }
                details {
                    summary { code { (untrusted(&note.file)) } }
                    pre { @for text in long_texts { (untrusted(text)) "\n" } }
                }
            }
        }
    }
}
