//! Requests from a desktop. Each blocks its thread.

use std::io::ErrorKind;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ureq::Agent;
use ureq::tls::TlsConfig;

use super::client::{HttpRequest, HttpResponse, Transport, Unreachable};
use crate::shipped::BUILD;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// It keeps a connection open from one request to the next.
static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    #[expect(
        deprecated,
        reason = "the other provider is a large C library, which is slow to build and to cross-compile"
    )]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .user_agent(format!("Tiltway/{BUILD}"))
        .build()
        .into()
});

#[derive(Clone, Copy, Default)]
pub struct BlockingHttp;

impl Transport for BlockingHttp {
    async fn exchange(&self, request: HttpRequest<'_>) -> Result<HttpResponse, Unreachable> {
        exchange(request).map_err(|error| match error {
            ureq::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
                Unreachable("nothing is listening there".into())
            }
            // That is how a fault of TLS comes.
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => {
                Unreachable(format!("{error}. If it has no TLS, begin its address with http://"))
            }
            ureq::Error::Io(error) => Unreachable(error.to_string()),
            ureq::Error::Timeout(_) => Unreachable("it took too long".into()),
            error => Unreachable(error.to_string()),
        })
    }
}

fn exchange(request: HttpRequest) -> Result<HttpResponse, ureq::Error> {
    // A proxy that the environment names cannot reach a server on this computer, which is what plain HTTP is for.
    let proxy = AGENT.config().proxy().filter(|_| request.url.starts_with("https:")).cloned();
    let mut builder = ureq::http::Request::builder().method(request.method).uri(request.url);
    for (name, value) in request.headers {
        builder = builder.header(name, value);
    }
    let timeout = Duration::from_secs(request.timeout_seconds.into());
    let prepared =
        AGENT.configure_request(builder.body(request.body)?).proxy(proxy).timeout_global(Some(timeout)).build();
    let mut response = AGENT.run(prepared)?;
    // The reader refuses a body that reaches its limit.
    let body = response.body_mut().with_config().limit(request.max_answer_bytes as u64 + 1).read_to_vec()?;
    Ok(HttpResponse { status: response.status().as_u16(), body })
}
