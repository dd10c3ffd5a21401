//! Counts since the server started, in Prometheus's text format.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;

use super::worker::Lanes;

/// The upper edges of the histogram's buckets, in seconds.
const EDGES: [f64; 6] = [0.002, 0.01, 0.05, 0.25, 2.0, f64::INFINITY];

/// By the pattern of each route, of which there are few.
#[derive(Default)]
pub struct Metrics(Mutex<BTreeMap<String, RouteMetrics>>);

#[derive(Default)]
struct RouteMetrics {
    by_status: BTreeMap<u16, u64>,
    /// How many requests took no longer than each edge.
    within: [u64; EDGES.len()],
    seconds: f64,
}

impl Metrics {
    pub fn count_request(&self, route: &str, status: StatusCode, elapsed: Duration) {
        let seconds = elapsed.as_secs_f64();
        let mut routes = self.routes();
        let metrics = routes.entry(route.into()).or_default();
        *metrics.by_status.entry(status.as_u16()).or_default() += 1;
        metrics.seconds += seconds;
        for (count, edge) in metrics.within.iter_mut().zip(EDGES) {
            *count += u64::from(seconds <= edge);
        }
    }

    pub fn to_text(&self, lanes: &Lanes) -> String {
        let routes = self.routes();
        let mut text = String::from("# TYPE tiltway_requests_total counter\n");
        for (route, metrics) in routes.iter() {
            for (status, count) in &metrics.by_status {
                text += &format!("tiltway_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}\n");
            }
        }
        text += "# TYPE tiltway_request_seconds histogram\n";
        for (route, metrics) in routes.iter() {
            for (count, edge) in metrics.within.iter().zip(EDGES) {
                let edge = if edge.is_finite() { edge.to_string() } else { "+Inf".into() };
                text += &format!("tiltway_request_seconds_bucket{{route=\"{route}\",le=\"{edge}\"}} {count}\n");
            }
            text += &format!("tiltway_request_seconds_sum{{route=\"{route}\"}} {}\n", metrics.seconds);
            text +=
                &format!("tiltway_request_seconds_count{{route=\"{route}\"}} {}\n", metrics.within[EDGES.len() - 1]);
        }
        text += "# TYPE tiltway_jobs gauge\n";
        let Lanes { built_in_runs, published_runs, packs, reports } = lanes;
        let named = [
            ("built_in_runs", built_in_runs),
            ("published_runs", published_runs),
            ("packs", packs),
            ("reports", reports),
        ];
        for (name, lane) in named {
            text += &format!("tiltway_jobs{{lane=\"{name}\"}} {}\n", lane.load());
        }
        text
    }

    fn routes(&self) -> MutexGuard<'_, BTreeMap<String, RouteMetrics>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
