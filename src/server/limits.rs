//! How large a request may be, how often it may come, and how long it may take. Every request is of one kind.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::time::Duration;

use axum::http::Method;
use governor::clock::{Clock, DefaultClock};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::online::api::{MAX_PACK_BYTES, MAX_REPORT_BYTES, MAX_SUBMISSION_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RequestKind {
    /// A file of the browser build, or a picture. A first visit fetches hundreds.
    File,
    Read,
    Download,
    Run,
    Pack,
    Report,
    /// One that needs a token.
    Guarded,
    /// Any other that changes something.
    Write,
}

pub struct Limits {
    pub max_body_bytes: usize,
    /// How many one caller may make at once, and how many more in each minute.
    burst: u32,
    per_minute: u32,
    /// From its first line to its answer.
    pub time_limit: Duration,
}

/// What each caller has used. It is this server's own count, and starts afresh with it.
pub struct Rates([DefaultKeyedRateLimiter<IpAddr>; RequestKind::ALL.len()]);

impl RequestKind {
    const ALL: [Self; 8] =
        [Self::File, Self::Read, Self::Download, Self::Run, Self::Pack, Self::Report, Self::Guarded, Self::Write];

    pub fn of(method: &Method, path: &str) -> Self {
        let parts: Vec<_> = path.split('/').skip(1).collect();
        let is_read = [Method::GET, Method::HEAD].contains(method);
        match parts[..] {
            ["api", "boards", _, "runs"] if method == Method::POST => Self::Run,
            ["api", "packs"] if method == Method::POST => Self::Pack,
            ["api", "inbox"] if method == Method::POST => Self::Report,
            ["api", "inbox" | "operator", ..] | ["inbox" | "operator" | "metrics"] => Self::Guarded,
            _ if !is_read => Self::Write,
            ["play", ..] | ["api", _, _, "picture" | "pictures", ..] => Self::File,
            ["api", "downloads", _] => Self::Download,
            _ => Self::Read,
        }
    }

    /// For all callers together, if a request of this kind holds much memory or a worker.
    pub fn most_in_hand(self) -> Option<usize> {
        match self {
            Self::Run => Some(128),
            Self::Pack => Some(8),
            Self::Download | Self::Report => Some(16),
            Self::File | Self::Read | Self::Guarded | Self::Write => None,
        }
    }

    pub fn limits(self) -> Limits {
        const SMALL: usize = 4 << 10;
        let (max_body_bytes, burst, per_minute, seconds) = match self {
            Self::File => (SMALL, 2000, 6000, 15),
            Self::Read => (SMALL, 200, 600, 15),
            Self::Download => (SMALL, 30, 30, 60),
            Self::Run => (MAX_SUBMISSION_BYTES, 120, 60, 120),
            Self::Pack => (MAX_PACK_BYTES, 12, 2, 280),
            Self::Report => (MAX_REPORT_BYTES, 40, 10, 280),
            Self::Guarded => (SMALL, 600, 1200, 120),
            Self::Write => (SMALL, 30, 30, 120),
        };
        Limits { max_body_bytes, burst, per_minute, time_limit: Duration::from_secs(seconds) }
    }
}

impl Rates {
    pub fn new(factor: NonZeroU32) -> Self {
        let scaled = |count| NonZeroU32::new(count).expect("no limit is zero").saturating_mul(factor);
        let limiter = |limits: Limits| {
            RateLimiter::keyed(Quota::per_minute(scaled(limits.per_minute)).allow_burst(scaled(limits.burst)))
        };
        Self(RequestKind::ALL.map(RequestKind::limits).map(limiter))
    }

    /// Counts a request. If it is one too many, the error is how long to wait.
    pub fn admit(&self, kind: RequestKind, caller: IpAddr) -> Result<(), Duration> {
        let admitted = self.0[kind as usize].check_key(&household(caller));
        admitted.map_err(|refusal| refusal.wait_time_from(DefaultClock::default().now()))
    }

    pub fn forget_idle_callers(&self) {
        for limiter in &self.0 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// One home has a whole /64 of IPv6 addresses.
pub fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}
