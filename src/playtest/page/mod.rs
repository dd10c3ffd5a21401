//! The findings as one HTML page. It has no script and loads nothing, and its own policy forbids both.

mod chart;
mod notes;
mod stage;

use base64::Engine;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

use super::{Figures, Findings, Skipped, StageFindings};
use crate::stage::Stage;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// The page. `stage_of` gives the stage to draw, or `None` if its file was not found.
pub fn page<'a>(findings: &Findings, stage_of: impl Fn(&StageFindings) -> Option<&'a Stage> + Sync) -> String {
    // Drawing a stage's map is the slow part, so the sections are made in parallel.
    let stages = findings.stages.par_iter().enumerate();
    let sections: Vec<_> = stages.map(|(index, found)| stage::section(index + 1, found, stage_of(found))).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Tiltway playtest report" }
                style { (PreEscaped(style_sheet(findings))) }
            }
            body {
                (heading(findings))
                main {
                    @if !findings.skipped.is_empty() { (skipped(findings.skipped)) }
                    (overview(findings))
                    @for section in &sections { (section) }
                    @if !findings.notes.is_empty() {
                        section {
                            h2 { "Away from any stage" }
                            (notes::list(&findings.notes))
                        }
                    }
                }
            }
        }
    };
    page.into_string()
}

/// It holds nothing that came from a tester's file, so it needs no escaping.
fn style_sheet(findings: &Findings) -> String {
    let mut sheet = include_str!("style.css").to_owned();
    let most_rows = findings.stages.iter().map(|found| stage::rows(found).len()).max().unwrap_or(0);
    // Choosing a row of a stage's table hides the other rows' marks on its picture.
    for row in 0..most_rows {
        sheet += &format!(".stage:has(input.v{row}:checked) .some:not(.v{row}) {{ display: none }}\n");
    }
    sheet
}

fn heading(findings: &Findings) -> Markup {
    let reports = || findings.stages.iter().flat_map(|found| &found.notes).chain(&findings.notes);
    let crashes = reports().filter(|note| note.details.panic.is_some()).count();
    html! {
        header {
            h1 { span { "Tiltway" } " playtest report" }
            dl.totals {
                (total(findings.testers - findings.simulated_testers, "tester", "testers"))
                @if findings.simulated > 0 {
                    (total(findings.simulated_testers, "simulated player", "simulated players"))
                }
                (total(findings.attempts, "attempt", "attempts"))
                (total(findings.stages.len(), "stage", "stages"))
                (total(reports().count() - crashes, "note", "notes"))
                (total(crashes, "crash", "crashes"))
            }
            p {
                "From " (counted(findings.files, "file")) "."
                @if findings.duplicates > 0 {
                    " Left out: " (counted(findings.duplicates, "duplicate")) "."
                }
                @if findings.simulated > 0 {
                    " "
                    strong.warning { (findings.simulated) " of the attempts are simulated, not played by people." }
                }
            }
        }
    }
}

fn total(count: usize, singular: &str, plural: &str) -> Markup {
    let noun = if count == 1 { singular } else { plural };
    html! { div { dt { (noun) } dd { (count) } } }
}

fn skipped(files: &[Skipped]) -> Markup {
    html! {
        section.skipped {
            h2 { (counted(files.len(), "file")) " skipped" }
            ul {
                @for skipped in files {
                    li { code { (untrusted(&skipped.file)) } ": " (untrusted(&skipped.cause)) }
                }
            }
        }
    }
}

fn overview(findings: &Findings) -> Markup {
    let columns = ["Stage", "Novices clear", "Everyone clears", "Attempts", "Gave up", "Falls", "Rating", "Notes"];
    html! {
        section {
            h2 { "Stages " small { "the worst for novices first" } }
            div.scroll {
                table {
                    thead { tr { @for column in columns { th scope="col" { (column) } } } }
                    @for (index, found) in findings.stages.iter().enumerate() {
                        (overview_row(index + 1, found))
                    }
                }
            }
        }
    }
}

fn overview_row(rank: usize, found: &StageFindings) -> Markup {
    html! {
        tr {
            th scope="row" {
                span.rank { (rank) }
                a href={ "#stage-" (rank) } { (untrusted(&found.label.name)) }
            }
            td { (found.novices().map_or_else(dash, clear_rate)) }
            td { (clear_rate(&found.all)) }
            td { (found.all.attempts) }
            td { (gave_up(&found.all)) }
            td { (found.all.falls.len()) }
            td { (rating(&found.all)) }
            td { (found.notes.len()) }
        }
    }
}

/// What a cell shows when it has no figure.
fn dash() -> Markup {
    html! { span.faint { "–" } }
}

fn clear_rate(figures: &Figures) -> Markup {
    let Some(rate) = figures.clear_rate else { return dash() };
    let percent = format!("{:.0}%", rate * 100.0);
    // From red to green.
    let hue = rate * 140.0;
    html! {
        span.rate title={ (figures.clears) " of " (figures.attempts) } {
            span.bar { i style=(format!("width:{percent};--hue:{hue:.0}")) {} }
            b { (percent) }
        }
    }
}

fn gave_up(figures: &Figures) -> Markup {
    html! { (figures.gave_up.len()) " " span.faint { "of " (figures.testers) } }
}

fn rating(figures: &Figures) -> Markup {
    let Some(mean) = figures.rating else { return dash() };
    html! { span.star { "★" } (format!(" {mean:.1} ")) span.faint { "(" (figures.ratings) ")" } }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn data_url(image_format: &str, bytes: &[u8]) -> String {
    format!("data:image/{image_format};base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// Text from a tester's file. `maud` escapes its markup, and `bdi` keeps right-to-left text from reordering the page's
/// own. Control characters are replaced.
fn untrusted(text: &str) -> Markup {
    let is_unprintable = |character: char| character.is_control() && !matches!(character, '\n' | '\t' | '\r');
    html! { bdi { (text.replace(is_unprintable, "\u{fffd}")) } }
}
