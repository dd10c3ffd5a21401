//! Testers' notes and crashes, each with its picture.

use std::fmt::{self, Write};

use super::{data_url, text};
use crate::playtest::text::date;
use crate::playtest::{Details, Note};
use crate::scene::TICK;

/// What a note is known by on the picture: A to Z, and then A2.
pub(super) fn letter(index: usize) -> String {
    let (letter, round) = (char::from(b'A' + (index % 26) as u8), index / 26);
    if round == 0 { letter.into() } else { format!("{letter}{}", round + 1) }
}

pub(super) fn list(out: &mut impl Write, notes: &[&Note]) -> fmt::Result {
    notes.iter().enumerate().try_for_each(|(index, note)| card(out, index, note))
}

fn card(out: &mut impl Write, index: usize, note: &Note) -> fmt::Result {
    let Details { when, panic, tick, tester, build, system, adapter, settings, .. } = &note.details;
    write!(out, r#"<article class="note{}">"#, if panic.is_some() { " crash" } else { "" })?;
    if let Some(jpeg) = &note.thumbnail {
        write!(out, r#"<img tabindex="0" alt="The tester's screen" src="{}">"#, data_url("jpeg", jpeg))?;
    }
    write!(out, r#"<div><p class="words"><span class="letter">{}</span>"#, letter(index))?;
    match panic {
        Some(panic) => write!(out, "<b>Crash:</b> {}", text(panic.lines().next().unwrap_or_default()))?,
        None if note.details.note.is_empty() => write!(out, r#"<i class="faint">No words</i>"#)?,
        None => write!(out, "{}", text(&note.details.note))?,
    }
    write!(out, r#"</p><p class="faint">"#)?;
    tester.iter().try_for_each(|tester| write!(out, "{} · ", tester.skill.name()))?;
    if note.stage.is_some() {
        write!(out, "at {:.2} s · ", f64::from(*tick) * TICK)?;
    }
    write!(
        out,
        "{} · {} UTC</p><details><summary><code>{}</code></summary><pre>",
        text(build),
        date(*when),
        text(&note.file)
    )?;
    panic.iter().chain([system, adapter, settings]).try_for_each(|detail| writeln!(out, "{}", text(detail)))?;
    writeln!(out, "</pre></details></div></article>")
}
