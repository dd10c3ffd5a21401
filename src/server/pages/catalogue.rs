//! The catalogue's page, and that of one pack.

use axum::extract::{Path, Query, State};
use axum::response::Response;
use maud::html;

use super::layout::page;
use super::parts::*;
use crate::online::Id;
use crate::online::api::PackOrder;
use crate::server::app::AppState;
use crate::server::database::PackFilter;
use crate::server::error::Answer;

pub async fn catalogue(State(app): AppState, Query(filter): Query<PackFilter>) -> Answer<Response> {
    let found = app.database.catalogue(&filter).await?;
    let link_to = |page: u32| {
        let owner = filter.owner.as_ref().map(|owner| format!("&owner={owner}")).unwrap_or_default();
        format!("/packs?search={}&order={}&page={page}{owner}", escaped(&filter.search), filter.order.name())
    };
    let content = html! {
        section {
            h1 { "Catalogue" }
            form.row action="/packs" {
                input type="search" name="search" value=(filter.search) placeholder="A pack, a stage or a designer"
                    aria-label="Search" maxlength="80";
                select name="order" aria-label="Order" {
                    @for order in PackOrder::ALL {
                        option value=(order.name()) selected[order == filter.order] { (order.title()) }
                    }
                }
                button { "Search" }
            }
            @if found.packs.is_empty() { p.faint { "No pack was found." } }
            (pack_cards(&found.packs))
            .row {
                @if filter.page > 0 { a.button href=(link_to(filter.page - 1)) { "Page before" } }
                @if found.has_more { a.button href=(link_to(filter.page + 1)) { "Next page" } }
            }
        }
    };
    Ok(page("Catalogue", content))
}

pub async fn pack(State(app): AppState, Path(id): Path<Id>) -> Answer<Response> {
    let pack = app.database.pack(&id).await?;
    let listings = app.database.listings_of(&id).await?;
    let content = html! {
        section.hero {
            (picture(Some(&pack.picture)))
            div {
                h1 { bdi { (pack.name) } }
                p.faint { "by " (player_link(&pack.owner, &pack.owner_name)) " · " (pack.facts()) " · version\u{a0}" (pack.version) }
                (difficulty_in_words(pack.difficulty))
                .row {
                    @if let Some(link) = listings.first().and_then(play_link) { a.button.main href=(link) { "Play" } }
                    a.button href={ "/api/downloads/" (id) } { "Download" }
                }
                p { small { "Pack " code { (id) } } }
            }
        }
        section {
            h2 { "Stages and boards" }
            .cards { @for listing in &listings { (stage_card(listing)) } }
        }
    };
    Ok(page(&pack.name, content))
}
