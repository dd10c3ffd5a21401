//! A player's page: their places and their packs.

use axum::extract::{Path, State};
use axum::response::Response;
use maud::html;

use super::layout::page;
use super::parts::{board_link, pack_cards};
use crate::clock::clock;
use crate::online::api::Class;
use crate::online::{Id, Subject};
use crate::server::app::AppState;
use crate::server::database::PackFilter;
use crate::server::error::Answer;

const MOST_BOARDS: i64 = 150;

pub async fn player(State(app): AppState, Path(id): Path<Id>) -> Answer<Response> {
    let player = app.database.player(&id).await?;
    let packs = app.database.catalogue(&PackFilter { owner: Some(id.clone()), ..Default::default() }).await?;
    let mut places = Vec::new();
    for key in app.database.boards_of(&id, MOST_BOARDS).await? {
        let Some(listing) = app.find(&Subject::Digest(key.digest.clone())).await? else { continue };
        let standing = app.database.board(&key).await?.standing(&id).await?;
        places.extend(standing.map(|standing| (listing, key.class, standing.entry)));
    }
    let content = html! {
        section {
            h1 { bdi { (player.name) } }
            p.faint { "Friend code " code { (id) } }
        }
        @if !packs.packs.is_empty() {
            section {
                h2 { "Packs" }
                (pack_cards(&packs.packs))
                @if packs.has_more { .row { a.button href={ "/packs?owner=" (id) } { "All of them" } } }
            }
        }
        section {
            h2 { "Latest best times" }
            @if places.is_empty() { p.faint { "None yet." } }
            table {
                @for (listing, class, entry) in &places {
                    tr {
                        td.figure { "#" (entry.rank) }
                        td {
                            a href=(board_link(listing, *class)) { bdi { (listing.name) } }
                            @if listing.is_course() { " " span.badge { "Course" } }
                            @if *class != Class::Plain { " " span.badge { (class.title()) } }
                        }
                        td.figure { a href={ "/runs/" (entry.run) } { (clock(entry.time)) } }
                    }
                }
            }
        }
    };
    Ok(page(&player.name, content))
}
