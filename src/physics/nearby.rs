use super::service::BodyProxy;
use super::{BALL_RADIUS, Service};
use crate::geometry::Triangle;
use crate::math::{Bounds, DVec3};

/// How far beyond the ball's needs a refill looks.
const MARGIN: f64 = 0.6;

/// The broad phase's cache of the bodies round the ball, so that the BVHs are queried only every few metres. It never
/// affects a result.
#[derive(Clone, Debug)]
pub(super) struct NearbyCache {
    region: Bounds,
    pub triangles: Vec<CachedTriangle>,
    /// In order of body.
    pub proxies: Vec<BodyProxy>,
    /// How far the ball has gone, over every state that has used this cache.
    pub odometer: f64,
    last_seen: DVec3,
}

/// A static triangle, which is not tested until the ball has gone far enough to reach it.
#[derive(Clone, Copy, Debug)]
pub(super) struct CachedTriangle {
    /// The odometer's reading at which the ball could first touch it.
    pub reachable_at: f64,
    pub item: usize,
    /// With `level`, a separating plane that the triangle lies wholly behind. A ball that rolls past stays in front of
    /// the plane long after the odometer has run out, so this saves most of the exact tests.
    facing: DVec3,
    level: f64,
}

impl CachedTriangle {
    /// A lower bound on the gap between the triangle and a ball at `centre`.
    #[inline]
    pub fn clearance(&self, centre: DVec3) -> f64 {
        self.facing.dot(centre) - self.level
    }

    /// Turns the plane to face along a direction of unit length or zero.
    #[inline]
    pub fn face(&mut self, triangle: &Triangle, facing: DVec3) {
        let [a, b, c] = triangle.corners;
        self.facing = facing;
        self.level = facing.dot(a).max(facing.dot(b)).max(facing.dot(c)) + BALL_RADIUS;
    }
}

impl NearbyCache {
    pub fn new(service: &Service) -> Self {
        Self {
            region: Bounds::EMPTY,
            triangles: Vec::with_capacity(service.static_triangles.len().min(4096)),
            proxies: Vec::with_capacity(service.proxies.len().min(1024)),
            odometer: 0.0,
            last_seen: DVec3::ZERO,
        }
    }

    /// Refills the cache unless it covers `region`, for a ball at `position` that is going at `velocity`.
    #[inline]
    pub fn cover(&mut self, service: &Service, region: Bounds, position: DVec3, velocity: DVec3) {
        if position != self.last_seen {
            self.odometer += position.distance(self.last_seen);
            self.last_seen = position;
        }
        if !self.region.holds(region) {
            self.refill(service, region, velocity);
        }
    }

    fn refill(&mut self, service: &Service, needed: Bounds, velocity: DVec3) {
        let ahead = Bounds::of([DVec3::ZERO, (velocity * 0.15).clamp_length_max(2.0)]);
        let region = needed.shifted_by(ahead).grown(MARGIN);
        self.region = region;
        self.odometer = 0.0;
        let centre = self.last_seen;
        self.triangles.clear();
        service.static_bvh.within(region, |item| {
            let bounds = service.static_triangles[item].triangle.bounds();
            if bounds.meets(region) {
                // The first plane touches the triangle's box.
                let corner = centre.clamp(bounds.min, bounds.max);
                let facing = (centre - corner).normalize_or_zero();
                let level = facing.dot(corner) + BALL_RADIUS;
                self.triangles.push(CachedTriangle { reachable_at: facing.dot(centre) - level, item, facing, level });
            }
        });
        self.proxies.clear();
        service.proxy_bvh.within(region, |item| {
            let proxy = service.proxies[item];
            if proxy.reach.meets(region) {
                self.proxies.push(proxy);
            }
        });
        self.proxies.sort_unstable_by_key(|proxy| proxy.body);
    }
}
