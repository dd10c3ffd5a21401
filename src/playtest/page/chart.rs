//! A stage from above, with every path, the falls, where people gave up and where they wrote notes.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::stage::{HOT_SPOTS, Row};
use super::{counted, data_url, notes};
use crate::map::Map;
use crate::math::DVec3;
use crate::playtest::{Attempt, Cluster, Figures, StageFindings};
use crate::stage::Stage;

const PIXELS: u32 = 720;
/// A narrow stage is given this much width, since balls fall to its sides.
const NARROWEST: u32 = 400;
const LEGEND: &str = r#"<figcaption><span class="key start">start</span><span class="key goal">goal</span>
<span class="key won">cleared</span><span class="key lost">not cleared</span><span class="key fell">falls</span>
<span class="key quit">gave up</span><span class="key noted">note</span></figcaption>"#;

pub(super) fn draw(out: &mut impl Write, stage: &Stage, found: &StageFindings, rows: &[Row]) -> fmt::Result {
    let map = Map::of(stage, PIXELS);
    let (width, height) = map.size();
    let (frame, picture) = (width.max(NARROWEST), data_url("png", &map.png()));
    let left = -i64::from((frame - width) / 2);
    write!(out, r#"<svg viewBox="{left} 0 {frame} {height}" role="img" aria-label="The stage from above">"#)?;
    write!(out, r#"<image width="{width}" height="{height}" href="{picture}"/>"#)?;
    paths(out, &map, found, rows)?;
    rows.iter().enumerate().try_for_each(|(index, row)| marks(out, &map, index, row.figures))?;
    for (index, position) in found.notes.iter().enumerate().filter_map(|(index, note)| Some((index, note.position?))) {
        let ([x, y], letter) = (pixel(&map, position), notes::letter(index));
        write!(
            out,
            r#"<g class="pin" transform="translate({x} {y})"><path d="M0 0l-6-9h-6v-21h24v21h-6z"/><text y="-19">{letter}</text></g>"#
        )?;
    }
    writeln!(out, "</svg>{LEGEND}")
}

fn paths(out: &mut impl Write, map: &Map, found: &StageFindings, rows: &[Row]) -> fmt::Result {
    let row_of: BTreeMap<_, _> = rows.iter().enumerate().map(|(index, row)| ((row.kind, row.name), index)).collect();
    let (won, lost): (Vec<_>, _) = found.all.played.iter().partition(|(_, attempt)| attempt.is_clear());
    for (result, played) in [("won", won), ("lost", lost)] {
        // Many faint paths add up to show the busy ways.
        let opacity = (2.5 / (played.len() as f64).sqrt()).clamp(0.1, 0.9);
        write!(out, r#"<g class="paths {result}" stroke-opacity="{opacity:.2}">"#)?;
        for (entry, attempt) in played {
            let [skill, build] =
                [("skill", entry.tester.skill.name()), ("build", &entry.build)].map(|row| row_of[&row]);
            writeln!(out, r#"<path class="some v0 v{skill} v{build}" d="{}"/>"#, outline(map, attempt))?;
        }
        write!(out, "</g>")?;
    }
    Ok(())
}

fn outline(map: &Map, attempt: &Attempt) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        for line in &attempt.path {
            let mut last = None;
            for [x, y] in line.iter().map(|&point| pixel(map, point)) {
                match last.replace([x, y]) {
                    None => write!(out, "M{x} {y}")?,
                    Some([from_x, from_y]) => write!(out, "l{} {}", x - from_x, y - from_y)?,
                }
            }
        }
        Ok(())
    })
}

fn marks(out: &mut impl Write, map: &Map, row: usize, figures: &Figures) -> fmt::Result {
    write!(out, r#"<g class="some v{row}"><path class="falls" d=""#)?;
    figures.falls.iter().map(|&fall| pixel(map, fall)).try_for_each(|[x, y]| write!(out, "M{x} {y}h0"))?;
    write!(out, r#""/>"#)?;
    // The largest goes on top. A lone fall that has no number is only its dot.
    let ringed = figures.clusters.iter().enumerate().filter(|(index, cluster)| *index < HOT_SPOTS || cluster.falls > 1);
    ringed.rev().try_for_each(|(index, cluster)| ring(out, map, index, cluster, figures.clusters[0].falls))?;
    for [x, y] in figures.gave_up.iter().map(|&place| pixel(map, place)) {
        write!(
            out,
            r#"<path class="gave-up" d="M{x} {y}m0-7l7 7-7 7-7-7z"><title>A tester gave up here</title></path>"#
        )?;
    }
    write!(out, "</g>")
}

fn ring(out: &mut impl Write, map: &Map, index: usize, cluster: &Cluster, most: usize) -> fmt::Result {
    let ([x, y], radius) =
        (pixel(map, cluster.position), 8.0 + 20.0 * (cluster.falls as f64 / most.max(4) as f64).sqrt());
    write!(
        out,
        r#"<g class="cluster" transform="translate({x} {y})"><title>{}</title>"#,
        counted(cluster.falls, "fall")
    )?;
    write!(out, r#"<circle r="{radius:.0}"/>"#)?;
    if index < HOT_SPOTS {
        let aside = radius + 6.0;
        write!(out, r#"<circle class="badge" cx="{aside:.0}" r="11"/><text x="{aside:.0}">{}</text>"#, index + 1)?;
    }
    write!(out, "</g>")
}

fn pixel(map: &Map, point: DVec3) -> [i64; 2] {
    map.project(point).round().as_i64vec2().to_array()
}
