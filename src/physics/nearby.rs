use super::Service;
use super::separators::Separators;
use super::service::BodyProxy;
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
    /// Indices of static triangles. Each has its plane in the same slot of `separators`.
    pub triangles: Vec<u32>,
    pub separators: Separators,
    /// The slots of the triangles that need the exact test.
    pub candidates: Vec<u32>,
    /// A centre for which `candidates` is complete.
    listed_at: DVec3,
    /// A centre at which every plane is either clear of the ball or open.
    pub tested_at: DVec3,
    /// In order of body.
    pub proxies: Vec<BodyProxy>,
    /// How many times the triangles have been searched in this tick.
    searches: u32,
    /// Whether a refill in this tick has found a crowd.
    is_crowded: bool,
}

impl NearbyCache {
    pub fn new(service: &Service) -> Self {
        let triangles = service.static_triangles.len().min(CROWD + 1);
        Self {
            region: Bounds::EMPTY,
            triangles: Vec::with_capacity(triangles),
            separators: Separators::with_capacity(triangles),
            candidates: Vec::with_capacity(triangles),
            listed_at: DVec3::NAN,
            tested_at: DVec3::NAN,
            proxies: Vec::with_capacity(service.proxies.len().min(1024)),
            searches: 0,
            is_crowded: false,
        }
    }

    #[inline]
    pub fn begin_tick(&mut self) {
        self.searches = 0;
        self.is_crowded = false;
    }

    /// Refills the cache unless it covers `region`, for a ball at `position` that is going at `velocity`.
    #[inline(always)]
    pub fn cover(&mut self, service: &Service, region: Bounds, position: DVec3, velocity: DVec3) {
        if !self.region.holds(region) {
            self.refill(service, region, position, velocity);
        }
    }

    /// Lists the candidates for a ball at `centre`. The sweep that brought it there has usually done so.
    #[inline(always)]
    pub fn list_at(&mut self, centre: DVec3) {
        if centre != self.listed_at {
            self.separators.list_near(centre, &mut self.candidates);
            self.listed_at = centre;
        }
    }

    /// Lists the candidates for a ball anywhere from `from` to `to`.
    #[inline(always)]
    pub fn list_along(&mut self, from: DVec3, to: DVec3) {
        if from == self.tested_at {
            self.separators.list_near(to, &mut self.candidates);
        } else {
            self.separators.list_near_line([from, to], &mut self.candidates);
        }
        self.listed_at = to;
    }

    /// The work of searching the static triangles in a covered region. It does not depend on what else is cached.
    #[inline(always)]
    pub fn search_work(&mut self, service: &Service, region: Bounds) -> usize {
        self.searches += 1;
        let free = if self.searches <= UNCOUNTED_SEARCHES { CROWD } else { FEW };
        if self.triangles.len() <= free {
            return SEARCH_WORK;
        }
        let count = self.count_in(service, region);
        SEARCH_WORK + if count > free { count } else { 0 }
    }

    #[cold]
    fn count_in(&self, service: &Service, region: Bounds) -> usize {
        let boxes = self.triangles.iter().map(|&item| service.static_triangles[item as usize].triangle.bounds());
        boxes.filter(|bounds| bounds.meets(region)).count()
    }

    #[cold]
    fn refill(&mut self, service: &Service, needed: Bounds, centre: DVec3, velocity: DVec3) {
        let ahead = Bounds::of([DVec3::ZERO, (velocity * 0.15).clamp_length_max(2.0)]);
        self.region = needed.shifted_by(ahead).grown(MARGIN);
        self.listed_at = DVec3::NAN;
        self.tested_at = DVec3::NAN;
        self.is_crowded = self.is_crowded || !self.fill(service, self.region, centre, CROWD);
        if self.is_crowded {
            self.fill(service, needed, centre, usize::MAX);
            // A crowd is never kept, or a smaller search would pay for it uncounted.
            self.region = Bounds::EMPTY;
        }
    }

    /// Gives false, and stops, if the region has more than `most` triangles or bodies.
    fn fill(&mut self, service: &Service, region: Bounds, centre: DVec3, most: usize) -> bool {
        self.triangles.clear();
        self.separators.reset(centre);
        service.static_bvh.within_while(region, |item| {
            let bounds = service.static_triangles[item].triangle.bounds();
            if bounds.meets(region) {
                // The first plane touches the triangle's box.
                let corner = centre.max(bounds.min).min(bounds.max);
                self.separators.push((centre - corner).normalize_or_zero(), corner);
                self.triangles.push(item as u32);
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
