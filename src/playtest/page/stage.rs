//! One stage's part of the page.

use maud::{Markup, html};

use super::{chart, clear_rate, counted, dash, gave_up, notes, rating, untrusted};
use crate::playtest::{Cluster, Figures, StageFindings, StageLabel};
use crate::stage::Stage;

/// How many clusters are numbered and listed.
pub(super) const HOT_SPOTS: usize = 5;

/// A row of a stage's table. All that belongs to the row with index N in [`rows`] has the class `vN`.
pub(super) struct FiguresRow<'a> {
    pub grouping: RowGrouping,
    pub name: &'a str,
    pub figures: &'a Figures<'a>,
}

/// What the attempts in a row have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RowGrouping {
    All,
    Skill,
    Build,
}

impl RowGrouping {
    fn class(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Skill => "skill",
            Self::Build => "build",
        }
    }
}

pub(super) fn rows<'a>(found: &'a StageFindings) -> Vec<FiguresRow<'a>> {
    let mut rows = vec![FiguresRow { grouping: RowGrouping::All, name: "Everyone", figures: &found.all }];
    for group in &found.by_skill {
        rows.push(FiguresRow { grouping: RowGrouping::Skill, name: group.name.name(), figures: &group.figures });
    }
    for group in &found.by_build {
        rows.push(FiguresRow { grouping: RowGrouping::Build, name: group.name, figures: &group.figures });
    }
    rows
}

pub(super) fn section(rank: usize, found: &StageFindings, stage: Option<&Stage>) -> Markup {
    let rows = rows(found);
    let id = found.label.id.as_deref().unwrap_or_default();
    html! {
        section.stage id={ "stage-" (rank) } {
            h2 { span.rank { (rank) } (untrusted(&found.label.name)) " " small { (untrusted(id)) } }
            div.columns {
                figure {
                    @if let Some(stage) = stage {
                        (chart::draw(stage, found, &rows))
                    } @else {
                        p.missing { "This stage's file was not found. Name its folder with " code { "--stages" } "." }
                    }
                }
                div {
                    (table(rank, &rows))
                    p.faint { (remarks(found, stage)) }
                    @for (index, row) in rows.iter().enumerate() { (hot_spots(index, row)) }
                    (notes::list(&found.notes))
                }
            }
        }
    }
}

fn table(rank: usize, rows: &[FiguresRow]) -> Markup {
    html! {
        div.scroll {
            table {
                thead {
                    tr {
                        th scope="col" { "Show on the picture" }
                        th scope="col" { "Attempts" }
                        th scope="col" { "Clear rate" }
                        th scope="col" { "Tries to" br; "first clear" }
                        th scope="col" { "Best" }
                        th scope="col" { "Median" }
                        th scope="col" { "Gave up" }
                        th scope="col" { "Rating" }
                    }
                }
                @for (index, row) in rows.iter().enumerate() { (table_row(rank, index, row)) }
            }
        }
    }
}

fn table_row(rank: usize, index: usize, row: &FiguresRow) -> Markup {
    let figures = row.figures;
    html! {
        tr class=(row.grouping.class()) {
            th scope="row" {
                label {
                    input type="radio" name={ "rows-" (rank) } class={ "v" (index) } checked[index == 0];
                    (untrusted(row.name))
                }
            }
            td { (figures.attempts) }
            td { (clear_rate(figures)) }
            td { @if let Some(tries) = figures.first_clear { (tries.to_string()) } @else { (dash()) } }
            td { (seconds(figures.times.map(|times| times.best))) }
            td { (seconds(figures.times.map(|times| times.median))) }
            td { (gave_up(figures)) }
            td { (rating(figures)) }
        }
    }
}

fn seconds(time: Option<f64>) -> Markup {
    let Some(time) = time else { return dash() };
    html! { (format!("{time:.2} s")) }
}

/// A sentence for each kind of unusual attempt that there was.
fn remarks(found: &StageFindings, stage: Option<&Stage>) -> String {
    let all = &found.all;
    let on_other_versions = stage.map_or(0, |stage| {
        let pictured = StageLabel::of(stage).fingerprint;
        all.played.iter().filter(|played| played.entry.stage.fingerprint != pictured).count()
    });
    let counts = [
        (all.simulated, "simulated"),
        (all.timeouts, "ran out of time"),
        (all.left, "restarted or quit before the end"),
        (all.assisted, "had an assist on"),
        (on_other_versions, "on another version of the stage than the one pictured"),
        (found.practice, "in practice mode, and not counted"),
    ];
    let mut sentences = Vec::new();
    for (count, remark) in counts {
        if count > 0 {
            sentences.push(format!("{} {remark}.", counted(count, "attempt")));
        }
    }
    sentences.join(" ")
}

fn hot_spots(index: usize, row: &FiguresRow) -> Markup {
    let all_falls = row.figures.falls.len();
    html! {
        div class={ "some v" (index) } {
            h3 { (counted(all_falls, "fall")) " " small { (untrusted(row.name)) } }
            ol.spots {
                @for cluster in row.figures.clusters.iter().take(HOT_SPOTS) { (hot_spot(cluster, all_falls)) }
            }
        }
    }
}

fn hot_spot(cluster: &Cluster, all_falls: usize) -> Markup {
    let percent = 100.0 * cluster.falls as f64 / all_falls as f64;
    let testers = counted(cluster.testers, "tester");
    // Adding zero turns -0 into 0.
    let [x, y, z] = cluster.position.to_array().map(|metres| (metres * 10.0).round() / 10.0 + 0.0);
    html! {
        li {
            b { (cluster.falls) } " " span.faint { (format!("({percent:.0}%, {testers})")) }
            @if let Some(object) = &cluster.object { " from " code { (untrusted(object)) } }
            " at " code { (format!("[{x}, {y}, {z}]")) }
        }
    }
}
