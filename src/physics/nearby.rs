use super::service::BodyProxy;
use super::{BALL_RADIUS, Service};
use crate::geometry::Triangle;
use crate::math::{Bounds, DVec3};

/// How far beyond the ball's needs a refill looks.
const MARGIN: f64 = 0.6;
/// A refill that finds more triangles or bodies than this takes only what the ball needs at that moment.
const CROWD: usize = 4096;
/// In a tick's first searches, static triangles count as work only if they are a crowd. Counting them would cost
/// an ordinary tick as much as testing them does.
const UNCOUNTED_SEARCHES: u32 = 16;
/// In its later searches, they count if they are more than this.
const FEW: usize = 128;
/// The work of a search that meets few triangles.
const SEARCH_WORK: usize = 8;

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
    /// How many times the triangles have been searched in this tick.
    searches: u32,
    /// Whether a refill in this tick has found a crowd.
    is_crowded: bool,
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
            searches: 0,
            is_crowded: false,
        }
    }

    #[inline]
    pub fn begin_tick(&mut self) {
        self.searches = 0;
        self.is_crowded = false;
    }

    /// The work of searching the static triangles in a covered region. It does not depend on what else is cached.
    #[inline]
    pub fn search_work(&mut self, service: &Service, region: Bounds) -> usize {
        self.searches += 1;
        let free = if self.searches <= UNCOUNTED_SEARCHES { CROWD } else { FEW };
        if self.triangles.len() <= free {
            return SEARCH_WORK;
        }
        let meets = |cached: &&CachedTriangle| service.static_triangles[cached.item].triangle.bounds().meets(region);
        let count = self.triangles.iter().filter(meets).count();
        SEARCH_WORK + if count > free { count } else { 0 }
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
        self.region = needed.shifted_by(ahead).grown(MARGIN);
        self.is_crowded = self.is_crowded || !self.fill(service, self.region, CROWD);
        if self.is_crowded {
            self.fill(service, needed, usize::MAX);
            // A crowd is never kept, or a smaller search would pay for it uncounted.
            self.region = Bounds::EMPTY;
        }
    }

    /// Gives false, and stops, if the region has more than `most` triangles or bodies.
    fn fill(&mut self, service: &Service, region: Bounds, most: usize) -> bool {
        self.odometer = 0.0;
        let centre = self.last_seen;
        self.triangles.clear();
        service.static_bvh.within_while(region, |item| {
            let bounds = service.static_triangles[item].triangle.bounds();
            if bounds.meets(region) {
                // The first plane touches the triangle's box.
                let corner = centre.clamp(bounds.min, bounds.max);
                let facing = (centre - corner).normalize_or_zero();
                let level = facing.dot(corner) + BALL_RADIUS;
                self.triangles.push(CachedTriangle { reachable_at: facing.dot(centre) - level, item, facing, level });
            }
            self.triangles.len() <= most
        });
        self.proxies.clear();
        service.proxy_bvh.within_while(region, |item| {
            let proxy = service.proxies[item];
            if proxy.reach.meets(region) {
                self.proxies.push(proxy);
            }
            self.proxies.len() <= most
        });
        self.proxies.sort_unstable_by_key(|proxy| proxy.body);
        self.triangles.len() <= most && self.proxies.len() <= most
    }
}
