//! Links, cards and figures that several pages share.

use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tiltway::pack::{PICTURE_HEIGHT, PICTURE_WIDTH};

use crate::online::Id;
use crate::online::api::{Class, Difficulty, Listing, PackSummary};

pub fn escaped(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

/// The browser build, with the stage's pack.
fn game_link(stage: &Listing, query: &str) -> String {
    match &stage.pack {
        Some(pack) => format!("/play/?pack=/api/downloads/{}&{query}", pack.id),
        None => format!("/play/?{query}"),
    }
}

/// A course and a retired stage have none.
pub fn play_link(stage: &Listing) -> Option<String> {
    (!stage.link_name.is_empty()).then(|| game_link(stage, &format!("stage={}", escaped(&stage.link_name))))
}

pub fn watch_link(stage: &Listing, run: &Id, leg: usize) -> String {
    game_link(stage, &format!("replay=/api/runs/{run}/legs/{leg}"))
}

pub fn board_link(listing: &Listing, class: Class) -> String {
    format!("/boards/{}?class={class}", listing.digest)
}

/// Someone's text is set apart, so that a name written from right to left cannot reorder what is round it.
pub fn player_link(player: &Id, name: &str) -> Markup {
    html! { a href={ "/players/" (player) } { bdi { (name) } } }
}

pub fn picture(path: Option<&String>) -> Markup {
    html! { @if let Some(path) = path { img src=(path) alt="" width=(PICTURE_WIDTH) height=(PICTURE_HEIGHT) loading="lazy"; } }
}

pub fn difficulty_badge(difficulty: Option<Difficulty>) -> Markup {
    html! { @if let Some(difficulty) = difficulty { span.badge { (difficulty.word()) } } }
}

pub fn difficulty_in_words(difficulty: Option<Difficulty>) -> Markup {
    html! {
        @if let Some(Difficulty { novice, regular, expert }) = difficulty {
            p {
                (difficulty_badge(difficulty))
                small { " Simulated players clear it: novice " (novice) "%, regular " (regular) "%, expert " (expert) "%." }
            }
        }
    }
}

/// It leads to the board. An arena has none, so its card plays it.
pub fn stage_card(listing: &Listing) -> Markup {
    let link = if listing.is_arena() { play_link(listing) } else { Some(format!("/boards/{}", listing.digest)) };
    html! {
        a.card href=[link] {
            (picture(listing.picture.as_ref()))
            b { bdi { (listing.name) } }
            @if let Some(kind) = listing.kind() { small { (kind) } }
            (difficulty_badge(listing.difficulty))
        }
    }
}

pub fn pack_cards(packs: &[PackSummary]) -> Markup {
    html! {
        .cards.large {
            @for pack in packs {
                a.card href={ "/packs/" (pack.id) } {
                    (picture(Some(&pack.picture)))
                    b { bdi { (pack.name) } }
                    small { "by " bdi { (pack.owner_name) } " · " (pack.facts()) }
                    (difficulty_badge(pack.difficulty))
                }
            }
        }
    }
}
