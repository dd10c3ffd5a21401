//! The findings as one HTML page. It has no script and loads nothing, and its own policy forbids both.

mod chart;
mod notes;
mod stage;

use std::fmt::{self, Display, Write};

use base64::Engine;
use rayon::prelude::*;

use super::{Figures, Findings, StageFindings};
use crate::stage::Stage;

const HEAD: &str = r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Tiltway playtest report</title>"#;

/// The page. `stage_of` gives the stage to draw, if it is to be had.
pub fn page<'a>(findings: &Findings, stage_of: impl Fn(&StageFindings) -> Option<&'a Stage> + Sync) -> String {
    let section =
        |(index, found)| fmt::from_fn(|out| stage::section(out, index + 1, found, stage_of(found))).to_string();
    let sections: String = findings.stages.par_iter().enumerate().map(section).collect();
    let whole = |out: &mut fmt::Formatter| {
        write!(out, "{HEAD}<style>{}", include_str!("style.css"))?;
        // Choosing a row of a stage's table hides the other rows' marks on its picture.
        for row in 0..findings.stages.iter().map(|found| stage::rows(found).len()).max().unwrap_or(0) {
            writeln!(out, ".stage:has(input.v{row}:checked) .some:not(.v{row}) {{ display: none }}")?;
        }
        write!(out, "</style></head><body>")?;
        heading(out, findings)?;
        write!(out, "<main>")?;
        skipped(out, findings)?;
        overview(out, findings)?;
        write!(out, "{sections}")?;
        if !findings.notes.is_empty() {
            write!(out, "<section><h2>Away from any stage</h2>")?;
            notes::list(out, &findings.notes)?;
            write!(out, "</section>")?;
        }
        writeln!(out, "</main></body></html>")
    };
    fmt::from_fn(whole).to_string()
}

fn heading(out: &mut impl Write, findings: &Findings) -> fmt::Result {
    let notes = || findings.stages.iter().flat_map(|found| &found.notes).chain(&findings.notes);
    let crashes = notes().filter(|note| note.details.panic.is_some()).count();
    write!(out, r#"<header><h1><span>Tiltway</span> playtest report</h1><dl class="totals">"#)?;
    let Findings { testers, simulated_testers, attempts, files, duplicates, simulated, .. } = *findings;
    let totals = [
        Some((testers - simulated_testers, "tester", "testers")),
        (simulated > 0).then_some((simulated_testers, "simulated player", "simulated players")),
        Some((attempts, "attempt", "attempts")),
        Some((findings.stages.len(), "stage", "stages")),
        Some((notes().count() - crashes, "note", "notes")),
        Some((crashes, "crash", "crashes")),
    ];
    for (count, one, many) in totals.into_iter().flatten() {
        write!(out, "<div><dt>{}</dt><dd>{count}</dd></div>", if count == 1 { one } else { many })?;
    }
    write!(out, "</dl><p>From {}.", counted(files, "file"))?;
    if duplicates > 0 {
        write!(out, " Left out: {}.", counted(duplicates, "duplicate"))?;
    }
    if simulated > 0 {
        write!(
            out,
            r#" <strong class="warning">{simulated} of the attempts are simulated, not played by people.</strong>"#
        )?;
    }
    writeln!(out, "</p></header>")
}

fn skipped(out: &mut impl Write, findings: &Findings) -> fmt::Result {
    if findings.skipped.is_empty() {
        return Ok(());
    }
    write!(out, r#"<section class="skipped"><h2>{} skipped</h2><ul>"#, counted(findings.skipped.len(), "file"))?;
    for file in findings.skipped {
        write!(out, "<li><code>{}</code>: {}</li>", text(&file.file), text(&file.cause))?;
    }
    writeln!(out, "</ul></section>")
}

fn overview(out: &mut impl Write, findings: &Findings) -> fmt::Result {
    write!(out, r#"<section><h2>Stages <small>the worst for novices first</small></h2><div class="scroll"><table>"#)?;
    table_head(out, &["Stage", "Novices clear", "Everyone clears", "Attempts", "Gave up", "Falls", "Rating", "Notes"])?;
    for (found, rank) in findings.stages.iter().zip(1..) {
        let (all, name) = (&found.all, text(&found.label.name));
        write!(
            out,
            r##"<tr><th scope="row"><span class="rank">{rank}</span><a href="#stage-{rank}">{name}</a></th>"##
        )?;
        write!(out, "<td>{}</td><td>{}</td>", clear_rate(found.novices()), clear_rate(Some(all)))?;
        write!(out, "<td>{}</td><td>{}</td><td>{}</td>", all.attempts, gave_up(all), all.falls.len())?;
        writeln!(out, "<td>{}</td><td>{}</td></tr>", rating(all), found.notes.len())?;
    }
    writeln!(out, "</table></div></section>")
}

fn table_head(out: &mut impl Write, columns: &[&str]) -> fmt::Result {
    write!(out, "<thead><tr>")?;
    columns.iter().try_for_each(|column| write!(out, r#"<th scope="col">{column}</th>"#))?;
    write!(out, "</tr></thead>")
}

const NOTHING: &str = r#"<span class="faint">–</span>"#;

fn clear_rate(figures: Option<&Figures>) -> String {
    let Some((figures, rate)) = figures.and_then(|own| Some((own, own.clear_rate?))) else { return NOTHING.into() };
    let (percent, hue, Figures { clears, attempts, .. }) = (rate * 100.0, rate * 140.0, figures);
    let bar = format!(r#"<span class="bar"><i style="width:{percent:.0}%;--hue:{hue:.0}"></i></span>"#);
    format!(r#"<span class="rate" title="{clears} of {attempts}">{bar}<b>{percent:.0}%</b></span>"#)
}

fn gave_up(figures: &Figures) -> String {
    format!(r#"{} <span class="faint">of {}</span>"#, figures.gave_up.len(), figures.testers)
}

fn rating(figures: &Figures) -> String {
    let stars =
        |mean| format!(r#"<span class="star">★</span> {mean:.1} <span class="faint">({})</span>"#, figures.ratings);
    figures.rating.map_or(NOTHING.into(), stars)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:image/{kind};base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// Anything that came from a file, as the content of an element. Nothing in it is markup, or turns the page's text round.
fn text(raw: &str) -> impl Display {
    fmt::from_fn(move |out| {
        out.write_str("<bdi>")?;
        for character in raw.chars() {
            match character {
                '&' | '<' | '>' | '"' | '\'' => write!(out, "&#{};", u32::from(character))?,
                '\n' | '\t' | '\r' => out.write_char(character)?,
                _ if character.is_control() => out.write_char(char::REPLACEMENT_CHARACTER)?,
                _ => out.write_char(character)?,
            }
        }
        out.write_str("</bdi>")
    })
}
