//! The parts of the OpenAPI description that all routes share.

use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Info, OpenApi, Ref, ResponseBuilder};
use utoipa::{PartialSchema, ToSchema};

use crate::online::SIGNATURE_HEADER;
use crate::online::api::Refusal;

const FAILURES: [(&str, &str); 2] = [
    ("4XX", "The request is refused. After a 429, `Retry-After` says how many seconds to wait."),
    ("503", "The database is away, or the server is busy. The same request may succeed later."),
];

pub fn complete(mut description: OpenApi) -> OpenApi {
    description.info = Info::new("Tiltway", env!("CARGO_PKG_VERSION"));
    let components = description.components.get_or_insert_default();
    components.schemas.insert(Refusal::name().into(), Refusal::schema());
    let signature =
        ApiKeyValue::with_description(SIGNATURE_HEADER, "A player's Ed25519 signature of this one request.");
    components.add_security_scheme("signature", SecurityScheme::ApiKey(ApiKey::Header(signature)));
    for token in ["operator_token", "inbox_token"] {
        components.add_security_scheme(token, SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    }
    for path in description.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.put, &mut path.post, &mut path.delete].into_iter().flatten() {
            for (status, meaning) in FAILURES {
                let content = Content::new(Some(Ref::from_schema_name(Refusal::name())));
                let response = ResponseBuilder::new().description(meaning).content("application/json", content);
                operation.responses.responses.insert(status.into(), response.build().into());
            }
        }
    }
    description
}
