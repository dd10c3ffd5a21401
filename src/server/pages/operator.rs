//! The operator's page: the runs to review, and hiding and banning.

use axum::Form;
use axum::extract::State;
use axum::response::{Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::page;
use super::parts::player_link;
use crate::clock::clock;
use crate::online::Id;
use crate::server::app::AppState;
use crate::server::auth::Operator;
use crate::server::database::Measure;
use crate::server::error::{Answer, ServerError};

const IMPOSED: [(Measure, &str); 4] = [
    (Measure::HideRun, "Hide the run"),
    (Measure::HideName, "Hide the player's name"),
    (Measure::HidePack, "Hide the pack"),
    (Measure::Ban, "Ban the player's key"),
];

#[derive(Deserialize)]
pub struct Action {
    measure: Measure,
    id: String,
    in_force: bool,
    seal: String,
}

/// A browser sends the token with a form that any site submits. Only this page can know the seal.
fn seal(operator: &Operator) -> Id {
    Id::of_bytes(format!("form {}", operator.token).as_bytes())
}

pub async fn review(State(app): AppState, operator: Operator) -> Answer<Response> {
    let review = app.database.review().await?;
    let seal = seal(&operator);
    let content = html! {
        section {
            h1 { "Operator" }
            p { "The id of a run, a player or a pack is on its page, and at the end of that page's address." }
            form.row method="post" {
                (hidden_fields(&seal, true))
                select name="measure" aria-label="Measure" {
                    @for (measure, title) in IMPOSED { option value=(measure.name()) { (title) } }
                }
                input name="id" placeholder="Its id or its address" aria-label="Id" required;
                button { "Do it" }
            }
        }
        section {
            h2 { "Flagged runs" }
            @if review.flagged.is_empty() { p.faint { "None." } }
            @for flagged in &review.flagged {
                .case {
                    a href={ "/runs/" (flagged.run) } { b { (clock(flagged.time)) } }
                    " by " (player_link(&flagged.player, &flagged.name)) ": " (flagged.reason) "."
                    .row {
                        (button("It is fine", &seal, Measure::Flag, &flagged.run, false))
                        (button("Hide it", &seal, Measure::HideRun, &flagged.run, true))
                        (button("Ban the key", &seal, Measure::Ban, &flagged.player, true))
                    }
                }
            }
        }
        section {
            h2 { "In force" }
            @if review.in_force.is_empty() { p.faint { "Nothing is hidden, and nobody is banned." } }
            @for imposed in &review.in_force {
                .case.row {
                    span.badge { (imposed.measure.name()) }
                    bdi { (imposed.name) }
                    code { (imposed.id) }
                    (button("Undo", &seal, imposed.measure, &imposed.id, false))
                }
            }
        }
    };
    Ok(page("Operator", content))
}

pub async fn act(State(app): AppState, operator: Operator, Form(action): Form<Action>) -> Answer<Redirect> {
    if action.seal != seal(&operator).as_str() {
        return Err(ServerError::forbidden("that form did not come from the operator's page"));
    }
    let id = Id::from_link(&action.id).map_err(|error| ServerError::malformed(format!("that is no id: {error}")))?;
    app.database.set_measure(action.measure, &id, action.in_force).await?;
    Ok(Redirect::to("/operator"))
}

fn button(label: &str, seal: &Id, measure: Measure, id: &Id, in_force: bool) -> Markup {
    html! {
        form method="post" {
            (hidden_fields(seal, in_force))
            input type="hidden" name="measure" value=(measure.name());
            input type="hidden" name="id" value=(id);
            button { (label) }
        }
    }
}

fn hidden_fields(seal: &Id, in_force: bool) -> Markup {
    html! {
        input type="hidden" name="seal" value=(seal);
        input type="hidden" name="in_force" value=(in_force);
    }
}
