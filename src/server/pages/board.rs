//! The page of a stage or a course with its board, and that of one run.

use axum::extract::{Path, Query, State};
use axum::response::Response;
use maud::{Markup, html};
use tiltway::sim::PHYSICS_VERSION;

use super::layout::page;
use super::parts::*;
use crate::clock::clock;
use crate::online::api::{Board, Class, Listing};
use crate::online::{Digest, Id};
use crate::server::app::AppState;
use crate::server::boards::{BoardParameters, read_board, read_run};
use crate::server::error::Answer;

pub async fn board(
    State(app): AppState,
    Path(digest): Path<Digest>,
    Query(parameters): Query<BoardParameters>,
) -> Answer<Response> {
    let board = read_board(&app, &digest, &parameters).await?;
    let listing = &board.listing;
    let link_to = |class| {
        let day = parameters.day.as_deref().map(|day| format!("&day={}", escaped(day))).unwrap_or_default();
        let physics = parameters.physics.map(|physics| format!("&physics={physics}")).unwrap_or_default();
        format!("{}{day}{physics}", board_link(listing, class))
    };
    let content = html! {
        section { (introduction(listing)) }
        section {
            h2 {
                @if let Some(day) = &parameters.day { "The board of " (day) } @else { "The board" }
                @if board.physics != PHYSICS_VERSION { ", under physics " (board.physics) }
                small { " · " (board.count) @if board.count == 1 { " player" } @else { " players" } }
            }
            .row {
                @for class in Class::ALL {
                    a.button href=(link_to(class)) aria-current=[(class == board.class).then_some("page")] { (class.title()) }
                }
            }
            (entry_table(&board))
            @if let Some(next) = &board.next {
                .row { a.button href={ (link_to(board.class)) "&after=" (next) } { "Next page" } }
            }
        }
    };
    Ok(page(&listing.name, content))
}

pub async fn run(State(app): AppState, Path(id): Path<Id>) -> Answer<Response> {
    let run = read_run(&app, &id).await?;
    let listing = app.listing(&run.digest).await?;
    let mut stages = Vec::new();
    for leg in &run.legs {
        stages.push(app.listing(&leg.stage).await?);
    }
    let content = html! {
        section {
            h1 { (clock(run.time)) " by " (player_link(&run.player, &run.name)) }
            p { (run.class.title()) " run on " a href=(board_link(&listing, run.class)) { bdi { (listing.name) } } }
            table {
                @for (index, (leg, stage)) in run.legs.iter().zip(&stages).enumerate() {
                    tr {
                        td { bdi { (stage.name) } }
                        td.figure { (clock(leg.time)) }
                        td.figure { a href=(watch_link(stage, &id, index)) { "Watch" } }
                        td.figure { a href={ "/api/runs/" (id) "/legs/" (index) } { "File" } }
                    }
                }
            }
            p { small { "Run " code { (id) } } }
        }
    };
    Ok(page(&format!("{} on {}", clock(run.time), listing.name), content))
}

fn introduction(listing: &Listing) -> Markup {
    html! {
        .hero {
            (picture(listing.picture.as_ref()))
            div {
                h1 { bdi { (listing.name) } }
                @if !listing.author.is_empty() { p.faint { "by " bdi { (listing.author) } } }
                @if listing.is_course() { p { "A course of " (listing.stages.len()) " stages, to play in Arcade." } }
                (difficulty_in_words(listing.difficulty))
                .row {
                    @if let Some(link) = play_link(listing) { a.button.main href=(link) { "Play" } }
                    @if let Some(pack) = &listing.pack { a.button href={ "/packs/" (pack.id) } { "Its pack" } }
                }
            }
        }
    }
}

pub fn entry_table(board: &Board) -> Markup {
    html! {
        @if board.entries.is_empty() {
            p.faint { "Nobody has a time here yet." }
        } @else {
            table {
                tr { th.figure { "Rank" } th { "Player" } th.figure { "Time" } th {} }
                @for entry in &board.entries {
                    tr {
                        td.figure { (entry.rank) }
                        td { (player_link(&entry.player, &entry.name)) }
                        td.figure { a href={ "/runs/" (entry.run) } { (clock(entry.time)) } }
                        td.figure {
                            @if !board.listing.is_course() { a href=(watch_link(&board.listing, &entry.run, 0)) { "Watch" } }
                        }
                    }
                }
            }
        }
    }
}
