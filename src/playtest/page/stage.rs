//! One stage's part of the page.

use std::fmt::{self, Write};

use super::{NOTHING, chart, clear_rate, counted, gave_up, notes, rating, table_head, text};
use crate::playtest::{Figures, StageFindings, StageLabel};
use crate::stage::Stage;

/// How many clusters are numbered and listed.
pub(super) const HOT_SPOTS: usize = 5;

/// A row of the table. Its place in [`rows`] is in the class of all that belongs to it.
pub(super) struct Row<'a> {
    pub kind: &'static str,
    pub name: &'a str,
    pub figures: &'a Figures<'a>,
}

pub(super) fn rows<'a>(found: &'a StageFindings) -> Vec<Row<'a>> {
    let all = Row { kind: "all", name: "Everyone", figures: &found.all };
    let skills =
        found.by_skill.iter().map(|group| Row { kind: "skill", name: group.name.name(), figures: &group.figures });
    let builds = found.by_build.iter().map(|group| Row { kind: "build", name: group.name, figures: &group.figures });
    std::iter::once(all).chain(skills).chain(builds).collect()
}

pub(super) fn section(out: &mut impl Write, rank: usize, found: &StageFindings, stage: Option<&Stage>) -> fmt::Result {
    let (name, id, rows) = (text(&found.label.name), text(found.label.id.as_deref().unwrap_or_default()), rows(found));
    write!(
        out,
        r#"<section class="stage" id="stage-{rank}"><h2><span class="rank">{rank}</span>{name} <small>{id}</small></h2>"#
    )?;
    write!(out, r#"<div class="columns"><figure>"#)?;
    match stage {
        Some(stage) => chart::draw(out, stage, found, &rows)?,
        None => write!(
            out,
            r#"<p class="missing">This stage's file was not found. Name its folder with <code>--stages</code>.</p>"#
        )?,
    }
    write!(out, "</figure><div>")?;
    table(out, rank, &rows)?;
    remarks(out, found, stage)?;
    rows.iter().enumerate().try_for_each(|(index, row)| hot_spots(out, index, row))?;
    notes::list(out, &found.notes)?;
    writeln!(out, "</div></div></section>")
}

fn table(out: &mut impl Write, rank: usize, rows: &[Row]) -> fmt::Result {
    write!(out, r#"<div class="scroll"><table>"#)?;
    table_head(
        out,
        &[
            "Show on the picture",
            "Attempts",
            "Clear rate",
            "Tries to<br>first clear",
            "Best",
            "Median",
            "Gave up",
            "Rating",
        ],
    )?;
    for (index, &Row { kind, name, figures }) in rows.iter().enumerate() {
        let checked = if index == 0 { " checked" } else { "" };
        write!(
            out,
            r#"<tr class="{kind}"><th scope="row"><label><input type="radio" name="rows-{rank}" class="v{index}"{checked}>"#
        )?;
        write!(out, "{}</label></th><td>{}</td><td>{}</td>", text(name), figures.attempts, clear_rate(Some(figures)))?;
        let [best, median] = figures.times.map_or([None; 2], |times| [times.best, times.median].map(Some));
        let seconds = |time: Option<f64>| time.map_or(NOTHING.into(), |time| format!("{time:.2} s"));
        let tries = figures.first_clear.map_or(NOTHING.into(), |tries| tries.to_string());
        write!(out, "<td>{tries}</td><td>{}</td><td>{}</td>", seconds(best), seconds(median))?;
        writeln!(out, "<td>{}</td><td>{}</td></tr>", gave_up(figures), rating(figures))?;
    }
    write!(out, "</table></div>")
}

fn remarks(out: &mut impl Write, found: &StageFindings, stage: Option<&Stage>) -> fmt::Result {
    let (all, drawn) = (&found.all, stage.map(|stage| StageLabel::of(stage).fingerprint));
    let elsewhere =
        all.played.iter().filter(|(entry, _)| drawn.as_ref().is_some_and(|own| *own != entry.stage.fingerprint));
    let remarks = [
        (all.simulated, "simulated"),
        (all.timeouts, "ran out of time"),
        (all.left, "restarted or quit before the end"),
        (all.assisted, "had an assist on"),
        (elsewhere.count(), "on another version of the stage than the one pictured"),
        (found.practice, "in practice mode, and not counted"),
    ];
    let remarks = remarks.iter().filter(|(count, _)| *count > 0);
    let remarks: Vec<_> = remarks.map(|(count, what)| format!("{} {what}.", counted(*count, "attempt"))).collect();
    write!(out, r#"<p class="faint">{}</p>"#, remarks.join(" "))
}

fn hot_spots(out: &mut impl Write, index: usize, row: &Row) -> fmt::Result {
    let all = row.figures.falls.len();
    write!(
        out,
        r#"<div class="some v{index}"><h3>{} <small>{}</small></h3><ol class="spots">"#,
        counted(all, "fall"),
        text(row.name)
    )?;
    for cluster in row.figures.clusters.iter().take(HOT_SPOTS) {
        let (share, testers) = (100.0 * cluster.falls as f64 / all as f64, counted(cluster.testers, "tester"));
        write!(out, r#"<li><b>{}</b> <span class="faint">({share:.0}%, {testers})</span>"#, cluster.falls)?;
        cluster.object.iter().try_for_each(|object| write!(out, " from <code>{}</code>", text(object)))?;
        let [x, y, z] = cluster.position.to_array().map(|metres| (metres * 10.0).round() / 10.0 + 0.0);
        write!(out, " at <code>[{x}, {y}, {z}]</code></li>")?;
    }
    write!(out, "</ol></div>")
}
