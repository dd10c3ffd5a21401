//! What surrounds every page.

use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str =
    "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";

pub fn page(title: &str, content: Markup) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="theme-color" content="#2cb2f2";
                link rel="icon" href="data:,";
                title { (title) " · Tiltway" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    a.logo href="/" aria-label="Tiltway" { @for letter in "Tiltway".chars() { span { (letter) } } }
                    nav {
                        a href="/stages" { "Stages" }
                        a href="/packs" { "Catalogue" }
                        a href="/play/" { "Play" }
                    }
                }
                main { (content) }
            }
        }
    };
    with_policy(page.into_string())
}

pub fn with_policy(html: String) -> Response {
    ([(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "no-referrer")], Html(html)).into_response()
}

pub fn failure(message: &str) -> Response {
    page("Sorry", html! { section { h1 { "Sorry" } p.sentence { (message) "." } } })
}
