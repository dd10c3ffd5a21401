//! A stage from above, with every path, the falls, where people gave up and where they wrote notes.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::stage::{FiguresRow, HOT_SPOTS, RowGrouping};
use super::{counted, data_url, notes};
use crate::map::Map;
use crate::math::DVec3;
use crate::playtest::findings::LoggedAttempt;
use crate::playtest::{Attempt, Cluster, Figures, StageFindings};
use crate::sim::Outcome;
use crate::stage::Stage;

const PIXELS: u32 = 720;
/// A narrow stage is given this much width, since balls fall to its sides.
const MIN_WIDTH: u32 = 400;

pub(super) fn draw(stage: &Stage, found: &StageFindings, rows: &[FiguresRow]) -> Markup {
    let map = Map::of(stage, PIXELS);
    let (width, height) = map.size();
    let view_width = width.max(MIN_WIDTH);
    let left = -i64::from((view_width - width) / 2);
    let (won, lost): (Vec<_>, Vec<_>) = found.all.played.iter().partition(|played| played.attempt.is_clear());
    html! {
        svg viewBox=(format!("{left} 0 {view_width} {height}")) role="img" aria-label="The stage from above" {
            image width=(width) height=(height) href=(data_url("png", &map.png())) {}
            (paths(&map, "won", &won, rows))
            (paths(&map, "lost", &lost, rows))
            @for (index, row) in rows.iter().enumerate() { (marks(&map, index, row.figures)) }
            @for (index, note) in found.notes.iter().enumerate() {
                @if let Some(position) = note.position { (pin(&map, index, position)) }
            }
        }
        figcaption {
            span.key.start { "start" }
            span.key.goal { (Outcome::Goal.name()) }
            span.key.won { "cleared" }
            span.key.lost { "not cleared" }
            span.key.fell { "falls" }
            span.key.quit { "gave up" }
            span.key.noted { "note" }
        }
    }
}

fn paths(map: &Map, class: &str, attempts: &[&LoggedAttempt], rows: &[FiguresRow]) -> Markup {
    let row_of: BTreeMap<_, _> =
        rows.iter().enumerate().map(|(index, row)| ((row.grouping, row.name), index)).collect();
    // Many faint paths add up to show the busy routes.
    let opacity = (2.5 / (attempts.len() as f64).sqrt()).clamp(0.1, 0.9);
    html! {
        g class={ "paths " (class) } stroke-opacity=(format!("{opacity:.2}")) {
            @for played in attempts {
                @let skill_row = row_of[&(RowGrouping::Skill, played.entry.tester.skill.name())];
                @let build_row = row_of[&(RowGrouping::Build, played.entry.build.as_str())];
                path class={ "some v0 v" (skill_row) " v" (build_row) } d=(path_data(map, played.attempt)) {}
            }
        }
    }
}

/// An attempt's path as SVG drawing commands. Relative moves keep them short.
fn path_data(map: &Map, attempt: &Attempt) -> String {
    let mut commands = String::new();
    for line in &attempt.path {
        let mut previous: Option<[i64; 2]> = None;
        for &point in line {
            let [x, y] = pixel(map, point);
            commands += &match previous {
                None => format!("M{x} {y}"),
                Some([from_x, from_y]) => format!("l{} {}", x - from_x, y - from_y),
            };
            previous = Some([x, y]);
        }
    }
    commands
}

/// The falls of one row of the table, their clusters, and where its testers gave up.
fn marks(map: &Map, row: usize, figures: &Figures) -> Markup {
    // A line of no length is drawn as its round cap.
    let dots: String = figures.falls.iter().map(|&fall| pixel(map, fall)).map(|[x, y]| format!("M{x} {y}h0")).collect();
    html! {
        g class={ "some v" (row) } {
            path.falls d=(dots) {}
            // The largest is drawn last, on top. A lone fall gets a ring only if it is numbered.
            @for (index, cluster) in figures.clusters.iter().enumerate().rev() {
                @if index < HOT_SPOTS || cluster.falls > 1 { (ring(map, index, cluster, figures.clusters[0].falls)) }
            }
            @for &position in &figures.gave_up {
                @let [x, y] = pixel(map, position);
                path.gave-up d=(format!("M{x} {y}m0-7l7 7-7 7-7-7z")) { title { "A tester gave up here" } }
            }
        }
    }
}

fn ring(map: &Map, index: usize, cluster: &Cluster, most_falls: usize) -> Markup {
    let radius = 8.0 + 20.0 * (cluster.falls as f64 / most_falls.max(4) as f64).sqrt();
    let badge_x = format!("{:.0}", radius + 6.0);
    html! {
        g.cluster transform=(translation(map, cluster.position)) {
            title { (counted(cluster.falls, "fall")) }
            circle r=(format!("{radius:.0}")) {}
            @if index < HOT_SPOTS {
                circle.badge cx=(badge_x) r="11" {}
                text x=(badge_x) { (index + 1) }
            }
        }
    }
}

/// Marks where a note was written.
fn pin(map: &Map, index: usize, position: DVec3) -> Markup {
    html! {
        g.pin transform=(translation(map, position)) {
            path d="M0 0l-6-9h-6v-21h24v21h-6z" {}
            text y="-19" { (notes::letter(index)) }
        }
    }
}

fn translation(map: &Map, point: DVec3) -> String {
    let [x, y] = pixel(map, point);
    format!("translate({x} {y})")
}

fn pixel(map: &Map, point: DVec3) -> [i64; 2] {
    map.project(point).round().as_i64vec2().to_array()
}
