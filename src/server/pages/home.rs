//! The front page, and the list of built-in stages.

use axum::extract::State;
use axum::response::Response;
use maud::html;

use super::board::entry_table;
use super::layout::page;
use super::parts::{pack_cards, picture, play_link, stage_card};
use crate::online::{Subject, unix_seconds};
use crate::server::app::AppState;
use crate::server::boards::{BoardParameters, read_board};
use crate::server::database::PackFilter;
use crate::server::error::Answer;

const SHOWN_ENTRIES: u32 = 5;
const SHOWN_PACKS: usize = 8;

pub async fn home(State(app): AppState) -> Answer<Response> {
    let daily = app.built_in().await?.daily(unix_seconds());
    let stage = &daily.listing;
    let today = BoardParameters { day: Some(daily.day.clone()), limit: Some(SHOWN_ENTRIES), ..Default::default() };
    let board = read_board(&app, &stage.digest, &today).await?;
    let mut packs = app.database.catalogue(&PackFilter::default()).await?.packs;
    packs.truncate(SHOWN_PACKS);
    let content = html! {
        section {
            .hero {
                (picture(stage.picture.as_ref()))
                div {
                    p.faint { "Stage of the day, " (daily.day) }
                    h1 { (stage.name) }
                    p { "Tilt the world, and roll to the goal. Every time here was simulated again by this server." }
                    .row {
                        @if let Some(link) = play_link(stage) { a.button.main href=(link) { "Play" } }
                        a.button href={ "/boards/" (stage.digest) "?day=" (daily.day) } { "Today's board" }
                    }
                }
            }
            (entry_table(&board))
        }
        section {
            h2 { "New in the catalogue" }
            @if packs.is_empty() { p.faint { "Nothing has been published yet." } }
            (pack_cards(&packs))
        }
    };
    Ok(page("Boards and stages", content))
}

pub async fn stages(State(app): AppState) -> Answer<Response> {
    let built_in = app.built_in().await?;
    let content = html! {
        @for world in &built_in.worlds {
            section {
                h2 { (world.name) }
                .cards {
                    @for digest in &world.stages {
                        @if let Some(stage) = built_in.find(&Subject::Digest(digest.clone())) { (stage_card(stage)) }
                    }
                }
            }
        }
        section {
            h2 { "Courses" }
            .cards { @for course in &built_in.courses { (stage_card(course)) } }
        }
    };
    Ok(page("Stages", content))
}
